#include "harness/shapes.h"

/* As in kernels/ids.c. */
typedef struct box {
    uint64_t offset[3];
    uint64_t size[3];
} box;

/* Takes from the plan only what the launch leaves open. */
static box expected_box(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    gantry_plan plan = check_plan(HERE, kernel, launch);
    box expected;
    for (uint32_t d = 0; d < 3; d++) {
        uint32_t group_size = launch->group_size[d] ? launch->group_size[d] : plan.group_size[d];
        expected.offset[d] = launch->offset[d];
        expected.size[d] = d < launch->extent.dimensions ? launch->extent.size[d] : 1;
        if (launch->extent.kind == GANTRY_EXTENT_GROUPS) expected.size[d] *= group_size;
    }
    return expected;
}

void check_visits(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    check_case_launch(launch);
    box expected = expected_box(kernel, launch);
    uint64_t items = expected.size[0] * expected.size[1] * expected.size[2];
    uint32_t *on_device = check_zeros((items + 1) * sizeof *on_device);

    gantry_launch_desc with_arguments = *launch;
    with_arguments.args = (const gantry_arg[]){GANTRY_ARG(expected), GANTRY_ARG(on_device)};
    with_arguments.arg_count = 2;
    EXPECT_OK(gantry_launch(check_queue(), kernel, &with_arguments));

    const uint32_t *visits = check_read(on_device, (items + 1) * sizeof *visits);
    if (visits[items]) FAIL("%" PRIu32 " items were outside the range or saw wrong sizes", visits[items]);
    for (uint64_t i = 0; i < items; i++)
        if (visits[i] != 1) FAIL("item %" PRIu64 " of %" PRIu64 " ran %" PRIu32 " times", i, items, visits[i]);
    check_release(visits);
    check_release(on_device);
}

gantry_plan check_planned_shape(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    check_case_launch(launch);
    uint32_t suggested[3];
    EXPECT_OK(gantry_kernel_suggest_group_size(check_queue(), kernel, launch, suggested));
    gantry_plan plan = check_plan(HERE, kernel, launch);
    EXPECT_SIZES(plan.group_size, suggested);

    uint64_t *on_device = check_zeros(6 * sizeof *on_device);
    gantry_launch_desc with_arguments = *launch;
    with_arguments.args = (const gantry_arg[]){GANTRY_ARG(on_device)};
    with_arguments.arg_count = 1;
    EXPECT_OK(gantry_launch(check_queue(), kernel, &with_arguments));

    const uint64_t *seen_size = check_read(on_device, 6 * sizeof *seen_size), *seen_groups = seen_size + 3;
    EXPECT_SIZES(seen_size, suggested);
    EXPECT_SIZES(seen_groups, plan.groups);
    check_release(on_device);
    return plan;
}

static uint64_t next_below(uint64_t *state, uint64_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (*state >> 33) % bound;
}

gantry_extent check_next_range(uint64_t *state) {
    static const uint64_t longest[] = {100000, 320, 48};
    gantry_extent range = {GANTRY_EXTENT_RANGE, (uint32_t)next_below(state, 3) + 1, {1, 1, 1}};
    for (uint32_t d = 0; d < range.dimensions; d++) {
        /* Few numbers have many divisors by chance. */
        uint64_t factor = UINT64_C(1) << next_below(state, 5);
        range.size[d] = factor * (next_below(state, longest[range.dimensions - 1] / factor) + 1);
    }
    return range;
}
