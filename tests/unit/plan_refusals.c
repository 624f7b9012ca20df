/* Each refusal names its limit, and the value that it names then launches. */
#include "plan_fixture.h"

#define ON_H100(facts, ...) try_launch(context_of(profile("h100"), facts), LAUNCH(__VA_ARGS__))
#define ONE_GROUP GANTRY_GROUPS(1, 1, 1)

TEST(group_too_large) {
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, ONE_GROUP, .group_size = {32, 33}), "group_too_large", "32x33", "most 1024");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, ONE_GROUP, .group_size = {32, 32}));
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, ONE_GROUP, .group_size = {1, 1, 65}), "group_too_large", "64 in dimension 2");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, ONE_GROUP, .group_size = {1, 1, 64}));

    const gantry_kernel_facts *heavy = KERNEL(.registers = 168), *bounded = KERNEL(.bound_group_items = 100);
    EXPECT_ERROR(ON_H100(heavy, ONE_GROUP, .group_size = {385}), "group_too_large", "168 registers", "most 384");
    EXPECT_OK(ON_H100(heavy, ONE_GROUP, .group_size = {384}));
    EXPECT_ERROR(ON_H100(bounded, ONE_GROUP, .group_size = {101}), "group_too_large", "compiled for at most 100");
    EXPECT_OK(ON_H100(bounded, ONE_GROUP, .group_size = {100}));
    EXPECT_ERROR(ON_H100(KERNEL(.registers = 256), ONE_GROUP), "group_too_large", "256 registers", "allows 255");
}

TEST(group_size_mismatch) {
    const gantry_kernel_facts *facts = KERNEL(.required_group_size = {16, 4, 1});
    EXPECT_ERROR(ON_H100(facts, ONE_GROUP, .group_size = {64}), "group_size_mismatch", "groups of 16x4, not 64");
    EXPECT_OK(ON_H100(facts, ONE_GROUP, .group_size = {16, 4}));
}

TEST(scratch_too_large) {
    const gantry_kernel_facts *facts = KERNEL(.static_local_bytes = 448);
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, ONE_GROUP, .scratch_bytes = 232449), "scratch_too_large", "most 232448");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, ONE_GROUP, .scratch_bytes = 232448));
    EXPECT_ERROR(ON_H100(facts, ONE_GROUP, .scratch_bytes = 232001), "scratch_too_large", "most 232000", "takes 448");
    EXPECT_OK(ON_H100(facts, ONE_GROUP, .scratch_bytes = 232000));
    EXPECT_ERROR(ON_H100(facts, ONE_GROUP, .group_size = {2}, .scratch_bytes_per_item = UINT64_C(1) << 63),
                 "scratch_too_large");
}

TEST(only_a_known_need_is_missed_and_only_by_a_launch_that_runs) {
    const gantry_kernel_facts *facts = KERNEL(.uses_scratch = GANTRY_FACT_YES, .uses_grid_barrier = GANTRY_FACT_YES);
    EXPECT_ERROR(ON_H100(facts, ONE_GROUP, COOPERATIVE), "missing_scratch", "'k'", "232448");
    EXPECT_ERROR(ON_H100(facts, ONE_GROUP, .scratch_bytes = 1), "missing_cooperative", "grid barrier");
    EXPECT_OK(ON_H100(facts, ONE_GROUP, COOPERATIVE, .scratch_bytes_per_item = 1));
    EXPECT_OK(ON_H100(facts, GANTRY_RANGE(0)));
    EXPECT_OK(ON_H100(KERNEL(.uses_scratch = GANTRY_FACT_UNKNOWN), ONE_GROUP));
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_MAX_GROUPS), "missing_cooperative", "as many groups as fit");

    gantry_plan_context context = context_of(profile("h100"), facts);
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&context, LAUNCH(ONE_GROUP), GANTRY_GOAL_GROUP_SIZE, &plan));
    EXPECT_OK(gantry_plan_make(&context, LAUNCH(ONE_GROUP), GANTRY_GOAL_RESIDENCY, &plan));
}

