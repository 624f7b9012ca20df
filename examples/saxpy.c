/* y = a * x + y, on the best device present. */
#include <gantry.h>

#include <stdio.h>

#include "check.h"

int main(void) {
    enum { n = 1000003 };
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *saxpy;
    CHECK(gantry_device_open(NULL, &device));
    CHECK(gantry_queue_create(device, &queue));
    CHECK(gantry_program_load(device, KERNEL_DIRECTORY "/saxpy.c", NULL, &program));
    CHECK(gantry_program_get_kernel(program, "saxpy", &saxpy));

    float *x, *y;
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, n * sizeof *x, (void **)&x));
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, n * sizeof *y, (void **)&y));
    for (int i = 0; i < n; i++) x[i] = (float)i, y[i] = 1;

    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(n), GANTRY_ARGS(2.0f, x, y));
    CHECK(gantry_launch(queue, saxpy, &launch));
    CHECK(gantry_queue_wait(queue));

    int wrong = 0;
    for (int i = 0; i < n; i++) wrong += y[i] != (float)(2 * i + 1);
    printf("saxpy of %d items: %d wrong\n", n, wrong);

    CHECK(gantry_memory_free(device, x));
    CHECK(gantry_memory_free(device, y));
    gantry_kernel_release(saxpy);
    gantry_program_release(program);
    gantry_queue_release(queue);
    gantry_device_release(device);
    return wrong != 0;
}
