#include "harness/residency.h"

void check_exchange(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    gantry_launch_desc cooperative = *launch;
    cooperative.flags |= GANTRY_LAUNCH_COOPERATIVE;
    gantry_plan plan = check_plan(HERE, kernel, &cooperative);
    uint64_t items = plan.range[0] * plan.range[1] * plan.range[2];
    EXPECT(items > 0);

    uint32_t *slots = check_zeros(items * sizeof *slots), *right_items = check_zeros(sizeof *right_items);
    cooperative.args = (const gantry_arg[]){GANTRY_ARG(slots), GANTRY_ARG(right_items)};
    cooperative.arg_count = 2;
    EXPECT_OK(gantry_launch(check_queue(), kernel, &cooperative));
    EXPECT_EQUAL(check_read_word(right_items), items);
}

uint32_t check_exact_residency(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    uint32_t cluster = launch->cluster_size[0] ? launch->cluster_size[0] : 1;
    check_case("groups of %" PRIu32 " with %" PRIu64 " bytes, in clusters of %" PRIu32, launch->group_size[0],
               launch->scratch_bytes, cluster);
    uint32_t most = check_resident_groups(HERE, kernel, launch);
    EXPECT_EQUAL(most % cluster, 0);

    gantry_launch_desc full = *launch;
    full.flags |= GANTRY_LAUNCH_COOPERATIVE;
    EXPECT_EQUAL(check_plan(HERE, kernel, &full).max_cooperative_groups, most);
    full.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, most);
    if (most > 0) check_exchange(kernel, &full);

    /* The arguments are never used, as the plan is seen to be refused first. */
    uint32_t *unused = NULL;
    full.extent.size[0] += cluster;
    full.args = (const gantry_arg[]){GANTRY_ARG(unused), GANTRY_ARG(unused)};
    full.arg_count = 2;
    check_refused(HERE, "too_many_cooperative_groups", kernel, &full);
    if (most > 0) EXPECT_MENTION_OF(most);
    return most;
}
