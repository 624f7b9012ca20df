/* The GPU under test, reached both through Gantry and through the driver itself. */
#ifndef TESTS_CUDA_SUPPORT_GPU_H
#define TESTS_CUDA_SUPPORT_GPU_H

#include <cuda.h>
#include <stdbool.h>

#include "support/test.h"

/* The driver is opened at run time, so that the programs start, and skip, on a machine without one. */
/* clang-format off */
#define GPU_DRIVER_FUNCTIONS(X) \
    X(cuInit) X(cuDeviceGet) X(cuDeviceGetDevResource) X(cuDevSmResourceSplitByCount) X(cuDevResourceGenerateDesc) \
    X(cuCtxCreate) X(cuCtxDestroy) X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxSynchronize) \
    X(cuGreenCtxCreate) X(cuGreenCtxDestroy) X(cuGreenCtxStreamCreate) \
    X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) \
    X(cuStreamBeginCapture) X(cuStreamEndCapture) \
    X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime) \
    X(cuMemAlloc) X(cuMemFree) X(cuMemcpyDtoH) X(cuMemsetD32Async) X(cuLaunchKernelEx) \
    X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleUnload) \
    X(cuPointerGetAttribute) X(cuMemPoolGetAttribute) \
    X(cuGraphGetNodes) X(cuGraphKernelNodeGetAttribute) X(cuGraphInstantiate) X(cuGraphLaunch) \
    X(cuGraphExecDestroy) X(cuGraphDestroy)
/* clang-format on */

#define GPU_DRIVER_FIELD(name) __typeof__(name) *name;
extern struct gpu_driver { GPU_DRIVER_FUNCTIONS(GPU_DRIVER_FIELD) } driver;

#define EXPECT_CUDA(call) EXPECT_EQUAL(driver.call, CUDA_SUCCESS)

extern struct gpu {
    gantry_device *device;
    gantry_device_info info;
    gantry_queue *queue;
    CUdevice handle;
    CUcontext context; /* the primary one */
} gpu;

/* Starts a test: fills `driver` and `gpu`, leaves no context current, and ends the process if the test hangs. Exits
 * with 77 where there is no GPU. */
void gpu_begin(void);

/* Whether this is the model of GPU that the profile cpu:h100 describes. */
bool gpu_is_h100(void);

/* `path` starts from the tests' folder. The caller releases the kernel. */
gantry_kernel *gpu_load_kernel(const char *path, const char *name);

/* Device memory that is zero by the time this returns. The caller frees it. */
uint32_t *gpu_allocate_words(uint64_t count);
uint32_t gpu_read_word(gantry_queue *queue, const uint32_t *word);

/* Launches past Gantry, and leaves no context current. `cluster` is in groups along dimension 0, or 0 for none. */
CUresult gpu_launch_raw(gantry_queue *queue, gantry_kernel *kernel, CUlaunchConfig config, bool cooperative,
                        uint32_t cluster, void **arguments);

#endif
