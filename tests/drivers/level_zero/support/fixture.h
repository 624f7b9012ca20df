/* The first Level Zero device, whichever driver the environment gives, and what a test makes on it. */
#ifndef TESTS_DRIVERS_LEVEL_ZERO_SUPPORT_FIXTURE_H
#define TESTS_DRIVERS_LEVEL_ZERO_SUPPORT_FIXTURE_H

#include "support/test.h"

#define KERNELS TEST_SOURCE_DIR "/tests/drivers/level_zero/kernels/"

extern struct fixture {
    gantry_device *device;
    gantry_device_info info;
    gantry_queue *queue;
} fixture;

/* Forgets what was made before, without releasing it. */
void fixture_open(void);

/* Releases the device and all that the functions below have made. */
void fixture_close(void);

/* From kernels/portable.c and kernels/native.cl. */
gantry_kernel *portable_kernel(const char *name);
gantry_kernel *native_kernel(const char *name);

gantry_queue *create_queue(void);
void *allocate_memory(gantry_memory_kind kind, uint64_t bytes);

uint32_t count_resident(gantry_kernel *kernel, const gantry_launch_desc *launch);

#define LAUNCH(...) (&(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))
#define COOPERATIVE .flags = GANTRY_LAUNCH_COOPERATIVE

#endif
