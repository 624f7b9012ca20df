/* Runs an embedded kernel. It is both C and C++. */
#include <gantry.h>

#include <stdio.h>

#include "saxpy_source.h"

int main(void) {
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *saxpy;
    float a = 2, x_values[] = {1, 2, 3}, y_values[] = {10, 20, 30}, *x = x_values, *y = y_values;
    gantry_arg args[] = {GANTRY_ARG(a), GANTRY_ARG(x), GANTRY_ARG(y)};
    gantry_launch_desc launch = GANTRY_INIT(gantry_launch_desc);
    launch.extent.kind = GANTRY_EXTENT_RANGE;
    launch.extent.dimensions = 1;
    launch.extent.size[0] = 3;
    launch.args = args;
    launch.arg_count = 3;
    if (gantry_device_open("cpu", &device) || gantry_queue_create(device, &queue) ||
        gantry_program_create(device, "saxpy.c", saxpy_source, saxpy_source_size, NULL, &program) ||
        gantry_program_get_kernel(program, "saxpy", &saxpy) || gantry_launch(queue, saxpy, &launch) ||
        gantry_queue_wait(queue)) {
        fprintf(stderr, "%s\n", gantry_last_error()->message);
        return 1;
    }
    printf("%g %g %g\n", y[0], y[1], y[2]);
    return 0;
}
