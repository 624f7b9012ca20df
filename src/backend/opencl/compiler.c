/* The compiler, which is the device's driver. */
#include <string.h>

#include "backend/opencl/objects.h"
#include "backend/opencl/signatures.h"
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

static gantry_status keep_program(const gantry_opencl_input *source, cl_program program, gantry_buffer *kept) {
    gantry_buffer_append(kept, source->options, strlen(source->options) + 1);
    if (gantry_opencl_kept_form(source->entry) == GANTRY_OPENCL_SOURCE) {
        gantry_buffer_append(kept, source->headers, gantry_header_copies_size(source->headers));
        gantry_buffer_append(kept, source->data, source->size);
        return gantry_buffer_check(kept);
    }
    gantry_buffer_append(kept, "", 1);
    size_t size = 0;
    cl_int result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    GANTRY_TRY(gantry_opencl_check(result, "get a program's binary"));
    char *room = gantry_buffer_extend(kept, size);
    if (!room) return GANTRY_FAIL_MEMORY();
    result = gantry_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, &room, NULL);
    return gantry_opencl_check(result, "get a program's binary");
}

static gantry_status build(const gantry_opencl_input *source, bool is_native, gantry_buffer *parts) {
    cl_program program;
    GANTRY_TRY(gantry_opencl_program_build(source, &parts[GANTRY_PART_LOG], &program));
    gantry_status status = keep_program(source, program, &parts[GANTRY_PART_BINARY]);
    if (status == GANTRY_OK && is_native)
        status = gantry_opencl_signatures_write(source, program, &parts[GANTRY_PART_ASSEMBLY]);
    gantry_cl.clReleaseProgram(program);
    return status;
}

static gantry_status compile_in(const gantry_opencl_entry *entry, cl_context context,
                                const gantry_compile_request *request, gantry_compiled *compiled) {
    bool is_native = request->format == GANTRY_FORMAT_OPENCL;
    gantry_buffer text = {0}, options = {0};
    if (is_native) gantry_buffer_append_text(&options, "-cl-kernel-arg-info ");
    gantry_status status = gantry_opencl_c_write_text(&entry->dialect, request, &text);
    if (status == GANTRY_OK) status = gantry_opencl_c_write_options(&entry->dialect, request, &options);
    gantry_opencl_input source = {entry,        context,          request->source->path,
                                  options.data, request->headers, GANTRY_OPENCL_SOURCE,
                                  text.data,    text.size};
    if (status == GANTRY_OK) status = build(&source, is_native, compiled->parts);
    gantry_buffer_free(&options);
    gantry_buffer_free(&text);
    return status;
}

static gantry_status compile(const gantry_compile_request *request, gantry_compiled *compiled) {
    const gantry_opencl_device *device = request->device;
    if (device) return compile_in(device->entry, device->context, request, compiled);
    const gantry_opencl_entry *entry;
    cl_context context;
    GANTRY_TRY(find_entry(request, &entry));
    GANTRY_TRY(gantry_opencl_create_context(entry, &context));
    gantry_status status = compile_in(entry, context, request, compiled);
    gantry_cl.clReleaseContext(context);
    return status;
}

static gantry_status read_facts(const gantry_compiled *compiled, gantry_arena *arena, gantry_program_facts *facts) {
    return gantry_opencl_signatures_read(&compiled->parts[GANTRY_PART_ASSEMBLY], arena, facts);
}

const gantry_compiler gantry_opencl_compiler = {
    .identify = identify, .compile = compile, .read_facts = read_facts, .dialect = &gantry_opencl_dialect};
