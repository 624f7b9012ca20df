#include "cpu/opencl.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/library.h"
#include "support/report.h"

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clCreateContext) X(clReleaseContext) \
    X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clCreateProgramWithSource) X(clBuildProgram) \
    X(clReleaseProgram) X(clCreateKernel) X(clSetKernelArg) X(clReleaseKernel) X(clCreateBuffer) \
    X(clReleaseMemObject) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clFinish) X(clGetDeviceInfo)
/* clang-format on */

static struct { OPENCL_FUNCTIONS(LIBRARY_FIELD) } cl;

#define RESOLVE(name) LIBRARY_RESOLVE(library, cl, name)

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffers[2];

static cl_device_id find_device(const char *platform) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (cl.clGetPlatformIDs(COUNT_OF(platforms), platforms, &count) != CL_SUCCESS) return NULL;
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
        char name[256];
        cl_device_id device;
        CHECK_ZERO(cl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, platform) != 0) continue;
        if (cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS) return device;
    }
    return NULL;
}

static void close_device(void) {
    CHECK_ZERO(cl.clReleaseProgram(program));
    CHECK_ZERO(cl.clReleaseCommandQueue(queue));
    CHECK_ZERO(cl.clReleaseContext(context));
}

static void bind_array(cl_uint index, void *array, size_t bytes) {
    cl_int error;
    buffers[index] = cl.clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, array, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clSetKernelArg(kernel, 1 + index, sizeof(cl_mem), &buffers[index]));
}

static void take(const kernel_call *call) {
    cl_int error;
    kernel = cl.clCreateKernel(program, call->kernel, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clSetKernelArg(kernel, 0, sizeof call->scalar, &call->scalar));
    bind_array(0, call->in, call->in_bytes);
    bind_array(1, call->out, call->out_bytes);
    if (call->scratch_bytes) CHECK_ZERO(cl.clSetKernelArg(kernel, 3, call->scratch_bytes, NULL));
}

static void give_back(const kernel_call *call) {
    CHECK_ZERO(cl.clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, call->out_bytes, call->out, 0, NULL, NULL));
    CHECK_ZERO(cl.clReleaseKernel(kernel));
    for (size_t i = 0; i < COUNT_OF(buffers); i++) CHECK_ZERO(cl.clReleaseMemObject(buffers[i]));
}

static double run(const kernel_call *call, uint32_t count) {
    take(call);
    double start = now_microseconds();
    for (uint32_t i = 0; i < count; i++)
        CHECK_ZERO(cl.clEnqueueNDRangeKernel(queue, kernel, call->range[1] > 1 ? 2 : 1, NULL, call->range,
                                             call->group[0] ? call->group : NULL, 0, NULL, NULL));
    CHECK_ZERO(cl.clFinish(queue));
    double microseconds = now_microseconds() - start;
    give_back(call);
    return microseconds;
}

const opencl_cpu *opencl_cpu_open(const char *platform, uint32_t threads, const char *source) {
    /* The setting changed its name in PoCL 4. */
    CHECK_ZERO(setenv("POCL_MAX_PTHREAD_COUNT", label("%u", threads), 1));
    CHECK_ZERO(setenv("POCL_CPU_MAX_CU_COUNT", label("%u", threads), 1));
    CHECK_ZERO(setenv("DPCPP_CPU_NUM_CUS", label("%u", threads), 1));
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) return NULL;
    OPENCL_FUNCTIONS(RESOLVE)
    cl_device_id device = find_device(platform);
    if (!device) return NULL;
    cl_int error;
    context = cl.clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CHECK_ZERO(error);
    queue = cl.clCreateCommandQueue(context, device, 0, &error);
    CHECK_ZERO(error);
    program = cl.clCreateProgramWithSource(context, 1, &source, NULL, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clBuildProgram(program, 1, &device, "", NULL, NULL));
    static opencl_cpu opened = {.run = run, .close = close_device};
    CHECK_ZERO(cl.clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof opened.version, opened.version, NULL));
    CHECK_ZERO(cl.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof opened.threads, &opened.threads, NULL));
    return &opened;
}
