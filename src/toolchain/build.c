#include "toolchain/build.h"

#include "formats/amd/code_object.h"
#include "formats/amd/offload_bundle.h"
#include "formats/fatbin/fatbin.h"
#include "formats/native.h"
#include "language/portable.h"
#include "language/unit.h"
#include "model/format.h"
#include "model/nvidia.h"
#include "ptx/traits.h"
#include "toolchain/cache/cached.h"
#include "toolchain/types/signatures.h"

static const char *const no_strings[] = {NULL};

static gantry_source source_of(const char *path, const gantry_buffer *content) {
    return (gantry_source){path, gantry_buffer_text(content), content->size, no_strings, no_strings};
}

static gantry_status compile_unit(const gantry_compiler *compiler, uint32_t sub_group_size,
                                  const gantry_compile_request *request, const gantry_buffer *expanded,
                                  gantry_build *build) {
    gantry_buffer unit = {0};
    gantry_status status =
        gantry_unit_generate(compiler->dialect, sub_group_size, request->check, expanded, &build->facts, &unit);
    if (status == GANTRY_OK) {
        gantry_source source = source_of(request->source->path, &unit);
        gantry_compile_request unit_request = *request;
        unit_request.source = &source;
        status = gantry_compile_cached(compiler, &unit_request, &build->compiled);
    }
    gantry_buffer_free(&unit);
    return status;
}

static gantry_status build_portable(const gantry_compiler *compiler, uint32_t sub_group_size,
                                    const gantry_compile_request *request, gantry_build *build) {
    const char *const predefined[] = {compiler ? compiler->dialect->target_macro : NULL, NULL};
    gantry_buffer expanded = {0};
    gantry_status status =
        gantry_portable_read(request->source, request->files, predefined, &build->arena, &expanded, &build->facts);
    if (status == GANTRY_OK && compiler) status = compile_unit(compiler, sub_group_size, request, &expanded, build);
    gantry_buffer_free(&expanded);
    GANTRY_TRY(status);
    gantry_source ptx = source_of(request->source->path, &build->compiled.parts[GANTRY_PART_ASSEMBLY]);
    return gantry_ptx_traits_read(&ptx, &build->facts);
}

static gantry_status build_cuda(const gantry_compiler *compiler, const gantry_compile_request *request,
                                gantry_build *build) {
    GANTRY_TRY(gantry_compile_cached(compiler, request, &build->compiled));
    if (compiler->read_facts) return compiler->read_facts(&build->compiled, &build->arena, &build->facts);
    gantry_source ptx = source_of(request->source->path, &build->compiled.parts[GANTRY_PART_ASSEMBLY]);
    gantry_source cubin = source_of(request->source->path, &build->compiled.parts[GANTRY_PART_BINARY]);
    GANTRY_TRY(gantry_ptx_read(&ptx, &build->arena, &build->facts));
    if (!cubin.size) return GANTRY_OK;
    gantry_program_facts assembled;
    bool complete;
    GANTRY_TRY(gantry_cubin_read(&cubin, &build->arena, &assembled));
    return gantry_cuda_facts_add_resources(&build->facts, &assembled, &complete);
}

static gantry_status build_fatbin(const gantry_compile_request *request, gantry_build *build) {
    gantry_buffer *parts = build->compiled.parts;
    return gantry_fatbin_read(request->source, gantry_cuda_architecture(request->architecture), &build->arena,
                              &parts[GANTRY_PART_BINARY], &parts[GANTRY_PART_ASSEMBLY], &build->facts);
}

/* Source compiles to a code object, and a bundle holds one for the device. Either is then the build's binary. */
static gantry_status build_amd(const gantry_compiler *compiler, const gantry_compile_request *request,
                               gantry_build *build) {
    gantry_buffer *binary = &build->compiled.parts[GANTRY_PART_BINARY];
    GANTRY_TRY(request->format == GANTRY_FORMAT_HIP
                   ? gantry_compile_cached(compiler, request, &build->compiled)
                   : gantry_bundle_extract(request->source, request->architecture, binary));
    gantry_source object = binary->size ? source_of(request->source->path, binary) : *request->source;
    return gantry_code_object_read(&object, &build->arena, &build->facts);
}

static gantry_status build_through_spirv(const gantry_compiler *compiler, const gantry_compile_request *request,
                                         gantry_build *build) {
    GANTRY_TRY(gantry_compile_cached(compiler, request, &build->compiled));
    gantry_source spirv = source_of(request->source->path, &build->compiled.parts[GANTRY_PART_ASSEMBLY]);
    return gantry_spirv_read(&spirv, &build->arena, &build->facts);
}

static gantry_status build_by_format(const gantry_compiler *compiler, uint32_t sub_group_size,
                                     const gantry_compile_request *request, gantry_build *build) {
    if (request->format == GANTRY_FORMAT_OPENCL && compiler && compiler->read_facts) {
        GANTRY_TRY(gantry_compile_cached(compiler, request, &build->compiled));
        return compiler->read_facts(&build->compiled, &build->arena, &build->facts);
    }
    switch (request->format) {
    case GANTRY_FORMAT_PORTABLE: return build_portable(compiler, sub_group_size, request, build);
    case GANTRY_FORMAT_CUDA: return build_cuda(compiler, request, build);
    case GANTRY_FORMAT_PTX: return gantry_ptx_read(request->source, &build->arena, &build->facts);
    case GANTRY_FORMAT_CUBIN: return gantry_cubin_read(request->source, &build->arena, &build->facts);
    case GANTRY_FORMAT_FATBIN: return build_fatbin(request, build);
    case GANTRY_FORMAT_OPENCL: return build_through_spirv(compiler, request, build);
    case GANTRY_FORMAT_ZEBIN: return gantry_zebin_read(request->source, &build->arena, &build->facts);
    case GANTRY_FORMAT_SPIRV: return gantry_spirv_read(request->source, &build->arena, &build->facts);
    case GANTRY_FORMAT_HIP:
    case GANTRY_FORMAT_CODE_OBJECT: return build_amd(compiler, request, build);
    default:
        return GANTRY_FAIL(UNSUPPORTED, "%s: this version of Gantry doesn't read %s", request->source->path,
                           gantry_formats[request->format].name);
    }
}

gantry_status gantry_build_make(const gantry_compiler *compiler, uint32_t sub_group_size,
                                const gantry_compile_request *request, gantry_build *build) {
    GANTRY_TRY(build_by_format(compiler, sub_group_size, request, build));
    return gantry_signatures_apply(&build->compiled, &build->arena, &build->facts);
}

void gantry_build_free(gantry_build *build) {
    gantry_compiled_free(&build->compiled);
    gantry_arena_free(&build->arena);
}
