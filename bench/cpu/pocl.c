#include "cpu/pocl.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/library.h"
#include "support/report.h"

extern const char bench_opencl_source[];

/* clang-format off */
#define OPENCL_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clCreateContext) X(clReleaseContext) \
    X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clCreateProgramWithSource) X(clBuildProgram) \
    X(clReleaseProgram) X(clCreateKernel) X(clSetKernelArg) X(clReleaseKernel) X(clCreateBuffer) \
    X(clReleaseMemObject) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clFinish)
/* clang-format on */

static struct { OPENCL_FUNCTIONS(LIBRARY_FIELD) } cl;

#define RESOLVE(name) LIBRARY_RESOLVE(library, cl, name)

static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffers[2];

static cl_device_id find_device(void) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    if (cl.clGetPlatformIDs(COUNT_OF(platforms), platforms, &count) != CL_SUCCESS) return NULL;
    for (cl_uint i = 0; i < count && i < COUNT_OF(platforms); i++) {
        char name[256];
        cl_device_id device;
        CHECK_ZERO(cl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Portable Computing Language") != 0) continue;
        if (cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS) return device;
    }
    return NULL;
}

static void close_pocl(void) {
    CHECK_ZERO(cl.clReleaseProgram(program));
    CHECK_ZERO(cl.clReleaseCommandQueue(queue));
    CHECK_ZERO(cl.clReleaseContext(context));
}

static void bind_array(cl_uint index, float *array, size_t count) {
    cl_int error;
    buffers[index] = cl.clCreateBuffer(context, CL_MEM_USE_HOST_PTR, count * sizeof *array, array, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clSetKernelArg(kernel, 1 + index, sizeof(cl_mem), &buffers[index]));
}

static void take(const job *work) {
    cl_int error;
    kernel = cl.clCreateKernel(program, work->kernel, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clSetKernelArg(kernel, 0, sizeof work->factor, &work->factor));
    bind_array(0, work->in, work->in_count);
    bind_array(1, work->out, work->out_count);
    if (work->group_size) CHECK_ZERO(cl.clSetKernelArg(kernel, 3, work->group_size * sizeof(float), NULL));
}

static void give_back(const job *work) {
    CHECK_ZERO(cl.clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, work->out_count * sizeof *work->out, work->out, 0,
                                      NULL, NULL));
    CHECK_ZERO(cl.clReleaseKernel(kernel));
    for (size_t i = 0; i < COUNT_OF(buffers); i++) CHECK_ZERO(cl.clReleaseMemObject(buffers[i]));
}

static double run(const job *work, uint32_t count) {
    size_t range[] = {work->width, work->height}, group_size = work->group_size;
    take(work);
    double start = now_microseconds();
    for (uint32_t i = 0; i < count; i++)
        CHECK_ZERO(cl.clEnqueueNDRangeKernel(queue, kernel, work->height > 1 ? 2 : 1, NULL, range,
                                             group_size ? &group_size : NULL, 0, NULL, NULL));
    CHECK_ZERO(cl.clFinish(queue));
    double microseconds = now_microseconds() - start;
    give_back(work);
    return microseconds;
}

const pocl *pocl_open(uint32_t threads) {
    /* The setting changed its name in PoCL 4. */
    CHECK_ZERO(setenv("POCL_MAX_PTHREAD_COUNT", label("%u", threads), 1));
    CHECK_ZERO(setenv("POCL_CPU_MAX_CU_COUNT", label("%u", threads), 1));
    void *library = library_open("libOpenCL.so.1");
    if (!library) return NULL;
    OPENCL_FUNCTIONS(RESOLVE)
    cl_device_id device = find_device();
    if (!device) {
        report_skip("PoCL is not installed");
        return NULL;
    }
    cl_int error;
    context = cl.clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    CHECK_ZERO(error);
    queue = cl.clCreateCommandQueue(context, device, 0, &error);
    CHECK_ZERO(error);
    program = cl.clCreateProgramWithSource(context, 1, &(const char *){bench_opencl_source}, NULL, &error);
    CHECK_ZERO(error);
    CHECK_ZERO(cl.clBuildProgram(program, 1, &device, "", NULL, NULL));
    static const pocl opened = {run, close_pocl};
    return &opened;
}
