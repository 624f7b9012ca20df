/* The test driver's second device, so that the caller's current one is always another, and what a test makes on it. */
#ifndef TESTS_DRIVERS_HIP_SUPPORT_FIXTURE_H
#define TESTS_DRIVERS_HIP_SUPPORT_FIXTURE_H

#include "../../cuda/support/seams.h"
#include "../driver/test_driver.h"
#include "support/test.h"

#define KERNELS TEST_SOURCE_DIR "/tests/drivers/hip/kernels/"
#define COOPERATIVE .flags = GANTRY_LAUNCH_COOPERATIVE
#define LAUNCH(...) (&(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))

/* A test that starts with a fresh driver, and after which the fixture is closed and the driver must pass its audit. */
#define DRIVER_TEST(name)         \
    static void run_##name(void); \
    TEST(name) {                  \
        fixture_reset();          \
        run_##name();             \
        fixture_close();          \
    }                             \
    static void run_##name(void)

extern struct fixture {
    gantry_device *device;
    gantry_device_info info;
    gantry_queue *queue;
    void *data; /* FIXTURE_BYTES of device memory */
    gantry_kernel *kernels[8];
    unsigned kernel_count;
} fixture;
enum { FIXTURE_BYTES = 4096 };

void fixture_reset(void);
void fixture_open(void);
void fixture_close(void);

/* From kernels/portable.c or kernels/native.hip. `option` is the compiler's, or NULL. The fixture owns it. */
gantry_kernel *fixture_kernel(const char *file, const char *name, const char *option);

/* Launches on the fixture's queue. Calls and launches are counted from the start of this one. */
const test_launch *fixture_launch(gantry_kernel *kernel, const gantry_launch_desc *launch);

#endif
