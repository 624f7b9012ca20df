#include "toolchain/host/cuda/unit.h"

#include <string.h>

#include "toolchain/host/cuda/object.h"
#include "toolchain/source_text.h"

#include "model/findings.h"

extern const char gantry_embedded_cpu_cuda_prelude[], gantry_embedded_cpu_cuda_groups[],
    gantry_embedded_cpu_cuda_assert[];

static const char groups_part[] = "#include <cooperative_groups.h>\n";

/* Including a header of something that isn't covered is harmless. Its use is refused, by the names in rewrite.c. */
const gantry_cpu_cuda_header gantry_cpu_cuda_headers[] = {
    {"gantry_cuda_prelude.h", gantry_embedded_cpu_cuda_prelude},
    {"assert.h", gantry_embedded_cpu_cuda_assert},
    {"cooperative_groups.h", gantry_embedded_cpu_cuda_groups},
    {GANTRY_CPU_CUDA_HEADER_FOLDER "/reduce.h", groups_part},
    {GANTRY_CPU_CUDA_HEADER_FOLDER "/scan.h", groups_part},
    {GANTRY_CPU_CUDA_HEADER_FOLDER "/memcpy_async.h", ""},
    {"cuda_pipeline.h", ""},
    {"cuda_fp16.h", "#define half __half\n#define half2 __half2\n"},
    {"cuda_bf16.h", "#define nv_bfloat16 __nv_bfloat16\n#define nv_bfloat162 __nv_bfloat162\n"},
    {"cuda_fp8.h", ""},
    {"mma.h", "#include <cuda_fp16.h>\n"},
    {"cuda.h", ""},
    {"cuda_runtime.h", ""},
    {"cuda_runtime_api.h", ""},
    {"device_functions.h", ""},
    {"device_launch_parameters.h", ""},
    {"vector_functions.h", ""},
    {"vector_types.h", ""},
    {"math_constants.h", "#define CUDART_INF_F __builtin_inff()\n#define CUDART_NAN_F __builtin_nanf(\"\")\n"
                         "#define CUDART_INF __builtin_inf()\n#define CUDART_NAN __builtin_nan(\"\")\n"
                         "#define CUDART_PI_F ((float)M_PI)\n#define CUDART_PI M_PI\n"},
    {0}};

gantry_status gantry_cpu_cuda_unit_make(const gantry_compile_request *request, gantry_buffer *unit) {
    gantry_buffer_format(unit, "#define GANTRY_CHECKS_ACCESSES_ %d\n", request->check == GANTRY_CHECK_FULL);
    gantry_buffer_append_text(unit, "#line 1 \"<gantry>\"\n#include <gantry_cuda_prelude.h>\n");
    gantry_source_text_add_defines(request->source, unit);
    gantry_buffer_append_text(unit, "#include <assert.h>\n"); /* which heeds NDEBUG anew */
    GANTRY_TRY(gantry_source_text_add_body(request->source, unit));
    if (request->instance)
        gantry_buffer_format(unit, "#line 1 \"<the kernel's name>\"\nauto *%s = &%s;\n", GANTRY_CPU_CUDA_INSTANCE,
                             request->instance);
    return gantry_buffer_check(unit);
}

static void define_label(gantry_buffer *ending, const char *name) {
    gantry_buffer_format(ending, ".globl \"%s\"\n.hidden \"%s\"\n.type \"%s\", %%tls_object\n\"%s\":\n", name, name,
                         name, name);
}

/* After each __shared__ and __device__ variable. The link sorts sections by name, so each of these follows the
 * variable's own, and the end of the __shared__ ones comes last. */
static void write_red_zones(const gantry_elf_file *file, gantry_buffer *ending) {
    for (const gantry_elf_symbol *symbol = file->symbols; symbol < file->symbols + file->symbol_count; symbol++) {
        const gantry_elf_section *section = &file->sections[symbol->section];
        if (!symbol->entry.st_size || !(section->header.sh_flags & SHF_WRITE)) continue;
        gantry_buffer_format(ending, ".section \"%s.zone\", \"aw%s\", %%%s\n.zero %d\n", section->name,
                             section->header.sh_flags & SHF_TLS ? "T" : "",
                             section->header.sh_type == SHT_NOBITS ? "nobits" : "progbits", GANTRY_SCRATCH_ZONE_BYTES);
    }
}

/* Every extern __shared__ array begins at the same place, past all other __shared__ variables. */
static void write_ending(const gantry_elf_file *file, gantry_buffer *ending) {
    gantry_buffer_append_text(ending, ".section .note.GNU-stack, \"\", %progbits\n"
                                      ".section \".tbss.~end\", \"awT\", %nobits\n.balign 128\n");
    define_label(ending, GANTRY_CPU_CUDA_SCRATCH);
    for (const gantry_elf_symbol *symbol = file->symbols; symbol < file->symbols + file->symbol_count; symbol++)
        if (gantry_cpu_cuda_is_extern_shared(symbol) && strcmp(symbol->name, GANTRY_CPU_CUDA_SCRATCH) != 0)
            define_label(ending, symbol->name);
    gantry_buffer_append_text(ending, ".zero 1\n");
}

gantry_status gantry_cpu_cuda_unit_finish(const gantry_buffer *object, const gantry_cpu_cuda_names *variables,
                                          gantry_artifact *artifact, gantry_buffer *ending) {
    gantry_cpu_cuda_object read;
    const gantry_source source = {artifact->path, gantry_buffer_text(object), .size = object->size};
    GANTRY_TRY(gantry_cpu_cuda_object_read(&source, variables, &artifact->arena, &read));
    artifact->facts = read.facts;
    if (artifact->check == GANTRY_CHECK_FULL) write_red_zones(&read.file, ending);
    write_ending(&read.file, ending);
    if (read.instance) gantry_buffer_append_text(&artifact->parts[GANTRY_PART_INSTANCE], read.instance);
    GANTRY_TRY(gantry_buffer_check(&artifact->parts[GANTRY_PART_INSTANCE]));
    return gantry_buffer_check(ending);
}
