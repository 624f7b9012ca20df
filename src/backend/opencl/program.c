#include "backend/opencl/program.h"

#include "toolchain/opencl_c/folders.h"

static cl_program create(const gantry_opencl_input *input, cl_int *result) {
    const char *data = input->data;
    switch (input->code) {
    case GANTRY_CODE_OPENCL_SOURCE:
        return gantry_cl.clCreateProgramWithSource(input->context, 1, &data, &input->size, result);
    case GANTRY_CODE_SPIRV: return gantry_cl.clCreateProgramWithIL(input->context, data, input->size, result);
    default:
        return gantry_cl.clCreateProgramWithBinary(input->context, 1, &input->entry->handle, &input->size,
                                                   &(const unsigned char *){(const unsigned char *)data}, NULL, result);
    }
}

static gantry_status explain(const gantry_opencl_input *input, cl_int result, const gantry_buffer *log) {
    if (result == CL_OUT_OF_HOST_MEMORY) return GANTRY_FAIL_MEMORY();
    if (result == CL_INVALID_BUILD_OPTIONS)
        return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s: the compiler refuses the options %s\n%s",
                                     input->path, input->options, gantry_buffer_text(log));
    if (result == CL_BUILD_PROGRAM_FAILURE || log->size)
        return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s doesn't compile:\n%s", input->path,
                                     gantry_buffer_text(log));
    if (result == CL_INVALID_VALUE || result == CL_INVALID_BINARY)
        return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "the driver doesn't take %s", input->path);
    return gantry_opencl_check(result, "build a program");
}

static gantry_status build(const gantry_opencl_input *input, const char *options, gantry_buffer *log,
                           cl_program *program) {
    gantry_buffer own_log = {0};
    if (!log) log = &own_log;
    cl_device_id device = input->entry->handle;
    cl_int result;
    cl_program made = create(input, &result);
    if (!result) {
        result = gantry_cl.clBuildProgram(made, 1, &device, options, NULL, NULL);
        GANTRY_OPENCL_READ_TEXT(log, clGetProgramBuildInfo, made, device, CL_PROGRAM_BUILD_LOG);
        if (input->code == GANTRY_CODE_OPENCL_SOURCE) gantry_opencl_log_restore_lines(input->data, input->headers, log);
        if (result) gantry_cl.clReleaseProgram(made);
    }
    *program = result ? NULL : made;
    gantry_status status = result ? explain(input, result, log) : GANTRY_OK;
    gantry_buffer_free(&own_log);
    return status;
}

gantry_status gantry_opencl_program_build(const gantry_opencl_input *input, gantry_buffer *log, cl_program *program) {
    gantry_opencl_c_opened opened;
    *program = NULL;
    gantry_status status = gantry_opencl_c_open_folders(input->options, input->headers, &opened);
    if (status == GANTRY_OK) status = build(input, gantry_buffer_text(&opened.options), log, program);
    gantry_opencl_c_close_folders(&opened);
    return status;
}
