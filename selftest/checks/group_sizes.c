/* The group size that a launch gets, and those that it is refused. */
#include "harness/shapes.h"

static uint32_t group_items(gantry_plan plan) {
    return plan.group_size[0] * plan.group_size[1] * plan.group_size[2];
}

static void suggestion_is_what_runs(void) {
    static const uint64_t sizes[] = {1, 2, 31, 32, 33, 255, 256, 1000, 1024, 1025, 10007, 65536, 65537, 1 << 20};
    gantry_kernel *kernel = check_load_kernel("ids.c", "any_shape");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(sizes[i]));
        EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(1, sizes[i]), .offset = {0, i});
        EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(1, 1, sizes[i]));
    }
    uint64_t state = 0;
    for (uint64_t i = 0; i < 200; i++)
        EXPECT_PLANNED_SHAPE(kernel, .extent = check_next_range(&state), .offset = {i % 3 * (i << 28)});
    EXPECT_PLANNED_SHAPE(kernel, GANTRY_GROUPS(9));
    EXPECT_PLANNED_SHAPE(kernel, GANTRY_GROUPS(3, 2, 5));
}

/* A range kernel can't see its groups, so the plan is the witness. */
static void range_kernels_are_padded(void) {
    gantry_kernel *kernel = check_load_kernel("ids.c", "visit_range");
    uint64_t state = 0;
    for (int i = 0; i < 1000; i++) {
        gantry_launch_desc launch = GANTRY_LAUNCH(.extent = check_next_range(&state));
        check_case_launch(&launch);
        uint32_t suggested[3];
        EXPECT_OK(gantry_kernel_suggest_group_size(NULL, kernel, &launch, suggested));
        gantry_plan plan = check_plan(HERE, kernel, &launch);
        EXPECT_SIZES(plan.group_size, suggested);
        EXPECT_SIZES(plan.range, launch.extent.size);
        for (int d = 0; d < 3; d++) EXPECT_EQUAL(plan.groups[d], (plan.range[d] - 1) / suggested[d] + 1);
    }
}

/* The only divisor of a prime that fits is 1, which is about a hundred times slower. */
static void primes_get_full_groups(void) {
    gantry_kernel *range = check_load_kernel("ids.c", "visit_range"), *native = MODEL(.barriers = 0);
    const gantry_extent extents[] = {GANTRY_EXTENT(GANTRY_EXTENT_RANGE, 10007),
                                     GANTRY_EXTENT(GANTRY_EXTENT_RANGE, 1, 10007),
                                     GANTRY_EXTENT(GANTRY_EXTENT_RANGE, 1, 1, 10007)};
    for (size_t i = 0; i < COUNT_OF(extents); i++) {
        check_case("dimension %zu", i);
        EXPECT_AT_MOST(16, group_items(PLAN(range, .extent = extents[i])));
        EXPECT_AT_MOST(16, group_items(PLAN(native, .extent = extents[i], .flags = GANTRY_LAUNCH_CHECKS_BOUNDS)));
        EXPECT_EQUAL(group_items(PLAN(native, .extent = extents[i])), 1);
    }
}

static void must_divide_the_range(void) {
    gantry_kernel *kernel = check_load_kernel("ids.c", "any_shape");
    uint64_t *shape = check_zeros(6 * sizeof *shape);
    EXPECT_REFUSED("range_not_divisible", kernel, GANTRY_RANGE(100), .group_size = {64}, GANTRY_ARGS(shape));
    EXPECT_MENTION_OF(100);
    EXPECT_MENTION_OF(64);
    EXPECT_REFUSED("range_not_divisible", kernel, GANTRY_RANGE(8, 9), .group_size = {8, 2}, GANTRY_ARGS(shape));
    EXPECT_PLAN_REFUSED("range_not_divisible", MODEL(.barriers = 0), GANTRY_RANGE(100), .group_size = {64});
}

