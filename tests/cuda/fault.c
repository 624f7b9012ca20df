/* A fault ruins the context for the rest of the process, so this test has one to itself. */
#include "support/gpu.h"

TEST(a_faulting_kernel_is_reported_from_then_on) {
    gpu_begin();
    gantry_kernel *kernel = gpu_load_kernel("cuda/kernels/plain.cu", "increment");
    uint32_t *nowhere = NULL;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(32), GANTRY_ARGS(nowhere));
    EXPECT_OK(gantry_launch(gpu.queue, kernel, &launch));
    EXPECT_ERROR(gantry_queue_wait(gpu.queue), "kernel_fault", "CUDA_ERROR_ILLEGAL_ADDRESS", "kernel 'increment'");
    EXPECT_EQUAL(gantry_last_error()->vendor_code, CUDA_ERROR_ILLEGAL_ADDRESS);

    void *memory;
    EXPECT_ERROR(gantry_launch(gpu.queue, kernel, &launch), "kernel_fault");
    EXPECT_ERROR(gantry_memory_allocate(gpu.device, GANTRY_MEMORY_DEVICE, 4, &memory), "kernel_fault");
    gantry_kernel_release(kernel);
    gantry_queue_release(gpu.queue);
    gantry_device_release(gpu.device);
}
