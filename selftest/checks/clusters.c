/* Clusters. Devices of one model differ in how many they hold, so these expect relations and no counts. */
#include "harness/residency.h"
#include "harness/shapes.h"

static void support_is_as_reported(void) {
    gantry_kernel *kernel = check_load_kernel("ids.c", "visit_groups");
    uint32_t most = check_device_info()->max_cluster_groups;
    if (most == 0) {
        EXPECT_PLAN_REFUSED("unsupported", kernel, GANTRY_GROUPS(4), .cluster_size = {2});
        return;
    }
    EXPECT_VISITS(kernel, GANTRY_GROUPS(2 * most), .group_size = {32}, .cluster_size = {most});
    EXPECT_PLAN_REFUSED("cluster_too_large", kernel, GANTRY_GROUPS(most + 1), .cluster_size = {most + 1});
    EXPECT_MENTION_OF(most);
}

static void ids_are_unchanged(void) {
    check_require_clusters();
    gantry_kernel *kernel = check_load_kernel("ids.c", "visit_groups");
    EXPECT_VISITS(kernel, GANTRY_GROUPS(6), .group_size = {33}, .cluster_size = {3}, .offset = {5});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(4, 6, 2), .group_size = {8, 2}, .cluster_size = {2, 2, 2});
    EXPECT_VISITS(kernel, GANTRY_RANGE(1024), .cluster_size = {4});

    static const uint32_t expected[] = {2, 3, 1};
    gantry_plan plan = PLAN(kernel, GANTRY_GROUPS(4, 6), .cluster_size = {2, 3});
    EXPECT_SIZES(plan.cluster_size, expected);
}

static void must_divide_the_groups(void) {
    check_require_clusters();
    gantry_kernel *kernel = check_load_kernel("ids.c", "any_shape");
    uint64_t *shape = check_zeros(6 * sizeof *shape);
    EXPECT_REFUSED("cluster_mismatch", kernel, GANTRY_GROUPS(7), .cluster_size = {2}, GANTRY_ARGS(shape));
    EXPECT_REFUSED("cluster_mismatch", kernel, GANTRY_GROUPS(4, 3), .cluster_size = {2, 2}, GANTRY_ARGS(shape));
    EXPECT_REFUSED("invalid_argument", kernel, GANTRY_GROUPS(4), .cluster_size = {2, 2}, GANTRY_ARGS(shape));
}

static void required_size(void) {
    check_require_clusters();
    gantry_kernel *model = MODEL(.required_cluster_size = {2, 1, 1});
    EXPECT_EQUAL(PLAN(model, GANTRY_GROUPS(6)).cluster_size[0], 2);
    EXPECT_EQUAL(PLAN(model, GANTRY_GROUPS(6), .cluster_size = {2}).cluster_size[0], 2);
    EXPECT_PLAN_REFUSED("cluster_mismatch", model, GANTRY_GROUPS(6), .cluster_size = {3});
    EXPECT_MENTION_OF(2);
    EXPECT_MENTION_OF(3);
    EXPECT_PLAN_REFUSED("cluster_mismatch", model, GANTRY_GROUPS(7));
}

static void expect_residency_in_clusters(gantry_kernel *kernel, uint32_t group_size, uint64_t scratch_bytes) {
    uint32_t plain = RESIDENT_GROUPS(kernel, .group_size = {group_size}, .scratch_bytes = scratch_bytes);
    for (uint32_t cluster = 2; cluster <= check_device_info()->max_cluster_groups; cluster *= 2) {
        uint32_t groups = EXPECT_EXACT_RESIDENCY(kernel, .group_size = {group_size}, .scratch_bytes = scratch_bytes,
                                                 .cluster_size = {cluster});
        EXPECT_AT_MOST(groups, plain);
        /* A count of clusters, passed off as one of groups, would be at most half. */
        if (cluster <= 4) EXPECT_AT_MOST(plain / 2 + 1, groups);
    }
}

static void residency(void) {
    check_require_clusters();
    check_require_cooperative();
    gantry_kernel *kernel = check_load_kernel("cooperative.c", "exchange_with_scratch");
    uint64_t most = check_max_scratch(kernel);
    expect_residency_in_clusters(kernel, 256, most < 229376 ? most : 229376);
    expect_residency_in_clusters(kernel, check_scale(2, 256), check_scale(32768, 4));
}

const check_entry conformance_clusters_checks[] = {
    CHECK(clusters, support_is_as_reported),
    CHECK(clusters, ids_are_unchanged),
    CHECK(clusters, must_divide_the_groups),
    CHECK(clusters, required_size),
    CHECK(clusters, residency),
    {0},
};
