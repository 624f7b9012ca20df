/* The binaries that lowering makes of kernels.cl: their facts, and their launches. They are read from
 * $GANTRY_LOWERED_DIR, or else from the build folder. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/test.h"

#ifdef TEST_DRIVER
#include TEST_DRIVER
#endif

enum { GROUP_SIZE = 64, ITEMS = 5 * GROUP_SIZE, SCRATCH_BYTES = GROUP_SIZE * sizeof(uint32_t) };

static const char *find_binary(const char *name) {
    static char path[4096];
    const char *folder = getenv("GANTRY_LOWERED_DIR");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : TEST_BINARY_DIR "/tests/lower/lowered", name);
    if (!folder && access(path, F_OK) != 0) test_skip("needs LLVM 22, or binaries in $GANTRY_LOWERED_DIR");
    return path;
}

static void expect_fact(gantry_program *program, const char *name, gantry_fact uses_scratch) {
    gantry_kernel *kernel;
    gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
    EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
    EXPECT_OK(gantry_kernel_get_info(kernel, &info));
    gantry_kernel_release(kernel);
    EXPECT_EQUAL(info.uses_scratch, uses_scratch);
    EXPECT_EQUAL(info.parameter_count, 2);
}

static void expect_facts(const char *file) {
    gantry_program *program;
    EXPECT_OK(gantry_program_load(NULL, find_binary(file), NULL, &program));
    expect_fact(program, "reverse", GANTRY_FACT_YES);
    expect_fact(program, "neighbour", GANTRY_FACT_NO);
    expect_fact(program, "reverse_and_add_first", GANTRY_FACT_YES);
    gantry_program_release(program);
}

TEST(facts_in_ptx) {
    expect_facts("kernels.ptx");
}

TEST(facts_after_ptxas) {
    expect_facts("kernels.cubin");
}

TEST(facts_in_spirv) {
    expect_facts("kernels.spv");
    expect_facts("debug.spv");
}

TEST(facts_in_amd_objects) {
    expect_facts("kernels.o");
    expect_facts("kernels.hsaco");
}

typedef struct rig {
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    uint32_t *data;
} rig;

static gantry_status launch(const rig *on, const char *name, uint64_t scratch_bytes) {
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_get_kernel(on->program, name, &kernel));
    uint32_t *data = on->data, size = GROUP_SIZE;
    gantry_launch_desc desc = GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), .group_size = {GROUP_SIZE},
                                            .scratch_bytes = scratch_bytes, GANTRY_ARGS(data, size));
    gantry_status status = gantry_launch(on->queue, kernel, &desc);
    gantry_kernel_release(kernel);
    return status;
}

static uint32_t doubled(uint32_t i) {
    return 2 * i;
}

static uint32_t reversed(uint32_t i) {
    return i - i % GROUP_SIZE + (GROUP_SIZE - 1 - i % GROUP_SIZE);
}

static uint32_t reversed_plus_first(uint32_t i) {
    return reversed(i) + i - i % GROUP_SIZE;
}

static void expect_launch(const rig *on, const char *name, uint64_t scratch_bytes, uint32_t (*expected)(uint32_t)) {
    uint32_t values[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) values[i] = i;
    EXPECT_OK(gantry_queue_copy(on->queue, on->data, values, sizeof values));
    EXPECT_OK(launch(on, name, scratch_bytes));
    EXPECT_OK(gantry_queue_copy(on->queue, values, on->data, sizeof values));
    EXPECT_OK(gantry_queue_wait(on->queue));
#ifdef TEST_DRIVER
    (void)expected;
    EXPECT(test_driver.launch_count > 0);
    EXPECT_TEXT(test_driver.launches[test_driver.launch_count - 1].symbol, name);
    EXPECT_EQUAL(test_driver.launches[test_driver.launch_count - 1].scratch_bytes, scratch_bytes);
#else
    for (uint32_t i = 0; i < ITEMS; i++) EXPECT_EQUAL(values[i], expected(i));
#endif
}

static void expect_launches(const char *device, const char *file, bool may_be_absent) {
#ifdef TEST_DRIVER
    test_driver_reset();
    may_be_absent = false;
#endif
    rig on;
    const char *path = find_binary(file);
    gantry_status opened = gantry_device_open(device, &on.device);
    if (opened == GANTRY_ERROR_NOT_FOUND && may_be_absent) test_skip(gantry_last_error()->message);
    EXPECT_OK(opened);
    EXPECT_OK(gantry_queue_create(on.device, &on.queue));
    EXPECT_OK(gantry_program_load(on.device, path, NULL, &on.program));
    EXPECT_OK(gantry_memory_allocate(on.device, GANTRY_MEMORY_DEVICE, ITEMS * sizeof *on.data, (void **)&on.data));

    EXPECT_ERROR(launch(&on, "reverse", 0), "missing_scratch", "reverse");
    expect_launch(&on, "neighbour", 0, doubled);
    expect_launch(&on, "reverse", SCRATCH_BYTES, reversed);
    expect_launch(&on, "reverse_and_add_first", SCRATCH_BYTES, reversed_plus_first);

    EXPECT_OK(gantry_memory_free(on.device, on.data));
    gantry_program_release(on.program);
    gantry_queue_release(on.queue);
    gantry_device_release(on.device);
}

/* A named folder says that a GPU is expected. */
TEST(cuda_launches_ptx) {
    expect_launches("cuda:0", "kernels.ptx", !getenv("GANTRY_LOWERED_DIR"));
}

TEST(opencl_launches_spirv) {
    expect_launches("opencl:0", "kernels.spv", false);
    expect_launches("opencl:0", "debug.spv", false);
}

TEST(hip_launches_a_code_object) {
    expect_launches("hip:0", "kernels.hsaco", true);
}
