/* OpenCL C to SPIR-V, with no device. */
#include "toolchain/binary.h"
#include "toolchain/opencl_c/ocloc.h"
#include "toolchain/opencl_c/opencl_c.h"

/* A device that has doubles, and that old and new compilers know. */
static const char default_architecture[] = "pvc";

gantry_status gantry_spirv_identify(const gantry_compile_request *request, gantry_buffer *identity) {
    (void)request;
    const char *path;
    GANTRY_TRY(gantry_ocloc_find(&path));
    gantry_compiler_identify_file(path, identity);
    return GANTRY_OK;
}

static gantry_status compile_with(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                  gantry_buffer *text, gantry_buffer *options, gantry_artifact *artifact) {
    GANTRY_TRY(gantry_opencl_c_write_text(dialect, request, text));
    GANTRY_TRY(gantry_opencl_c_write_options(dialect, request, options));
    GANTRY_TRY(gantry_ocloc_compile(
        artifact->path, text, request->architecture ? request->architecture : default_architecture, options->data,
        request->headers, &artifact->parts[GANTRY_PART_CODE], &artifact->parts[GANTRY_PART_LOG]));
    artifact->code = GANTRY_CODE_SPIRV;
    for (const char *const *option = request->options; *option; option++)
        gantry_buffer_format(&artifact->parts[GANTRY_PART_OPTIONS], "%s ", *option);
    GANTRY_TRY(gantry_buffer_check(&artifact->parts[GANTRY_PART_OPTIONS]));
    return request->format == GANTRY_FORMAT_PORTABLE ? GANTRY_OK : gantry_binary_read_facts(artifact);
}

gantry_status gantry_spirv_compile(const gantry_opencl_c_dialect *dialect, const gantry_compile_request *request,
                                   gantry_artifact *artifact) {
    gantry_buffer text = {0}, options = {0};
    gantry_status status = compile_with(dialect, request, &text, &options, artifact);
    gantry_buffer_free(&text);
    gantry_buffer_free(&options);
    return status;
}

/* Sub-groups of 1 need no vendor's extension, and any others are Intel's. */
static gantry_status compile(const gantry_compile_request *request, gantry_artifact *artifact) {
    bool is_plain = request->sub_group_size == 1;
    artifact->max_group_items = is_plain ? 4096 : 1024; /* PoCL's, and Intel's GPUs' */
    gantry_opencl_c_dialect dialect = {artifact->max_group_items, .version = is_plain ? 2 : 0, .intel = !is_plain};
    return gantry_spirv_compile(&dialect, request, artifact);
}

const gantry_compiler gantry_level_zero_spirv_compiler = {gantry_spirv_identify, compile,
                                                          .dialect = &gantry_level_zero_dialect};
const gantry_compiler gantry_opencl_spirv_compiler = {gantry_spirv_identify, compile,
                                                      .dialect = &gantry_opencl_dialect};
