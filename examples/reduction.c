/* A sum in each group's scratch. The launch asks for scratch by the item, so Gantry is free to choose the group size.
 */
#include <gantry.h>

#include <inttypes.h>
#include <stdio.h>

#include "check.h"

int main(void) {
    enum { n = 1000000 };
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *sum;
    CHECK(gantry_device_open(NULL, &device));
    CHECK(gantry_queue_create(device, &queue));
    CHECK(gantry_program_load(device, KERNEL_DIRECTORY "/sum.c", NULL, &program));
    CHECK(gantry_program_get_kernel(program, "sum", &sum));

    uint32_t *values;
    uint64_t *total;
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, n * sizeof *values, (void **)&values));
    CHECK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, sizeof *total, (void **)&total));
    for (uint32_t i = 0; i < n; i++) values[i] = i + 1;
    *total = 0;

    /* The kernel uses scratch, so a launch that forgets it is refused before it can fault. */
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(n), GANTRY_ARGS(values, total));
    if (gantry_launch(queue, sum, &launch) != GANTRY_OK) printf("without scratch: %s\n", gantry_last_error()->message);

    launch.scratch_bytes_per_item = sizeof(uint64_t);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    CHECK(gantry_plan_launch(queue, sum, &launch, &plan));
    printf("plan: %" PRIu64 " groups of %" PRIu32 " items, each with %" PRIu64 " bytes of scratch\n", plan.groups[0],
           plan.group_size[0], plan.scratch_bytes);
    CHECK(gantry_launch(queue, sum, &launch));
    CHECK(gantry_queue_wait(queue));

    int wrong = *total != (uint64_t)n * (n + 1) / 2;
    printf("the sum of 1 to %d is %" PRIu64 ": %s\n", n, *total, wrong ? "wrong" : "right");

    CHECK(gantry_memory_free(device, values));
    CHECK(gantry_memory_free(device, total));
    gantry_kernel_release(sum);
    gantry_program_release(program);
    gantry_queue_release(queue);
    gantry_device_release(device);
    return wrong;
}
