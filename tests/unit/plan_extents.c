#include "plan/plan.h"
#include "plan_fixture.h"

static void expect_limit(gantry_extent_limit limit, uint64_t x, uint64_t y, uint64_t z, uint64_t total) {
    EXPECT_EQUAL(limit.size[0], x);
    EXPECT_EQUAL(limit.size[1], y);
    EXPECT_EQUAL(limit.size[2], z);
    EXPECT_EQUAL(limit.total, total);
}

TEST(device_limits_are_those_at_the_largest_group) {
    expect_limit(gantry_extents_of_device(profile("h100"), 1), INT32_MAX, 1, 1, INT32_MAX);
    expect_limit(gantry_extents_of_device(profile("h100"), 2), INT32_MAX, 65535, 1, UINT64_C(65535) * INT32_MAX);
    expect_limit(gantry_extents_of_device(profile("h100"), 3), INT32_MAX, 65535, 65535, UINT64_MAX / 1024);
    expect_limit(gantry_extents_of_device(profile("mi300x"), 1), UINT32_MAX / 1024, 1, 1, UINT32_MAX / 1024);
}

static void check_device_limit(const gantry_limits *limits, uint32_t dimensions, uint32_t d) {
    gantry_launch_desc launch = GANTRY_LAUNCH(.extent = {GANTRY_EXTENT_GROUPS, dimensions, {1, 1, 1}});
    launch.extent.size[d] = gantry_extents_of_device(limits, dimensions).size[d];
    for (uint32_t i = 0; i < 3; i++) launch.group_size[i] = i == d ? limits->max_group_size[d] : 1;
    for (gantry_kernel_kind kind = GANTRY_KERNEL_NATIVE; kind <= GANTRY_KERNEL_GROUP; kind++)
        EXPECT_OK(try_launch(context_of(limits, KERNEL(.kind = kind)), &launch));
    launch.extent.size[d]++;
    EXPECT_EQUAL(try_launch(context_of(limits, NATIVE_KERNEL), &launch), GANTRY_ERROR_REFUSED);
}

TEST(any_kernel_takes_the_device_limit_and_a_native_one_no_more) {
    const gantry_limits cpu = gantry_cpu_limits(4);
    for (int i = 0; i <= GANTRY_PROFILE_COUNT; i++)
        for (uint32_t dimensions = 1; dimensions <= 3; dimensions++)
            for (uint32_t d = 0; d < dimensions; d++)
                check_device_limit(i < GANTRY_PROFILE_COUNT ? &gantry_profiles[i].limits : &cpu, dimensions, d);
}

typedef struct extents {
    gantry_extent_limit groups, range;
} extents;

static extents extents_of(const char *device, gantry_kernel_kind kind, const gantry_launch_desc *launch) {
    gantry_plan_context context = context_of(profile(device), KERNEL(.kind = kind));
    extents result;
    EXPECT_OK(gantry_extents_of_kernel(&context, launch, 2, &result.groups, &result.range));
    return result;
}

TEST(a_native_kernel_has_the_hardware_grid) {
    const uint64_t wide = INT32_MAX, tall = 65535;
    extents found = extents_of("h100", GANTRY_KERNEL_NATIVE, LAUNCH(.group_size = {32, 8}));
    expect_limit(found.groups, wide, tall, 1, wide * tall);
    expect_limit(found.range, 32 * wide, 8 * tall, 1, 256 * wide * tall);
    found = extents_of("mi300x", GANTRY_KERNEL_NATIVE, LAUNCH(.group_size = {32, 8}));
    EXPECT_EQUAL(found.groups.size[0], UINT32_MAX / 32);
}

TEST(a_portable_kernel_has_all_that_64_bits_count) {
    const uint64_t most = UINT64_MAX / 256;
    extents found = extents_of("h100", GANTRY_KERNEL_GROUP, LAUNCH(.group_size = {32, 8}));
    expect_limit(found.groups, most, most, 1, most);
    expect_limit(found.range, 32 * most, 8 * most, 1, 256 * most);
    found = extents_of("h100", GANTRY_KERNEL_RANGE, LAUNCH(.group_size = {32, 8}, .offset = {5, 0}));
    expect_limit(found.range, UINT64_MAX - 5, UINT64_MAX, 1, UINT64_MAX);
}

TEST(properties_lower_the_limits) {
    extents found = extents_of("h100", GANTRY_KERNEL_GROUP, LAUNCH(COOPERATIVE, .group_size = {32, 8}));
    expect_limit(found.groups, 1056, 1056, 1, 1056);
    found = extents_of("h100", GANTRY_KERNEL_GROUP, LAUNCH(.group_size = {32, 8}, .cluster_size = {1, 2}));
    expect_limit(found.groups, INT32_MAX, 65534, 1, UINT64_C(65534) * INT32_MAX);
}

/* Such a launch can't fold, so a size that suits a plain one leaves too many groups in dimension 1. */
TEST(clusters_in_dimension_1_get_a_group_size_that_fits_the_grid) {
    for (gantry_kernel_kind kind = GANTRY_KERNEL_NATIVE; kind <= GANTRY_KERNEL_GROUP; kind++)
        EXPECT_OK(try_launch(context_of(profile("h100"), KERNEL(.kind = kind)),
                             LAUNCH(GANTRY_RANGE(32, 1 << 20), .cluster_size = {1, 2})));
}

TEST(a_limit_on_all_groups_folds_portable_kernels_and_refuses_native_ones) {
    gantry_limits limits = *profile("b60");
    limits.max_launch_groups = limits.max_groups[0] = 1000;
    gantry_plan_context native = context_of(&limits, NATIVE_KERNEL);
    EXPECT_EQUAL(gantry_extents_of_device(&limits, 2).total, 1000);
    EXPECT_OK(try_launch(native, LAUNCH(GANTRY_GROUPS(10, 100))));
    EXPECT_ERROR(try_launch(native, LAUNCH(GANTRY_GROUPS(11, 91))), "too_many_groups", "1001 groups in all", "1000");

    gantry_plan_context portable = context_of(&limits, KERNEL(.kind = GANTRY_KERNEL_GROUP));
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&portable, LAUNCH(GANTRY_GROUPS(11, 91)), GANTRY_GOAL_LAUNCH, &plan));
    EXPECT_EQUAL(plan.shape.passes, 2);
}

TEST(a_device_that_vectorizes_groups_gets_one_item_in_a_thread) {
    gantry_limits limits = *profile("b60");
    gantry_plan_context context = context_of(&limits, KERNEL(.kind = GANTRY_KERNEL_RANGE));
    for (int vectorizes = 0; vectorizes < 2; vectorizes++) {
        gantry_launch_plan plan;
        limits.vectorizes_groups = vectorizes;
        EXPECT_OK(gantry_plan_make(&context, LAUNCH(GANTRY_RANGE(1 << 28)), GANTRY_GOAL_LAUNCH, &plan));
        EXPECT_EQUAL(plan.shape.items_per_thread[0], vectorizes ? 1 : 2);
    }
}

TEST(and_rows_that_leave_few_items_masked) {
    static const uint32_t widths[][2] = {{1024, 256}, {1152, 128}, {1000, 64}, {100000, 256}};
    gantry_limits limits = *profile("h100");
    limits.vectorizes_groups = true;
    gantry_plan_context context = context_of(&limits, KERNEL(.kind = GANTRY_KERNEL_RANGE));
    for (size_t i = 0; i < GANTRY_COUNT_OF(widths); i++)
        EXPECT_EQUAL(residency_of(context, LAUNCH(GANTRY_RANGE(widths[i][0], 1000))).group_size[0], widths[i][1]);
}
