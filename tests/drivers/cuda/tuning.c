/* The tuner's use of the driver. The test driver runs no kernel, so nothing here depends on which shape wins. */
#include <stdlib.h>
#include <string.h>

#include "support/fixture.h"

static gantry_tune_result tune(gantry_queue *queue, const gantry_launch_desc *launch) {
    gantry_tune_options options = {sizeof options, .budget_nanoseconds = UINT64_MAX};
    gantry_tune_result result = GANTRY_INIT(gantry_tune_result);
    gantry_kernel *tuned;
    forget_calls();
    EXPECT_OK(gantry_kernel_tune(queue, native_kernel("plain"), launch, &options, &result, &tuned));
    gantry_kernel_release(tuned);
    return result;
}

DRIVER_TEST(a_native_kernel_is_tuned_for_each_share_of_the_device) {
    EXPECT(setenv("GANTRY_TUNING_DIR", test_directory(), 1) == 0);
    fixture_open();
    void *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4096);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(data));
    EXPECT_EQUAL(tune(fixture.queue, &launch).candidates_tried, 2);
    EXPECT_EQUAL(tune(create_queue(), &launch).candidates_tried, 0);
    EXPECT_EQUAL(tune(wrap_stream(create_foreign_stream(0, 16)), &launch).candidates_tried, 2);
    EXPECT_EQUAL(tune(wrap_stream(create_foreign_stream(0, 16)), &launch).candidates_tried, 0);
}

static int lose_device(void *user_data, const gantry_trial *trial) {
    (void)user_data, (void)trial;
    test_driver.fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    return 0;
}

TEST(a_fault_ends_the_search_and_is_what_is_reported) {
    fixture_reset();
    fixture_open();
    void *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4096);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(data));
    gantry_tune_options options = {sizeof options, GANTRY_TUNE_NO_STORE, UINT64_MAX, .on_trial = lose_device};
    gantry_kernel *tuned;
    EXPECT_ERROR(gantry_kernel_tune(fixture.queue, native_kernel("plain"), &launch, &options, NULL, &tuned),
                 "kernel_fault");
    EXPECT(!tuned && !strstr(gantry_last_error()->message, "free"));
    test_driver.fault = CUDA_SUCCESS;
    fixture_close();
}
