/* A device on the test driver, and what a test makes on it. */
#ifndef TESTS_DRIVERS_CUDA_SUPPORT_FIXTURE_H
#define TESTS_DRIVERS_CUDA_SUPPORT_FIXTURE_H

#include "../driver/test_driver.h"
#include "model/launch_header.h"
#include "seams.h"
#include "support/test.h"

/* A test that starts with a fresh driver, and after which the fixture is closed and the driver must pass its audit. */
#define DRIVER_TEST(name)                     \
    static void body_##name(void);            \
    TEST(name) {                              \
        fixture_reset();                      \
        body_##name();                        \
        fixture_close();                      \
        EXPECT_TEXT(test_driver_audit(), ""); \
    }                                         \
    static void body_##name(void)

#define EXPECT_CUDA(call) EXPECT_EQUAL(call, CUDA_SUCCESS)

/* The first device's attribute. Set it before fixture_open. */
#define ATTRIBUTE(name) test_driver.attributes[0][CU_DEVICE_ATTRIBUTE_##name]

extern struct fixture {
    gantry_device *device;
    gantry_device_info info;
    CUcontext context;
    gantry_queue *queue;
    CUstream stream; /* the queue's */
} fixture;

void fixture_reset(void);
void fixture_open(void);

/* Releases the device and all that the functions below have made. */
void fixture_close(void);

/* From kernels/portable.c and kernels/native.cu. */
gantry_kernel *portable_kernel(const char *name);
gantry_kernel *native_kernel(const char *name);

gantry_queue *create_queue(void);
gantry_graph *create_graph(gantry_queue *queue);
void *allocate_memory(gantry_memory_kind kind, uint64_t bytes);

/* A stream of a new context, which is green if it has `units`. */
CUstream create_foreign_stream(CUdevice device, unsigned units);
gantry_queue *wrap_stream(CUstream stream);

/* Launches, expects the driver to have got what the plan says, and returns the first of the driver's launches. Calls
 * and launches are counted from the start of this one. */
const test_launch *launch_as_planned(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch);

/* A portable kernel's hidden argument. */
gantry_launch_header header_of(const test_launch *launch);

uint32_t max_cooperative_groups(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch);

void forget_calls(void);
unsigned count_calls(const char *name);

/* The next call of that name fails. */
void inject(const char *name, CUresult result);

#endif
