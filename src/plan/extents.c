/* The largest extents that the planner accepts. */
#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/layout.h"
#include "plan/plan.h"

static gantry_extent_limit smallest_limit(uint32_t dimensions) {
    return (gantry_extent_limit){sizeof(gantry_extent_limit), dimensions, {1, 1, 1}, 1};
}

/* A native kernel with the largest groups is the worst case: it can't be folded, and its items must fit 64 bits. */
gantry_extent_limit gantry_extents_of_device(const gantry_limits *limits, uint32_t dimensions) {
    gantry_extent_limit limit = smallest_limit(dimensions);
    uint64_t countable = gantry_min(UINT64_MAX / limits->max_group_items, gantry_max_launch_groups(limits));
    for (uint32_t d = 0; d < dimensions; d++)
        limit.size[d] = gantry_min(gantry_max_hardware_groups(limits, (int)d, limits->max_group_size[d]), countable);
    limit.total = gantry_min(gantry_volume(limit.size), countable);
    return limit;
}

/* The most groups in one dimension, where the others have one cluster each. */
static uint64_t max_groups_along(const gantry_plan_context *context, const gantry_request *request,
                                 const gantry_plan *shape, int d, uint64_t total) {
    uint32_t size = shape->group_size[d], cluster = request->cluster_size[d];
    uint64_t groups = total / (gantry_volume_32(request->cluster_size) / cluster);
    uint64_t last_id = UINT64_MAX;
    groups = gantry_min(groups, gantry_layout_max_groups(context, request, d, size));
    if (context->facts->kind == GANTRY_KERNEL_RANGE && gantry_layout_obstacle(context, request))
        last_id = UINT32_MAX - size;
    if (gantry_layout_offsets_in_groups(context) && request->offset[d] % size) return 0;
    groups = gantry_min(groups, (last_id - gantry_min(last_id, request->offset[d])) / size);
    groups = gantry_min(groups, gantry_request_room(context, request, d) / size);
    return groups - groups % cluster;
}

gantry_status gantry_extents_of_kernel(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                       uint32_t dimensions, gantry_extent_limit *groups, gantry_extent_limit *range) {
    gantry_launch_desc counted = *launch;
    counted.extent = (gantry_extent){GANTRY_EXTENT_GROUPS, dimensions, {1, 1, 1}};
    gantry_request request;
    gantry_launch_plan plan;
    GANTRY_TRY(gantry_request_read(context, &counted, &request));
    GANTRY_TRY(gantry_plan_make(context, &counted, GANTRY_GOAL_RESIDENCY, &plan));
    const gantry_plan *shape = &plan.shape;
    GANTRY_TRY(gantry_group_check_limits(context, &request, shape->group_size));

    uint64_t items = gantry_volume_32(shape->group_size), total = UINT64_MAX / items;
    if (gantry_layout_obstacle(context, &request)) total = gantry_min(total, gantry_max_launch_groups(context->limits));
    if (request.cooperative) total = shape->max_cooperative_groups;
    if (request.clustered && shape->groups_by_resource[shape->limited_by] == 0) total = 0;

    *groups = *range = smallest_limit(dimensions);
    for (uint32_t d = 0; d < dimensions; d++) {
        groups->size[d] = max_groups_along(context, &request, shape, (int)d, total);
        range->size[d] = groups->size[d] * shape->group_size[d];
    }
    groups->total = gantry_min(total, gantry_volume(groups->size));
    range->total = groups->total * items;

    /* A range kernel's last groups are masked, so its range needn't be whole groups. */
    if (context->facts->kind == GANTRY_KERNEL_RANGE && !request.cooperative && !request.clustered) {
        for (uint32_t d = 0; d < dimensions; d++) range->size[d] = UINT64_MAX - request.offset[d];
        range->total = gantry_volume(range->size);
    }
    return GANTRY_OK;
}
