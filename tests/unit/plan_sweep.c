/* The shapes of range kernels that have reductions. */
#include "plan/candidates.h"
#include "unit/plan_fixture.h"

#define SUMS(count)                                                                                    \
    KERNEL(.kind = GANTRY_KERNEL_RANGE, .uses = GANTRY_USES_RANGE_REDUCTION | GANTRY_USES_ORDERED_SUM, \
           .reduction_count = count, .registers = 32)

static gantry_launch_plan plan_on(const char *device, const gantry_kernel_facts *facts,
                                  const gantry_launch_desc *launch) {
    gantry_plan_context context = context_of(profile(device), facts);
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&context, launch, GANTRY_GOAL_LAUNCH, &plan));
    return plan;
}

TEST(a_long_line_gets_one_wave_of_groups) {
    gantry_launch_plan plan = plan_on("h100", SUMS(1), LAUNCH(GANTRY_RANGE(1 << 25)));
    EXPECT_EQUAL(plan.shape.group_size[0], 512);
    EXPECT_EQUAL(plan.shape.hardware_groups[0], 4 * 132);
    EXPECT_EQUAL(plan.shape.items_per_thread[0], 125);
    EXPECT_EQUAL(plan.entry, GANTRY_ENTRY_LINE);
    EXPECT(plan.needs_grid_state);
}

TEST(a_short_one_is_spread_over_the_units) {
    gantry_launch_plan plan = plan_on("h100", SUMS(1), LAUNCH(GANTRY_RANGE(20000)));
    EXPECT_EQUAL(plan.shape.group_size[0], 128);
    EXPECT_EQUAL(plan.entry, GANTRY_ENTRY_DIRECT);
}

TEST(only_a_sum_of_floats_needs_the_grid_state) {
    const gantry_kernel_facts *facts =
        KERNEL(.kind = GANTRY_KERNEL_RANGE, .uses = GANTRY_USES_RANGE_REDUCTION, .reduction_count = 1);
    EXPECT(!plan_on("h100", facts, LAUNCH(GANTRY_RANGE(1 << 25))).needs_grid_state);
}

static void expect_one_pass(const char *device, const gantry_kernel_facts *facts, const gantry_launch_desc *launch) {
    gantry_launch_plan plan = plan_on(device, facts, launch);
    const gantry_plan *shape = &plan.shape;
    EXPECT(shape->passes == 1 && !shape->folded);
    EXPECT(GANTRY_GRID_STATE_FIXED_BYTES +
               gantry_volume(shape->hardware_groups) * facts->reduction_count * GANTRY_GRID_STATE_SUM_BYTES <=
           gantry_plan_grid_state_bytes(profile(device)));
    EXPECT_EQUAL(shape->index_bits, plan.entry == GANTRY_ENTRY_FOLDED ? 64 : 32);
    for (int d = 0; d < 3; d++) {
        uint64_t step = shape->hardware_groups[d] * shape->group_size[d];
        EXPECT(step > 0 && shape->hardware_groups[d] <= shape->groups[d]);
        EXPECT(shape->hardware_groups[d] % shape->cluster_size[d] == 0);
        EXPECT(shape->index_bits == 64 || launch->offset[d] + shape->range[d] + step <= UINT32_MAX);
    }
    EXPECT(plan.block_items > 0 && gantry_divide_up(gantry_volume(shape->range), plan.block_items) <= 1024);
}

TEST(any_range_takes_one_pass_whose_sums_fit) {
    static const char *const devices[] = {"h100", "mi300x", "b60"};
    const gantry_launch_desc *launches[] = {LAUNCH(GANTRY_RANGE(1)),
                                            LAUNCH(GANTRY_RANGE(UINT32_MAX - 1000)),
                                            LAUNCH(GANTRY_RANGE(UINT64_MAX)),
                                            LAUNCH(GANTRY_RANGE(1 << 24), .group_size = {1}),
                                            LAUNCH(GANTRY_RANGE(3, 1 << 30)),
                                            LAUNCH(GANTRY_RANGE(1, 1, UINT64_C(1) << 40)),
                                            LAUNCH(GANTRY_RANGE(999, 999, 999), .offset = {1, 2, UINT32_MAX})};
    for (size_t i = 0; i < GANTRY_COUNT_OF(devices); i++)
        for (size_t j = 0; j < GANTRY_COUNT_OF(launches); j++) {
            expect_one_pass(devices[i], SUMS(1), launches[j]);
            expect_one_pass(devices[i], SUMS(GANTRY_MAX_RANGE_REDUCTIONS), launches[j]);
        }
    expect_one_pass("h100", SUMS(1), LAUNCH(GANTRY_RANGE(4096, 4096), .cluster_size = {2, 2}));
}

TEST(a_cooperative_launch_keeps_a_thread_for_each_item) {
    const gantry_launch_desc *launch = LAUNCH(GANTRY_GROUPS(4000), .group_size = {32}, COOPERATIVE);
    EXPECT_EQUAL(plan_on("h100", SUMS(8), launch).shape.hardware_groups[0], 4000);
    EXPECT_ERROR(try_launch(context_of(profile("h100"), SUMS(9)), launch), "too_many_groups", "9 reductions");
}

TEST(the_tuner_tries_group_sizes_alone) {
    static gantry_candidates candidates;
    gantry_plan_context context = context_of(profile("h100"), SUMS(1));
    EXPECT_OK(gantry_candidates_list(&context, LAUNCH(GANTRY_RANGE(1 << 30)), &candidates));
    EXPECT_EQUAL(candidates.count, 6);
    for (uint32_t i = 0; i < candidates.count; i++) EXPECT_EQUAL(candidates.shapes[i].items_per_thread, 1);
}
