/* What holds for every plan, whichever shapes the planner prefers. */
#include <inttypes.h>

#include "plan/plan.h"
#include "plan/safe_sizes.h"
#include "plan_random.h"

enum { CASES = 60000, MAX_WALKED_ITEMS = 1 << 13 };

#define HOLDS(condition)                                                                                \
    ((condition) ? (void)0                                                                              \
                 : FAIL("seed %" PRIu64 ": expected %s; the last refusal was: %s", c->seed, #condition, \
                        gantry_last_error()->message))

static bool plans(const random_case *c, gantry_plan_goal goal, gantry_launch_plan *plan) {
    return gantry_plan_make(&c->context, &c->launch, goal, plan) == GANTRY_OK;
}

static bool same_size(const uint32_t a[3], const uint32_t b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool is_padded(const random_case *c) {
    return c->facts.kind == GANTRY_KERNEL_RANGE || c->launch.flags & GANTRY_LAUNCH_CHECKS_BOUNDS;
}

/* `check` says whether the plan was one that it applies to, and at least `least` must be. */
static void check_plans(bool (*check)(random_case *c, const gantry_launch_plan *plan), uint32_t least) {
    uint32_t count = 0;
    for (uint64_t seed = 0; seed < CASES; seed++) {
        random_case c;
        gantry_launch_plan plan;
        draw_case(seed, &c);
        count += plans(&c, GANTRY_GOAL_LAUNCH, &plan) && check(&c, &plan);
    }
    if (count < least) FAIL("only %" PRIu32 " plans were checked", count);
}

static bool check_request(random_case *c, const gantry_launch_plan *plan) {
    const gantry_launch_desc *launch = &c->launch;
    const gantry_plan *shape = &plan->shape;
    if (launch->group_size[0]) HOLDS(same_size(shape->group_size, launch->group_size));
    if (c->facts.required_group_size[0]) HOLDS(same_size(shape->group_size, c->facts.required_group_size));
    if (launch->cluster_size[0]) HOLDS(same_size(shape->cluster_size, launch->cluster_size));
    HOLDS(plan->cooperative == !!(launch->flags & GANTRY_LAUNCH_COOPERATIVE));
    HOLDS(shape->scratch_bytes ==
          launch->scratch_bytes + launch->scratch_bytes_per_item * gantry_volume_32(shape->group_size));
    bool by_range = launch->extent.kind == GANTRY_EXTENT_RANGE;
    for (uint32_t d = 0; d < launch->extent.dimensions; d++)
        HOLDS((by_range ? shape->range : shape->groups)[d] == launch->extent.size[d]);
    HOLDS((shape->passes == 0) == (gantry_volume(shape->range) == 0));

    for (int d = 0; d < 3 && shape->passes; d++) {
        uint64_t needed = gantry_divide_up(shape->range[d], shape->group_size[d]);
        HOLDS(shape->groups[d] == gantry_round_up(needed, shape->cluster_size[d]));
        if (!by_range || !is_padded(c)) HOLDS(shape->range[d] == shape->groups[d] * shape->group_size[d]);
        HOLDS(plan->header.size[d] == shape->range[d] && plan->header.offset[d] == launch->offset[d]);
    }
    return true;
}

TEST(a_plan_is_what_was_asked) {
    check_plans(check_request, CASES / 3);
}

static void check_pass(const random_case *c, const gantry_launch_plan *plan, uint64_t pass) {
    uint64_t groups[3], first, most_items = c->limits.max_items_per_dimension;
    gantry_plan_get_pass(plan, pass, groups, &first);
    for (int d = 0; d < 3; d++) {
        HOLDS(groups[d] >= 1 && groups[d] <= c->limits.max_groups[d]);
        HOLDS(groups[d] % plan->shape.cluster_size[d] == 0);
        HOLDS(!most_items || groups[d] <= most_items / plan->shape.group_size[d]);
    }
    uint64_t next_groups[3], next = gantry_volume(plan->header.group_count);
    if (pass + 1 < plan->shape.passes) gantry_plan_get_pass(plan, pass + 1, next_groups, &next);
    HOLDS(first + gantry_volume(groups) == next && (pass > 0 || first == 0));
}

static bool check_limits(random_case *c, const gantry_launch_plan *plan) {
    const gantry_plan *shape = &plan->shape;
    uint64_t items = gantry_volume_32(shape->group_size);
    HOLDS(items >= 1 && items <= c->limits.max_group_items);
    HOLDS(!c->facts.bound_group_items || items <= c->facts.bound_group_items);
    HOLDS(!c->facts.driver_group_items || items <= c->facts.driver_group_items);
    const gantry_unit_limits *unit = &c->limits.unit;
    HOLDS(!unit->register_files || gantry_divide_up(items, c->limits.sub_group_size) * c->facts.registers <=
                                       (uint64_t)unit->register_files * unit->registers_per_file);
    HOLDS(shape->scratch_bytes + c->facts.static_local_bytes <= c->limits.max_local_bytes);
    HOLDS(gantry_volume_32(shape->cluster_size) <= gantry_max(c->limits.max_cluster_groups, 1));
    if (!shape->passes) return false;

    HOLDS(c->facts.kind == GANTRY_KERNEL_RANGE || gantry_volume_32(shape->items_per_thread) == 1);
    bool has_variant = c->facts.grid == GANTRY_GRID_MOVES && c->limits.moves_native_grids;
    HOLDS(plan->entry < gantry_entry_count(c->facts.kind) + (c->facts.kind == GANTRY_KERNEL_NATIVE && has_variant) &&
          shape->folded == (plan->entry == GANTRY_ENTRY_FOLDED));
    HOLDS(!plan->cooperative || (shape->passes == 1 && gantry_entry_can_be_cooperative(c->facts.kind, plan->entry)));
    for (int d = 0; d < 3; d++) {
        HOLDS(shape->group_size[d] <= c->limits.max_group_size[d]);
        uint64_t span = (uint64_t)shape->group_size[d] * shape->items_per_thread[d];
        HOLDS(plan->header.group_count[d] >= gantry_divide_up(shape->range[d], span));
        uint64_t end = gantry_saturating_multiply(plan->header.group_count[d], span);
        if (c->facts.kind == GANTRY_KERNEL_RANGE && !c->limits.runs_loops && !shape->folded)
            HOLDS(gantry_saturating_add(c->launch.offset[d], end) <= UINT32_MAX);
    }
    check_pass(c, plan, 0);
    check_pass(c, plan, shape->passes / 2);
    check_pass(c, plan, shape->passes - 1);
    return true;
}

TEST(a_plan_is_within_every_limit_and_its_passes_adjoin) {
    check_plans(check_limits, CASES / 3);
}

/* Counts the items that one hardware group runs, from the header alone, as a GPU's entry points do. */
static void walk_group(const gantry_launch_plan *plan, const uint64_t group[3], uint8_t *visits) {
    const uint64_t *size = plan->header.size;
    uint64_t start[3], end[3];
    for (int d = 0; d < 3; d++) {
        uint64_t span = plan->shape.group_size[d];
        if (d == (plan->entry == GANTRY_ENTRY_ROWS) && plan->entry != GANTRY_ENTRY_DIRECT)
            span *= plan->header.items_per_thread;
        start[d] = group[d] * span;
        end[d] = d > 0 && plan->entry == GANTRY_ENTRY_LINE ? 1 : gantry_min(start[d] + span, size[d]);
    }
    for (uint64_t z = start[2]; z < end[2]; z++)
        for (uint64_t y = start[1]; y < end[1]; y++)
            for (uint64_t x = start[0]; x < end[0]; x++) visits[(z * size[1] + y) * size[0] + x]++;
}

static bool check_coverage(random_case *c, const gantry_launch_plan *plan) {
    uint64_t items = gantry_volume(plan->shape.range);
    if (items == 0 || items > MAX_WALKED_ITEMS) return false;
    uint8_t visits[MAX_WALKED_ITEMS] = {0};
    for (uint64_t pass = 0; pass < plan->shape.passes; pass++) {
        uint64_t grid[3], first;
        gantry_plan_get_pass(plan, pass, grid, &first);
        const uint64_t *count = plan->shape.folded ? plan->header.group_count : grid;
        for (uint64_t i = first; i < first + gantry_volume(grid); i++)
            walk_group(plan, (uint64_t[]){i % count[0], i / count[0] % count[1], i / count[0] / count[1]}, visits);
    }
    for (uint64_t i = 0; i < items; i++) HOLDS(visits[i] == 1);
    if (plan->entry == GANTRY_ENTRY_LINE) HOLDS(!c->launch.offset[1] && !c->launch.offset[2]);
    return plan->shape.passes > 1 && plan->header.items_per_thread > 1;
}

/* Every small plan is walked, but only the hardest kind is counted. */
TEST(each_item_runs_once) {
    check_plans(check_coverage, 20);
}

static bool check_queries(random_case *c, const gantry_launch_plan *plan) {
    gantry_launch_plan explained, suggested, resident;
    HOLDS(plans(c, GANTRY_GOAL_EXPLAIN, &explained));
    HOLDS(plans(c, GANTRY_GOAL_GROUP_SIZE, &suggested));
    HOLDS(plans(c, GANTRY_GOAL_RESIDENCY, &resident));
    HOLDS(same_size(suggested.shape.group_size, plan->shape.group_size));
    HOLDS(same_size(resident.shape.group_size, plan->shape.group_size));
    uint32_t most = resident.shape.max_cooperative_groups;
    HOLDS(explained.shape.max_cooperative_groups == most);
    if (c->context.probe) HOLDS(most <= c->driver.answer.groups + c->driver.answer.takes_one_group);
    if (plan->cooperative) HOLDS(gantry_volume(plan->shape.groups) <= most);
    if (c->launch.extent.kind == GANTRY_EXTENT_MAX_GROUPS) HOLDS(gantry_volume(plan->shape.groups) == most);

    /* Only residency may differ, since a plain launch doesn't find it. */
    gantry_plan *shown = &explained.shape;
    shown->max_cooperative_groups = plan->shape.max_cooperative_groups;
    shown->limited_by = plan->shape.limited_by;
    memcpy(shown->groups_by_resource, plan->shape.groups_by_resource, sizeof shown->groups_by_resource);
    HOLDS(memcmp(shown, &plan->shape, sizeof *shown) == 0);
    return true;
}

TEST(queries_agree_with_the_launch) {
    check_plans(check_queries, CASES / 3);
}

static bool check_choice(random_case *c, const gantry_launch_plan *plan) {
    if (c->launch.extent.kind != GANTRY_EXTENT_RANGE || !c->launch.group_size[0] || !plan->shape.passes) return false;
    gantry_request request;
    HOLDS(gantry_request_read(&c->context, &c->launch, &request) == GANTRY_OK);
    gantry_safe_sizes safe = gantry_safe_sizes_of(&c->context, &request);
    if (!gantry_size_is_safe(&safe, plan->shape.group_size)) return false;
    memset(c->launch.group_size, 0, sizeof c->launch.group_size);
    HOLDS(try_launch(c->context, &c->launch) == GANTRY_OK);
    return true;
}

TEST(a_range_that_launches_at_some_safe_group_size_launches_without_one) {
    check_plans(check_choice, CASES / 30);
}

/* Tries `size` in dimension `d`, with one cluster in the others. */
static bool reaches(const random_case *c, const gantry_plan *shape, gantry_extent_kind kind, uint32_t d,
                    uint64_t size) {
    gantry_launch_desc launch = c->launch;
    memcpy(launch.group_size, shape->group_size, sizeof launch.group_size);
    launch.extent = (gantry_extent){kind, c->dimensions, {1, 1, 1}};
    for (uint32_t i = 0; i < c->dimensions; i++)
        launch.extent.size[i] = (uint64_t)shape->cluster_size[i] *
                                (kind == GANTRY_EXTENT_RANGE && !is_padded(c) ? shape->group_size[i] : 1);
    launch.extent.size[d] = size;
    return try_launch(c->context, &launch) == GANTRY_OK;
}

static bool check_extents(random_case *c, const gantry_launch_plan *plan) {
    const gantry_plan *shape = &plan->shape;
    gantry_extent_limit groups, range;
    memcpy(c->launch.group_size, shape->group_size, sizeof shape->group_size);
    HOLDS(gantry_extents_of_kernel(&c->context, &c->launch, c->dimensions, &groups, &range) == GANTRY_OK);
    bool exact = !is_padded(c) || (c->facts.kind == GANTRY_KERNEL_RANGE && !plan->cooperative && !plan->clustered);
    if (exact) HOLDS(gantry_volume(shape->range) <= range.total);
    for (uint32_t d = 0; d < c->dimensions && groups.total; d++) {
        uint64_t more_groups = gantry_saturating_add(groups.size[d], shape->cluster_size[d]);
        HOLDS(reaches(c, shape, GANTRY_EXTENT_GROUPS, d, groups.size[d]));
        HOLDS(more_groups == UINT64_MAX || !reaches(c, shape, GANTRY_EXTENT_GROUPS, d, more_groups));
        HOLDS(reaches(c, shape, GANTRY_EXTENT_RANGE, d, range.size[d]));
        /* These limits count whole groups, so where 64 bits set them, a range that is masked can go further. */
        if (!exact && c->launch.offset[d] + range.size[d] > UINT64_C(1) << 48) continue;
        HOLDS(range.size[d] == UINT64_MAX || !reaches(c, shape, GANTRY_EXTENT_RANGE, d, range.size[d] + 1));
    }
    return groups.total > 0;
}

TEST(the_reported_extent_launches_and_one_more_does_not) {
    check_plans(check_extents, CASES / 3);
}
