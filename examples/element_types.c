/* One kernel's source, built for several element types by a define. */
#include <gantry.h>

#include <stdio.h>

#include "check.h"

enum { ROWS = 100, WIDTH = 128, COUNT = ROWS * WIDTH };

static gantry_device *device;
static gantry_queue *queue;

static void run(const char *define, void *values) {
    gantry_program_options options = {.struct_size = sizeof options, .defines = (const char *[]){define, NULL}};
    gantry_program *program;
    gantry_kernel *kernel;
    CHECK(gantry_program_load(device, KERNEL_DIRECTORY "/running_max.c", &options, &program));
    CHECK(gantry_program_get_kernel(program, "running_max", &kernel));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(ROWS), .group_size = {WIDTH}, GANTRY_ARGS(values));
    CHECK(gantry_launch(queue, kernel, &launch));
    CHECK(gantry_queue_wait(queue));
    gantry_kernel_release(kernel);
    gantry_program_release(program);
}

/* Small enough for each type to hold exactly. */
static int sample(int i) {
    return i * 37 % 201 - 100;
}

int main(void) {
    CHECK(gantry_device_open(NULL, &device));
    CHECK(gantry_queue_create(device, &queue));
    int8_t *bytes;
    float *floats;
    uint16_t *halves; /* C has no bfloat16, so the host holds its bits */
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, COUNT * sizeof *bytes, (void **)&bytes));
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, COUNT * sizeof *floats, (void **)&floats));
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, COUNT * sizeof *halves, (void **)&halves));
    for (int i = 0; i < COUNT; i++) {
        bytes[i] = (int8_t)sample(i);
        floats[i] = (float)sample(i);
        halves[i] = gantry_bf16_from_double(sample(i));
    }

    run("T=int8_t", bytes);
    run("T=float", floats);
    run("T=gantry_bf16", halves);

    int wrong = 0, greatest = 0;
    for (int i = 0; i < COUNT; i++) {
        if (i % WIDTH == 0 || sample(i) > greatest) greatest = sample(i);
        wrong += bytes[i] != greatest || floats[i] != (float)greatest || gantry_bf16_to_double(halves[i]) != greatest;
    }
    printf("running maxima of %d values, in three types: %d wrong\n", COUNT, wrong);

    CHECK(gantry_memory_free(device, bytes));
    CHECK(gantry_memory_free(device, floats));
    CHECK(gantry_memory_free(device, halves));
    gantry_queue_release(queue);
    gantry_device_release(device);
    return wrong != 0;
}
