#include "toolchain/host/cuda/unit.h"

#include <string.h>

#include "toolchain/host/cuda/object.h"
#include "toolchain/source_text.h"

#include "model/findings.h"

extern const char gantry_embedded_cpu_cuda_prelude[], gantry_embedded_cpu_cuda_groups[],
    gantry_embedded_cpu_cuda_assert[];

static const char groups_part[] = "#include <cooperative_groups.h>\n";

/* Including a header of something that isn't covered is harmless. Its use is refused, by the names in uncovered.c. */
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

bool gantry_cpu_cuda_unit_is_clangs(const gantry_buffer *preprocessed) {
    return strstr(gantry_buffer_text(preprocessed), "gantry_cuda_compiler_is_clang_");
}

static gantry_status read_object(const char *path, const gantry_compiled *compiled, gantry_arena *arena,
                                 gantry_cpu_cuda_object *object) {
    const gantry_buffer *content = &compiled->parts[GANTRY_PART_ASSEMBLY];
    const gantry_source source = {.path = path, .data = gantry_buffer_text(content), .size = content->size};
    gantry_status status = gantry_cpu_cuda_object_read(&source, arena, object);
    object->file.source = NULL;
    return status;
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

gantry_status gantry_cpu_cuda_unit_finish(const gantry_compile_request *request, gantry_compiled *compiled,
                                          gantry_buffer *ending) {
    gantry_arena arena = {0};
    gantry_cpu_cuda_object object;
    gantry_status status = read_object(request->source->path, compiled, &arena, &object);
    if (status == GANTRY_OK) {
        if (request->check == GANTRY_CHECK_FULL) write_red_zones(&object.file, ending);
        write_ending(&object.file, ending);
        if (object.instance) gantry_buffer_append_text(&compiled->parts[GANTRY_PART_SYMBOL], object.instance);
    }
    gantry_arena_free(&arena);
    GANTRY_TRY(status);
    GANTRY_TRY(gantry_buffer_check(&compiled->parts[GANTRY_PART_SYMBOL]));
    return gantry_buffer_check(ending);
}

gantry_status gantry_cpu_cuda_read_facts(const gantry_compiled *compiled, gantry_arena *arena,
                                         gantry_program_facts *facts) {
    gantry_cpu_cuda_object object;
    GANTRY_TRY(read_object("the compiled program", compiled, arena, &object));
    *facts = object.facts;
    return GANTRY_OK;
}
