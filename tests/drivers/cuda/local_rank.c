/* The default device of each process that a launcher starts on a node with two GPUs. */
#include <stdlib.h>

#include "base/numbers.h"
#include "support/fixture.h"

/* Outermost first. */
static const char *const variables[] = {
    "SLURM_LOCALID",   "JSM_NAMESPACE_LOCAL_RANK",  "FLUX_TASK_LOCAL_ID",         "PALS_LOCAL_RANKID",
    "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "LOCAL_RANK"};

static void begin(void) {
    test_driver.device_count = 2;
    for (size_t i = 0; i < GANTRY_COUNT_OF(variables); i++) unsetenv(variables[i]);
}

static void expect_opens(const char *name, const char *expected) {
    gantry_device *device;
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    EXPECT_OK(gantry_device_open(name, &device));
    EXPECT_OK(gantry_device_get_info(device, &info));
    EXPECT_TEXT(info.name, expected);
    gantry_device_release(device);
}

static void expect_default(const char *variable, const char *value, const char *expected) {
    setenv(variable, value, 1);
    expect_opens(NULL, expected);
}

DRIVER_TEST(the_innermost_launcher_chooses) {
    begin();
    expect_opens(NULL, "cuda:0");
    for (size_t i = 0; i < GANTRY_COUNT_OF(variables); i++) {
        expect_default(variables[i], "1", "cuda:1");
        expect_default(variables[i], "0", "cuda:0");
    }
}

DRIVER_TEST(ranks_share_the_devices_that_work) {
    begin();
    expect_default("LOCAL_RANK", "2", "cuda:0");
    expect_default("LOCAL_RANK", "999999999", "cuda:1");
    ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) = 6;
    expect_default("LOCAL_RANK", "0", "cuda:1");
    expect_default("LOCAL_RANK", "1", "cuda:1");
}

DRIVER_TEST(a_named_device_wins) {
    begin();
    setenv("LOCAL_RANK", "1", 1);
    expect_opens("cuda", "cuda:0");
    expect_default("GANTRY_DEVICE", "cuda:0", "cuda:0");
    expect_default("GANTRY_DEVICE", "cuda", "cuda:1");
    expect_default("GANTRY_DEVICE", "cpu", "cpu");
}

DRIVER_TEST(values_that_are_no_rank) {
    begin();
    setenv("SLURM_LOCALID", "1", 1);
    expect_default("LOCAL_RANK", "", "cuda:1");
    expect_default("LOCAL_RANK", "-1", "cuda:1");
    static const char *const values[] = {"one", "1x", "-2", " 1", "4294967297"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(values); i++) {
        gantry_device *device;
        setenv("LOCAL_RANK", values[i], 1);
        EXPECT_ERROR(gantry_device_open(NULL, &device), "device_not_found", "LOCAL_RANK", values[i]);
        expect_opens("cuda:0", "cuda:0");
    }
}
