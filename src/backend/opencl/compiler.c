/* The compiler, which is the device's driver. */

#include "backend/opencl/objects.h"
#include "backend/opencl/program.h"
#include "toolchain/headers/copies.h"

/* With no device, any driver that has a compiler serves, even one that Gantry can't run kernels on. */
static gantry_status find_entry(const gantry_compile_request *request, const gantry_opencl_entry **entry) {
    if (request->device) {
        *entry = ((const gantry_opencl_device *)request->device)->entry;
        return GANTRY_OK;
    }
    const gantry_opencl_entry *entries;
    uint32_t count;
    if (gantry_opencl_inventory(&entries, &count) != GANTRY_OK)
        return GANTRY_FAIL(COMPILER_NOT_FOUND,
                           "reading OpenCL C takes Intel's compiler, ocloc, or an OpenCL driver such as PoCL: %s",
                           gantry_last_error()->message);
    for (*entry = entries; *entry < entries + count; ++*entry)
        if ((*entry)->has_compiler) return GANTRY_OK;
    return GANTRY_FAIL(COMPILER_NOT_FOUND, "no OpenCL driver here has a compiler for OpenCL C");
}

static gantry_status identify(const gantry_compile_request *request, gantry_buffer *identity) {
    const gantry_opencl_entry *entry;
    GANTRY_TRY(find_entry(request, &entry));
    gantry_buffer_append_text(identity, "opencl ");
    gantry_buffer_append(identity, &entry->compiler_identity, sizeof entry->compiler_identity);
    return gantry_buffer_check(identity);
}

/* Asked for a binary, PoCL first compiles every entry point, which takes many times as long as the build. It has a
 * cache of its own, and compiles only what is launched. */
static gantry_status keep_program(const gantry_opencl_input *source, cl_program program, gantry_artifact *artifact) {
    gantry_buffer *parts = artifact->parts, *kept = &parts[GANTRY_PART_CODE];
    gantry_buffer_append_text(&parts[GANTRY_PART_OPTIONS], source->options);
    GANTRY_TRY(gantry_buffer_check(&parts[GANTRY_PART_OPTIONS]));
    if (source->entry->family == GANTRY_OPENCL_POCL_CPU) {
        artifact->code = GANTRY_CODE_OPENCL_SOURCE;
        gantry_buffer_append(&parts[GANTRY_PART_HEADERS], source->headers, gantry_header_copies_size(source->headers));
        gantry_buffer_append(kept, source->data, source->size);
        return parts[GANTRY_PART_HEADERS].failed ? GANTRY_FAIL_MEMORY() : gantry_buffer_check(kept);
    }
    artifact->code = GANTRY_CODE_OPENCL_BINARY;
    size_t size = 0;
    cl_int result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    GANTRY_TRY(gantry_opencl_check(result, "get a program's binary"));
    char *room = gantry_buffer_extend(kept, size);
    if (!room) return GANTRY_FAIL_MEMORY();
    result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, &room, NULL);
    return gantry_opencl_check(result, "get a program's binary");
}

static gantry_status build(const gantry_opencl_input *source, gantry_artifact *artifact) {
    cl_program program;
    GANTRY_TRY(gantry_opencl_program_build(source, &artifact->parts[GANTRY_PART_LOG], &program));
    gantry_status status = keep_program(source, program, artifact);
    if (status == GANTRY_OK && artifact->format != GANTRY_FORMAT_PORTABLE)
        status = gantry_opencl_signatures_read(source, program, artifact);
    gantry_cl.clReleaseProgram(program);
    return status;
}

static gantry_status compile_in(const gantry_opencl_entry *entry, cl_context context,
                                const gantry_compile_request *request, gantry_artifact *artifact) {
    gantry_buffer text = {0}, options = {0};
    gantry_status status = gantry_opencl_c_write_text(&entry->dialect, request, &text);
    if (status == GANTRY_OK) status = gantry_opencl_c_write_options(&entry->dialect, request, &options);
    gantry_opencl_input source = {entry,        context,          request->source->path,
                                  options.data, request->headers, GANTRY_CODE_OPENCL_SOURCE,
                                  text.data,    text.size};
    if (status == GANTRY_OK) status = build(&source, artifact);
    gantry_buffer_free(&options);
    gantry_buffer_free(&text);
    return status;
}

static gantry_status compile(const gantry_compile_request *request, gantry_artifact *artifact) {
    const gantry_opencl_device *device = request->device;
    if (device) return compile_in(device->entry, device->context, request, artifact);
    const gantry_opencl_entry *entry;
    cl_context context;
    GANTRY_TRY(find_entry(request, &entry));
    GANTRY_TRY(gantry_opencl_create_context(entry, &context));
    gantry_status status = compile_in(entry, context, request, artifact);
    gantry_cl.clReleaseContext(context);
    return status;
}

const gantry_compiler gantry_opencl_compiler = {
    .identify = identify, .compile = compile, .dialect = &gantry_opencl_dialect};
