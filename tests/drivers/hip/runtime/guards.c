/* What the sanitizer's guards ask of the runtime. The test driver runs no kernel, so no red zone is ever damaged. */
#include <stdlib.h>

#include "../support/fixture.h"
#include "language/guarded.h"

static void open_guarded(void) {
    setenv("GANTRY_CHECK", "guards", 1);
    fixture_open();
    unsetenv("GANTRY_CHECK");
}

static gantry_status scale(void *data) {
    return gantry_launch(fixture.queue, fixture_kernel(KERNELS "portable.c", "scale", NULL),
                         LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS((char)7, 2.5, data)));
}

DRIVER_TEST(guards_widen_memory_and_scratch_and_follow_a_launch) {
    open_guarded();
    EXPECT_EQUAL(test_driver_bytes_at(fixture.data), FIXTURE_BYTES + GANTRY_ZONE_BYTES);
    const test_launch *got =
        fixture_launch(fixture_kernel(TEST_SOURCE_DIR "/selftest/kernels/scratch.c", "exercise_scratch", NULL),
                       LAUNCH(GANTRY_GROUPS(1), .scratch_bytes = 100, GANTRY_ARGS(fixture.data)));
    EXPECT_EQUAL(got[0].scratch_bytes, 100 + GANTRY_GUARDED_LOCAL_BYTES);
    EXPECT_CONTAINS(got[1].symbol, "inspect_zones");
}

DRIVER_TEST(guards_take_foreign_memory_but_not_the_hosts) {
    char *foreign, host[8];
    open_guarded();
    EXPECT_EQUAL(hipMalloc((void **)&foreign, 64), hipSuccess);
    EXPECT_OK(scale(foreign + 8));
    EXPECT_EQUAL(hipFree(foreign), hipSuccess);
    EXPECT_ERROR(scale(host), "unreachable_pointer", "argument 2", "hip:1");
}

DRIVER_TEST(guards_take_host_memory_that_the_device_reaches) {
    char host[8];
    test_driver.reaches_host_memory = true;
    open_guarded();
    EXPECT_OK(scale(host));
    EXPECT_ERROR(scale((void *)0x2000), "unreachable_pointer");
}

DRIVER_TEST(full_is_refused) {
    gantry_device *device;
    gantry_device_options options = {sizeof options, GANTRY_CHECK_FULL};
    EXPECT_ERROR(gantry_device_open_with("hip:0", &options, &device), "unsupported", "hip:0", "use 'guards'");
}
