/* Runtimes that are absent, old, broken or short of a symbol. Gantry loads one once, so each test forks. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fixture.h"

/* Gives what a child that has this driver says of opening the device. */
static const char *open_in_child(const char *absent, bool started_before_fork) {
    static char said[1024];
    gantry_device *device;
    if (started_before_fork) {
        EXPECT_OK(gantry_device_open("hip", &device));
        gantry_device_release(device);
    }
    int ends[2], status;
    EXPECT(pipe(ends) == 0);
    if (fork() == 0) {
        gantry_device_info info = GANTRY_INIT(gantry_device_info);
        seams.absent = absent;
        if (gantry_device_open("hip", &device) || gantry_device_get_info(device, &info))
            dprintf(ends[1], "%s: %s", gantry_last_error()->reason, gantry_last_error()->message);
        else
            dprintf(ends[1], "%s, cooperative %d", info.driver, (info.flags & GANTRY_DEVICE_COOPERATIVE) != 0);
        _exit(gantry_device_open("cpu", &device) != GANTRY_OK);
    }
    close(ends[1]);
    ssize_t size = read(ends[0], said, sizeof said - 1);
    close(ends[0]);
    EXPECT(size > 0 && wait(&status) > 0 && status == 0);
    said[size] = '\0';
    test_driver_reset();
    return said;
}

TEST(each_problem_is_named) {
    EXPECT_CONTAINS(open_in_child("libamdhip64", false),
                    access("/dev/kfd", F_OK) ? "device_not_found" : "not installed");
    EXPECT_CONTAINS(open_in_child("hipModuleLoadData", false), "lacks hipModuleLoadData");
    EXPECT_CONTAINS(open_in_child("hipGetDeviceProperties", false), "lacks hipGetDeviceProperties");
    test_driver.version = 50100000;
    EXPECT_CONTAINS(open_in_child("Capture", false), "is HIP 5.1, and Gantry needs 5.2");
    test_driver.version = 50421000;
    EXPECT_TEXT(open_in_child("Cooperative", false), "HIP 5.4, cooperative 0");
    test_driver.failing_call = 1;
    test_driver.failure = hipErrorInvalidDevice;
    EXPECT_CONTAINS(open_in_child(NULL, false), "doesn't start: TEST_ERROR_101");
    test_driver.device_count = 0;
    EXPECT_CONTAINS(open_in_child(NULL, false), "finds no GPU");
    EXPECT_CONTAINS(open_in_child(NULL, true), "started before a fork");
}
