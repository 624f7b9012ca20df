#include "plan/sweep.h"

#include <inttypes.h>

#include "plan/group_limits.h"
#include "plan/residency.h"

enum {
    /* A CPU's blocks are enough to keep its threads level, and else long enough to hide what ending one costs. */
    FEW_BLOCKS = 64,
    MANY_BLOCKS = 1024,
    LONG_BLOCK_ITEMS = 1 << 15,
    BLOCK_STEP = 128
};

uint64_t gantry_sweep_block_items(const gantry_plan *shape) {
    uint64_t items = gantry_volume(shape->range);
    uint64_t size = gantry_min(gantry_divide_up(items, FEW_BLOCKS), LONG_BLOCK_ITEMS);
    size = gantry_max(size, gantry_divide_up(items, MANY_BLOCKS));
    return size > BLOCK_STEP ? gantry_round_up(size, BLOCK_STEP) : size;
}

/* The groups whose sums the grid state has room for. */
static uint64_t count_room(const gantry_plan_context *context) {
    uint64_t bytes = gantry_plan_grid_state_bytes(context->limits) - GANTRY_GRID_STATE_FIXED_BYTES;
    uint64_t sums = context->facts->uses & GANTRY_USES_ORDERED_SUM ? context->facts->reduction_count : 1;
    return gantry_max(bytes / GANTRY_GRID_STATE_SUM_BYTES / sums, 1);
}

/* Whole clusters, and along dimension 0 first, so that the groups which run together read neighbouring memory. */
static void share_out(const gantry_plan_context *context, uint64_t groups, gantry_plan *shape) {
    uint64_t clusters = gantry_max(groups / gantry_volume_32(shape->cluster_size), 1);
    for (int d = 0; d < 3; d++) {
        uint64_t most =
            gantry_min(shape->groups[d], gantry_max_hardware_groups(context->limits, d, shape->group_size[d]));
        uint64_t count = gantry_max(gantry_min(most / shape->cluster_size[d], clusters), 1);
        clusters /= count;
        shape->hardware_groups[d] = count * shape->cluster_size[d];
        shape->items_per_thread[d] = gantry_saturate_32(gantry_divide_up(shape->groups[d], shape->hardware_groups[d]));
    }
}

/* With one step more, where a thread's loop ends. */
static bool ids_are_narrow(const gantry_request *request, const gantry_plan *shape) {
    for (int d = 0; d < 3; d++) {
        uint64_t groups = gantry_saturating_add(shape->groups[d], shape->hardware_groups[d]);
        uint64_t end = gantry_saturating_multiply(groups, shape->group_size[d]);
        if (gantry_saturating_add(request->offset[d], end) > UINT32_MAX) return false;
    }
    return true;
}

gantry_status gantry_sweep_lay_out(const gantry_plan_context *context, const gantry_request *request, bool is_line,
                                   gantry_launch_plan *plan) {
    gantry_plan *shape = &plan->shape;
    uint64_t groups = gantry_volume(shape->groups), room = count_room(context);
    /* A cooperative launch's items may wait for each other, so each keeps a thread of its own. */
    if (request->cooperative && groups > room)
        return GANTRY_FAIL(TOO_MANY_GROUPS,
                           "%" PRIu64 " groups: a cooperative launch of kernel '%s' can have %" PRIu64
                           ", for the sake of its %" PRIu32 " reductions",
                           groups, context->facts->name, room, context->facts->reduction_count);
    uint64_t resident = gantry_residency_model(context, request, shape->group_size).groups;
    share_out(context, request->cooperative ? groups : gantry_min(resident, room), shape);

    bool is_narrow = ids_are_narrow(request, shape);
    shape->index_bits = is_narrow ? 32 : 64;
    plan->entry = !is_narrow                                        ? GANTRY_ENTRY_FOLDED
                  : gantry_volume(shape->hardware_groups) == groups ? GANTRY_ENTRY_DIRECT
                  : is_line                                         ? GANTRY_ENTRY_LINE
                                                                    : GANTRY_ENTRY_ROWS;
    return GANTRY_OK;
}
