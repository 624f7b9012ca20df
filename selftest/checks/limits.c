/* The largest launches: what is reported is accepted, and one more is refused. Most are too long to run. */
#include "harness/check.h"

typedef gantry_status limit_query(gantry_queue *, gantry_kernel *, const gantry_launch_desc *, uint32_t,
                                  gantry_extent_limit *);

static gantry_extent_limit device_limit(uint32_t dimensions) {
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    EXPECT_OK(gantry_device_max_groups(check_device(), dimensions, &limit));
    return limit;
}

static gantry_extent_limit kernel_limit(limit_query *query, gantry_kernel *kernel, const gantry_launch_desc *launch,
                                        uint32_t dimensions) {
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    EXPECT_OK(query(check_queue(), kernel, launch, dimensions, &limit));
    return limit;
}

static void expect_well_formed(const gantry_extent_limit *limit, uint32_t dimensions) {
    EXPECT_EQUAL(limit->dimensions, dimensions);
    for (uint32_t d = 0; d < 3; d++) {
        EXPECT(d < dimensions ? limit->size[d] > 1 : limit->size[d] == 1);
        EXPECT_AT_MOST(limit->size[d], limit->total);
    }
}

static void expect_exact_limit(gantry_extent_kind kind, gantry_kernel *kernel, gantry_launch_desc *launch) {
    limit_query *query = kind == GANTRY_EXTENT_RANGE ? gantry_kernel_max_range : gantry_kernel_max_groups;
    /* Only a range kernel's range can be less than one whole group. */
    bool whole_groups = kind == GANTRY_EXTENT_RANGE && check_kernel_info(kernel).kind != GANTRY_KERNEL_RANGE;
    uint64_t least_width = whole_groups ? launch->group_size[0] : 1;
    for (uint32_t dimensions = 1; dimensions <= 3; dimensions++) {
        gantry_extent_limit limit = kernel_limit(query, kernel, launch, dimensions);
        expect_well_formed(&limit, dimensions);
        for (uint32_t d = 0; d < dimensions; d++) {
            launch->extent = (gantry_extent){kind, dimensions, {least_width, 1, 1}};
            launch->extent.size[d] = limit.size[d];
            check_case_launch(launch);
            check_plan(HERE, kernel, launch);

            if (launch->extent.size[d]++ == UINT64_MAX) continue;
            gantry_plan plan = GANTRY_INIT(gantry_plan);
            EXPECT_EQUAL(gantry_plan_launch(check_queue(), kernel, launch, &plan), GANTRY_ERROR_REFUSED);
        }
    }
}

static void kernel_limits_are_exact(void) {
    gantry_program *program = check_load("ids.c");
    gantry_kernel *kernels[] = {check_kernel(program, "visit_range"), check_kernel(program, "visit_groups"),
                                MODEL(.barriers = 0)};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        for (uint32_t size = 1; size <= 256; size *= 16) {
            expect_exact_limit(GANTRY_EXTENT_GROUPS, kernels[i], LAUNCH(.group_size = {size}));
            expect_exact_limit(GANTRY_EXTENT_RANGE, kernels[i], LAUNCH(.group_size = {size}));
        }
    }
    expect_exact_limit(GANTRY_EXTENT_RANGE, kernels[0], LAUNCH(.offset = {1000}));
    expect_exact_limit(GANTRY_EXTENT_GROUPS, kernels[1], LAUNCH(.group_size = {64}, .offset = {1000}));
}

static void device_limit_suits_any_kernel(void) {
    gantry_kernel *kernels[] = {check_load_kernel("ids.c", "visit_groups"), MODEL(.barriers = 0)};
    for (uint32_t dimensions = 1; dimensions <= 3; dimensions++) {
        gantry_extent_limit any = device_limit(dimensions);
        expect_well_formed(&any, dimensions);
        for (size_t i = 0; i < COUNT_OF(kernels); i++) {
            check_case("kernel %zu in %" PRIu32 " dimensions", i, dimensions);
            gantry_launch_desc launch = GANTRY_LAUNCH(.group_size = {check_kernel_info(kernels[i]).max_group_items});
            gantry_extent_limit own = kernel_limit(gantry_kernel_max_groups, kernels[i], &launch, dimensions);
            for (uint32_t d = 0; d < dimensions; d++) EXPECT_AT_MOST(any.size[d], own.size[d]);
            EXPECT_AT_MOST(any.total, own.total);
        }
    }
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    EXPECT_ERROR(gantry_device_max_groups(check_device(), 0, &limit), "invalid_argument");
    EXPECT_ERROR(gantry_device_max_groups(check_device(), 4, &limit), "invalid_argument");
}

