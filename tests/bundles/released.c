/* A bundle of each version of the format still runs, on $GANTRY_DEVICE, with no compiler but the driver's own. */
#include <stdlib.h>
#include <string.h>

#include "support/test.h"

TEST(version_1) {
    enum { ITEMS = 128 };
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *draw, *total;
    uint32_t *data;
    setenv("GANTRY_CC", "/no/compiler", 1);
    setenv("GANTRY_NVRTC", "/no/compiler", 1);
    setenv("GANTRY_HIPRTC", "/no/compiler", 1);
    if (gantry_device_open(NULL, &device) == GANTRY_ERROR_NOT_FOUND) test_skip(gantry_last_error()->message);
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    EXPECT_OK(gantry_device_get_info(device, &info));
    EXPECT_OK(gantry_queue_create(device, &queue));
    EXPECT_OK(gantry_program_load(device, TEST_SOURCE_DIR "/tests/bundles/released/1.gantry", NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "draw", &draw));
    EXPECT_OK(gantry_program_get_kernel(program, "total", &total));
    EXPECT_OK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, ITEMS * sizeof *data, (void **)&data));

    struct {
        uint8_t slope;
        double base;
    } line = {2, 5};
    gantry_arg args[] = {{&line, sizeof line, GANTRY_TYPE_STRUCT}, GANTRY_ARG(data)};
    EXPECT_OK(gantry_launch(queue, draw,
                            &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), .args = args, .arg_count = 2)));
    gantry_launch_desc sum =
        GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), GANTRY_ARGS(data), .group_size = {ITEMS}, .scratch_bytes_per_item = 4);
    EXPECT_ERROR(gantry_launch(queue, total, &sum), "missing_cooperative");
    sum.flags = GANTRY_LAUNCH_COOPERATIVE;
    if (info.compute_units > 1) sum.group_size[0] /= 2;
    EXPECT_OK(gantry_launch(queue, total, &sum));
    EXPECT_OK(gantry_queue_wait(queue));
    for (int i = 0; i < ITEMS; i++) EXPECT_EQUAL(data[i], 5 * ITEMS + ITEMS * (ITEMS - 1));

    EXPECT_OK(gantry_memory_free(device, data));
    gantry_kernel_release(draw);
    gantry_kernel_release(total);
    gantry_program_release(program);
    gantry_queue_release(queue);
    gantry_device_release(device);
}