static void largest_group(void) {
    const gantry_device_info *device = check_device_info();
    gantry_kernel *kernel = check_load_kernel("ids.c", "any_shape");
    uint32_t most = check_kernel_info(kernel).max_group_items;
    EXPECT_AT_MOST(most, device->max_group_items);
    for (uint32_t d = 0; d < 3; d++) {
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(2, 1, 1), .group_size = {1, 1, 1});
        uint32_t size = device->max_group_size[d] < most ? device->max_group_size[d] : most;
        launch.group_size[d] = size;
        EXPECT_EQUAL(check_planned_shape(kernel, &launch).group_size[d], size);
        launch.group_size[d]++;
        check_plan_refused(HERE, "group_too_large", kernel, &launch);
        EXPECT_MENTION_OF(size);
    }
    EXPECT_PLAN_REFUSED("group_too_large", kernel, GANTRY_GROUPS(1, 1), .group_size = {most / 2 + 1, 2});
    EXPECT_PLAN_REFUSED("group_too_large", kernel, GANTRY_GROUPS(1, 1), .group_size = {1 << 16, 1 << 16});
    EXPECT_EQUAL(PLAN(kernel, .group_size = {most + 1}).max_cooperative_groups, 0);
}

static void required_size(void) {
    static const uint32_t line[] = {64, 1, 1}, block[] = {4, 3, 2};
    gantry_program *program = check_load("ids.c");
    gantry_kernel *kernel = check_kernel(program, "requires_64");
    uint64_t *shape = check_zeros(6 * sizeof *shape);
    EXPECT_SIZES(check_kernel_info(kernel).required_group_size, line);
    EXPECT_REFUSED("group_size_mismatch", kernel, GANTRY_RANGE(1024), .group_size = {128}, GANTRY_ARGS(shape));
    EXPECT_MENTION_OF(64);
    EXPECT_MENTION_OF(128);
    EXPECT_REFUSED("group_size_mismatch", kernel, GANTRY_RANGE(64, 2), .group_size = {32, 2}, GANTRY_ARGS(shape));
    EXPECT_REFUSED("range_not_divisible", kernel, GANTRY_RANGE(100), GANTRY_ARGS(shape));

    gantry_plan plan = EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(1 << 16));
    EXPECT_SIZES(plan.group_size, line);
    plan = EXPECT_PLANNED_SHAPE(kernel, GANTRY_GROUPS(3), .group_size = {64});
    EXPECT_SIZES(plan.group_size, line);
    plan = EXPECT_PLANNED_SHAPE(check_kernel(program, "requires_4x3x2"), GANTRY_RANGE(48, 48, 48));
    EXPECT_SIZES(plan.group_size, block);
}

static void bounded_size(void) {
    gantry_kernel *kernel = check_load_kernel("ids.c", "at_most_256");
    uint64_t *shape = check_zeros(6 * sizeof *shape);
    EXPECT_EQUAL(check_kernel_info(kernel).max_group_items, 256);
    EXPECT_REFUSED("group_too_large", kernel, GANTRY_RANGE(4096), .group_size = {1024}, GANTRY_ARGS(shape));
    EXPECT_MENTION_OF(256);
    EXPECT_REFUSED("group_too_large", kernel, GANTRY_GROUPS(1, 1), .group_size = {129, 2}, GANTRY_ARGS(shape));
    EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(4096), .group_size = {256});
    EXPECT_AT_MOST(group_items(EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(1 << 20))), 256);
    EXPECT_AT_MOST(group_items(EXPECT_PLANNED_SHAPE(kernel, GANTRY_RANGE(257 * 263))), 256);
}

static void registers(void) {
    gantry_kernel *model = MODEL(.registers = 156);
    uint32_t fits = check_kernel_info(model).max_group_items, device_most = check_device_info()->max_group_items;
    if (fits == device_most) check_skip("registers don't limit the device's groups");

    EXPECT_PLAN_REFUSED("group_too_large", model, GANTRY_GROUPS(1), .group_size = {fits < 512 ? 512 : device_most});
    EXPECT_MENTION("register");
    EXPECT_MENTION_OF(fits);
    EXPECT_PLAN_REFUSED("group_too_large", model, GANTRY_GROUPS(1), .group_size = {fits + 1});
    EXPECT_EQUAL(PLAN(model, GANTRY_GROUPS(1), .group_size = {fits}).limited_by, GANTRY_RESOURCE_REGISTERS);
    uint64_t state = 0;
    for (int i = 0; i < 200; i++) EXPECT_AT_MOST(group_items(PLAN(model, .extent = check_next_range(&state))), fits);
}

const check_entry conformance_group_sizes_checks[] = {
    CHECK(group_sizes, suggestion_is_what_runs),
    CHECK(group_sizes, range_kernels_are_padded),
    CHECK(group_sizes, primes_get_full_groups),
    CHECK(group_sizes, must_divide_the_range),
    CHECK(group_sizes, largest_group),
    CHECK(group_sizes, required_size),
    CHECK(group_sizes, bounded_size),
    CHECK(group_sizes, registers),
    {0},
};