static void native_grid_is_not_folded(void) {
    gantry_kernel *model = MODEL(.barriers = 0);
    uint64_t most = kernel_limit(gantry_kernel_max_groups, model, LAUNCH(.group_size = {1}), 2).size[1];
    if (most == UINT64_MAX) check_skip("the device has no grid limit");
    EXPECT_PLAN_REFUSED("too_many_groups", model, GANTRY_GROUPS(1, most + 1), .group_size = {1});
    EXPECT_MENTION_OF(most);

    /* With the group size left open, a larger group brings the grid within the limit. */
    EXPECT_AT_MOST(PLAN(model, GANTRY_RANGE(1, 65536)).groups[1], most);
    EXPECT_AT_MOST(PLAN(model, GANTRY_RANGE(2, 131072)).groups[1], most);
}

static void native_kernels_take_no_offset(void) {
    if (check_backend_is("opencl")) check_skip("the device's native kernels take offsets");
    EXPECT_PLAN_REFUSED("unsupported", MODEL(.barriers = 0), GANTRY_RANGE(64), .offset = {1});
}

/* In groups of 256, this is one item more than the 2^31 - 1 groups of a CUDA grid hold. */
static void huge_range_is_planned(void) {
    const uint64_t range = UINT64_C(549755813633);
    gantry_kernel *kernel = check_load_kernel("ids.c", "visit_range");
    for (uint32_t size = 0; size <= 256; size += 256) {
        gantry_plan plan = PLAN(kernel, GANTRY_RANGE(range), .group_size = {size});
        EXPECT_EQUAL(plan.range[0], range);
        EXPECT_EQUAL(plan.groups[0], (range - 1) / plan.group_size[0] + 1);
        EXPECT_EQUAL(plan.index_bits, 64);
        uint64_t per_pass = plan.hardware_groups[0] * plan.hardware_groups[1] * plan.hardware_groups[2];
        EXPECT_AT_MOST(plan.groups[0], plan.passes * per_pass * plan.items_per_thread[0]);
    }
}

static void overflow_is_refused(void) {
    const uint64_t half = UINT64_C(1) << 32;
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *word = check_zeros(sizeof *word);
    EXPECT_REFUSED("range_too_large", add, GANTRY_RANGE(half, half), GANTRY_ARGS(word, 1u));
    EXPECT_REFUSED("range_too_large", add, GANTRY_RANGE(1 << 22, 1 << 22, 1 << 22), GANTRY_ARGS(word, 1u));
    EXPECT_REFUSED("range_too_large", add, GANTRY_RANGE(100), .offset = {UINT64_MAX - 50}, GANTRY_ARGS(word, 1u));
    EXPECT_REFUSED("range_too_large", add, GANTRY_RANGE(1, 2), .offset = {0, UINT64_MAX}, GANTRY_ARGS(word, 1u));
    EXPECT_REFUSED("range_too_large", add, GANTRY_GROUPS(half << 24), .group_size = {256}, GANTRY_ARGS(word, 1u));
    EXPECT_EQUAL(check_read_word(word), 0);
}

const check_entry conformance_limits_checks[] = {
    CHECK(limits, kernel_limits_are_exact),
    CHECK(limits, device_limit_suits_any_kernel),
    CHECK(limits, native_grid_is_not_folded),
    CHECK(limits, native_kernels_take_no_offset),
    CHECK(limits, huge_range_is_planned),
    CHECK(limits, overflow_is_refused),
    {0},
};
