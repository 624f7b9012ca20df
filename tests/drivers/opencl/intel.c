/* Intel's real driver with no hardware. It compiles, answers, and accepts or refuses launches, but nothing runs, and a
 * wait for a launch would never end. */

#include "backend/opencl/objects.h"
#include "session.h"

#define SPIRV TEST_BINARY_DIR "/tests/drivers/opencl/reverse.spv"

static uint32_t resident(const session *own, uint64_t scratch_bytes) {
    uint32_t groups;
    EXPECT_OK(gantry_kernel_max_cooperative_groups(
        NULL, own->kernel, LAUNCH(.group_size = {256}, .scratch_bytes = scratch_bytes), &groups));
    return groups;
}

/* The driver alone says 106 at 17 KiB, 53 at 33 and 48, and 26 at 96; at 129 it aborts. */
static void expect_whole_groups(const char *path, const char *kernel) {
    static const uint32_t kibibytes[] = {16, 17, 32, 33, 48, 64, 96, 128, 129, 1};
    static const uint32_t groups[] = {160, 100, 80, 40, 40, 40, 20, 20, 0, 160};
    session own;
    EXPECT_OK(session_open(&own, "opencl:0", path, kernel));
    EXPECT_EQUAL(own.info.compute_units, 20);
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        EXPECT_EQUAL(resident(&own, (uint64_t)kibibytes[i] << 10), groups[i]);
    session_close(&own);
}

TEST(residency_counts_whole_groups) {
    expect_whole_groups(TEST_SOURCE_DIR "/tests/drivers/opencl/reverse.cl", "reverse");
    expect_whole_groups(SPIRV, "reverse");
    expect_whole_groups(CONFORMANCE_KERNELS "cooperative.c", "exchange_with_scratch");
}

static void open_every_kernel(gantry_device *device, const char *path) {
    gantry_program *program;
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_load(device, path, NULL, &program));
    EXPECT_OK(gantry_program_get_info(program, &info));
    for (uint32_t i = 0; i < info.kernel_count; i++) {
        const char *name;
        gantry_kernel *kernel;
        gantry_kernel_info facts = GANTRY_INIT(gantry_kernel_info);
        EXPECT_OK(gantry_program_get_kernel_name(program, i, &name));
        EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
        EXPECT_OK(gantry_kernel_get_info(kernel, &facts));
        if (facts.kind == GANTRY_KERNEL_GROUP) EXPECT_EQUAL(facts.sub_group_size, 32);
        gantry_kernel_release(kernel);
    }
    gantry_program_release(program);
}

/* These have what the dialect spells in its own way. */
TEST(portable_kernels_build) {
    gantry_device *device;
    EXPECT_OK(gantry_device_open("opencl:0", &device));
    open_every_kernel(device, CONFORMANCE_KERNELS "atomics.c");
    open_every_kernel(device, CONFORMANCE_KERNELS "collectives.c");
    open_every_kernel(device, CONFORMANCE_KERNELS "language.c");
    gantry_device_release(device);
}

/* The session stays open, since closing it would wait. */
TEST(launches_are_accepted) {
    static session own;
    EXPECT_OK(session_open(&own, "opencl:0", SPIRV, "reverse"));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(960), .scratch_bytes = 4096, GANTRY_ARGS(own.words));
    uint32_t group_size[3];
    EXPECT_OK(gantry_kernel_suggest_group_size(own.queue, own.kernel, &launch, group_size));
    EXPECT(group_size[0] >= 32 && 960 % group_size[0] == 0);
    for (int i = 0; i < 3; i++) {
        launch.flags = i == 1 ? GANTRY_LAUNCH_COOPERATIVE : 0;
        EXPECT_OK(gantry_launch(own.queue, own.kernel, &launch));
    }
}

TEST(a_max_gpu_has_no_atomics_on_pinned_memory) {
    uint32_t count;
    gantry_device_facts facts = {0};
    EXPECT_OK(gantry_opencl_device_count(&count));
    EXPECT_OK(gantry_opencl_device_describe(0, &facts));
    EXPECT(!facts.lacks_pinned_memory && facts.lacks_pinned_atomics);
}

/* The sanitizer asks this of a pointer that is not its own. */
TEST(the_driver_tells_the_callers_memory_from_the_hosts) {
    void *opened;
    EXPECT_OK(gantry_opencl_device_open(0, &opened));
    const gantry_opencl_device *device = opened;
    const gantry_opencl_extensions *usm = &device->entry->extensions;
    char *callers = usm->clDeviceMemAllocINTEL(device->context, device->entry->handle, NULL, 4096, 0, NULL);
    EXPECT(callers && gantry_opencl_pointer_describe(opened, callers + 100).reachable);
    EXPECT(!gantry_opencl_pointer_describe(opened, &opened).reachable);
    usm->clMemFreeINTEL(device->context, callers);
    gantry_opencl_device_close(opened);
}
