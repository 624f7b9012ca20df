/* Releasing from a global destructor, which runs after the exit handlers that the driver registers. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/gpu.h"

enum { ITEMS = 1024 };

static gantry_kernel *kernel;
static gantry_event *event;
static uint32_t *slots;

TEST(objects_are_left_for_a_destructor) {
    gpu_begin();
    kernel = gpu_load_kernel("../selftest/kernels/cooperative.c", "exchange");
    slots = gpu_allocate_words(ITEMS + 1);
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), GANTRY_ARGS(slots, slots + ITEMS), .flags = GANTRY_LAUNCH_COOPERATIVE);
    EXPECT_OK(gantry_launch(gpu.queue, kernel, &launch));
    EXPECT_EQUAL(gpu_read_word(gpu.queue, slots + ITEMS), ITEMS);
    EXPECT_OK(gantry_queue_record_event(gpu.queue, &event));
}

/* main() has returned, so the exit status is the only way left to fail. */
__attribute__((destructor)) static void release_everything(void) {
    if (!event) return;
    CUcontext context;
    bool shut_down = driver.cuCtxGetCurrent(&context) == CUDA_ERROR_DEINITIALIZED;
    FILE *noise = tmpfile();
    int output = dup(STDOUT_FILENO);
    if (!noise || dup2(fileno(noise), STDOUT_FILENO) < 0 || dup2(fileno(noise), STDERR_FILENO) < 0) _exit(EXIT_FAILURE);

    gantry_status freed = gantry_memory_free(gpu.device, slots);
    gantry_event_release(event);
    gantry_kernel_release(kernel);
    gantry_queue_release(gpu.queue);
    gantry_device_release(gpu.device);

    fflush(NULL);
    long printed = (long)lseek(fileno(noise), 0, SEEK_END);
    dprintf(output, "released %s the driver shut down: status %d, %ld bytes printed\n", shut_down ? "after" : "before",
            freed, printed);
    if (freed != GANTRY_OK || printed) _exit(EXIT_FAILURE);
}