TEST(too_many_cooperative_groups) {
    EXPECT_ERROR(try_launch(context_of(profile("b60"), NATIVE_KERNEL),
                            LAUNCH(GANTRY_GROUPS(160), COOPERATIVE, .group_size = {256}, .scratch_bytes = 65536)),
                 "too_many_cooperative_groups",
                 "cooperative launch of 160 groups: only 40 fit, limited by 65536 bytes of scratch per group");
    const struct {
        const gantry_kernel_facts *facts;
        uint32_t items, cluster;
        const char *text;
    } rows[] = {{NATIVE_KERNEL, 256, 0, "only 1056 fit, limited by threads, at 256 items per group"},
                {NATIVE_KERNEL, 32, 0, "only 4224 fit, limited by 32 groups per compute unit"},
                {KERNEL(.registers = 128), 256, 0, "only 264 fit, limited by 128 registers"},
                {KERNEL(.static_local_bytes = 49152), 32, 0, "only 528 fit, limited by 0 bytes of scratch and 49152"},
                {KERNEL(.barriers = 16), 32, 0, "only 528 fit, limited by 16 barriers"},
                {NATIVE_KERNEL, 256, 16, "only 928 fit, limited by clusters of 16"}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(rows); i++)
        EXPECT_ERROR(ON_H100(rows[i].facts, GANTRY_GROUPS(8000), COOPERATIVE, .group_size = {rows[i].items},
                             .cluster_size = {rows[i].cluster}),
                     "too_many_cooperative_groups", rows[i].text);
}

TEST(range_not_divisible) {
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_RANGE(1000), .group_size = {64}), "range_not_divisible",
                 "64 doesn't divide 1000", "checks its own bounds");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, GANTRY_RANGE(1000), .group_size = {64}, .flags = GANTRY_LAUNCH_CHECKS_BOUNDS));
    EXPECT_ERROR(ON_H100(KERNEL(.kind = GANTRY_KERNEL_GROUP), GANTRY_RANGE(1000), .group_size = {64}),
                 "range_not_divisible", "a group count");
    EXPECT_OK(ON_H100(KERNEL(.kind = GANTRY_KERNEL_RANGE), GANTRY_RANGE(1000), .group_size = {64}));
}

TEST(extents_too_large) {
    const gantry_kernel_facts *portable = KERNEL(.kind = GANTRY_KERNEL_RANGE);
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(1, 65536)), "too_many_groups", "dimension 1", "allows 65535");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(1, 65535)));
    EXPECT_ERROR(ON_H100(portable, GANTRY_RANGE(UINT64_C(1) << 32, UINT64_C(1) << 32)), "range_too_large",
                 "18446744073709551615 items");
    EXPECT_ERROR(ON_H100(portable, GANTRY_RANGE(11), .offset = {UINT64_MAX - 10}), "range_too_large", "of 10 fits");
    EXPECT_OK(ON_H100(portable, GANTRY_RANGE(10), .offset = {UINT64_MAX - 10}));
}

TEST(clusters) {
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(32), .cluster_size = {32}), "cluster_too_large", "most 16");
    EXPECT_OK(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(32), .cluster_size = {16}));
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(6), .cluster_size = {4}), "cluster_mismatch", "clusters of 4");
    EXPECT_ERROR(ON_H100(KERNEL(.required_cluster_size = {2, 1, 1}), GANTRY_GROUPS(4), .cluster_size = {4}),
                 "cluster_mismatch", "clusters of 2, not 4");
    EXPECT_ERROR(ON_H100(KERNEL(.needs_cluster = true), ONE_GROUP), "cluster_mismatch", "give a cluster size");
    EXPECT_ERROR(try_launch(context_of(profile("b60"), NATIVE_KERNEL), LAUNCH(GANTRY_GROUPS(2), .cluster_size = {2})),
                 "unsupported", "no clusters");
}

TEST(arguments_too_large) {
    EXPECT_ERROR(ON_H100(KERNEL(.argument_bytes = 32765), ONE_GROUP), "arguments_too_large", "allows 32764");
    EXPECT_OK(ON_H100(KERNEL(.argument_bytes = 32764), ONE_GROUP));
    EXPECT_ERROR(ON_H100(KERNEL(.kind = GANTRY_KERNEL_RANGE, .argument_bytes = 32764), ONE_GROUP),
                 "arguments_too_large", "hidden");
}

TEST(no_property_is_ignored) {
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, .flags = 0), "invalid_argument", "no extent");
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, ONE_GROUP, .flags = 1 << 30), "invalid_argument", "0x40000000");
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_GROUPS(1), .group_size = {8, 8}), "invalid_argument", "group_size[1]");
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_RANGE(8), .offset = {0, 1}), "invalid_argument", "offset[1]");
    EXPECT_ERROR(ON_H100(NATIVE_KERNEL, GANTRY_RANGE(8), .offset = {1}), "unsupported", "offset");
    EXPECT_ERROR(ON_H100(KERNEL(.kind = GANTRY_KERNEL_GROUP), GANTRY_RANGE(8), .flags = GANTRY_LAUNCH_CHECKS_BOUNDS),
                 "unsupported", "whole groups");
}
