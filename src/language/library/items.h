/* Turning a GPU's indices into items, for each kind of entry point. */

/* What an item remembers between calls. Its address never leaves the kernel, so it ends up in registers. */
typedef struct gantry_item_state {
    GANTRY_GLOBAL char *grid;       /* the launch's grid state; null unless it is cooperative */
    bool folded;                    /* a constant of the entry point */
    bool tree;                      /* the grid barrier's method */
    uint32_t group_half, grid_half; /* collectives take turns at two halves of their memory */
    GANTRY_LOCAL uint64_t *memory;  /* theirs, where only an entry point can declare it */
    uint32_t rank, items;           /* the item's place in its group, and the group's size */
    bool has_arrived, is_last;      /* at the end of a range kernel's sums */
} gantry_item_state;
#define GANTRY_STATE_(item) ((gantry_item_state *)(item).gantry_state_)

/* The items that one thread of a range kernel runs: `first`, moved along one dimension by each index below `end`. They
 * are a group's width apart, so that each of a sub-group's accesses stays contiguous. Each function that starts a walk
 * says whether it has any. */
typedef struct gantry_walk {
    gantry_item first;
    uint32_t index, end, stride;
} gantry_walk;

#define GANTRY_THREAD_(d) (GANTRY_GROUP_ID_(d) * GANTRY_GROUP_SIZE_(d) + GANTRY_LOCAL_ID_(d))

GANTRY_INLINE_ gantry_item gantry_narrow_item(gantry_launch_header launch, uint32_t x, uint32_t y, uint32_t z) {
    gantry_item item = {
        {(uint32_t)launch.offset[0] + x, (uint32_t)launch.offset[1] + y, (uint32_t)launch.offset[2] + z},
        {(uint32_t)launch.size[0], (uint32_t)launch.size[1], (uint32_t)launch.size[2]}};
    return item;
}

GANTRY_INLINE_ bool gantry_walk_direct(gantry_launch_header launch, gantry_walk *walk) {
    uint32_t x = GANTRY_THREAD_(0), y = GANTRY_THREAD_(1), z = GANTRY_THREAD_(2);
    gantry_walk own = {gantry_narrow_item(launch, x, y, z), 0, 1, 1};
    *walk = own;
    return x < (uint32_t)launch.size[0] && y < (uint32_t)launch.size[1] && z < (uint32_t)launch.size[2];
}

GANTRY_INLINE_ bool gantry_walk_line(gantry_launch_header launch, gantry_walk *walk) {
    uint32_t size = (uint32_t)launch.size[0], stride = GANTRY_GROUP_SIZE_(0);
    uint32_t first = GANTRY_GROUP_ID_(0) * launch.items_per_thread * stride;
    uint32_t end = min(size, first + launch.items_per_thread * stride);
    gantry_walk own = {{{(uint32_t)launch.offset[0], 0, 0}, {size, 1, 1}}, first + GANTRY_LOCAL_ID_(0), end, stride};
    *walk = own;
    return own.index < end;
}

GANTRY_INLINE_ bool gantry_walk_rows(gantry_launch_header launch, gantry_walk *walk) {
    uint32_t x = GANTRY_THREAD_(0), z = GANTRY_THREAD_(2), stride = GANTRY_GROUP_SIZE_(1);
    uint32_t first = GANTRY_GROUP_ID_(1) * launch.items_per_thread * stride;
    uint32_t end = min((uint32_t)launch.size[1], first + launch.items_per_thread * stride);
    gantry_walk own = {gantry_narrow_item(launch, x, 0, z), first + GANTRY_LOCAL_ID_(1), end, stride};
    *walk = own;
    return x < (uint32_t)launch.size[0] && z < (uint32_t)launch.size[2] && own.index < end;
}

GANTRY_INLINE_ void gantry_unfold(gantry_launch_header launch, uint64_t group[3]) {
    group[0] = launch.first_group + GANTRY_GROUP_ID_(0);
    group[1] = group[2] = 0;
#pragma unroll
    for (int d = 0; d < 2; d++) {
        if (group[d] < launch.group_count[d]) break;
        group[d + 1] = group[d] / launch.group_count[d];
        group[d] -= group[d + 1] * launch.group_count[d];
    }
}

/* Bounds are compared as what is left of the range, since a masked item's index could pass 2^64. */
GANTRY_INLINE_ bool gantry_walk_folded(gantry_launch_header launch, gantry_walk *walk) {
    uint64_t group[3];
    gantry_unfold(launch, group);
    uint32_t span = launch.items_per_thread * GANTRY_GROUP_SIZE_(0);
    uint64_t x = group[0] * span, y = group[1] * GANTRY_GROUP_SIZE_(1), z = group[2] * GANTRY_GROUP_SIZE_(2);
    gantry_walk own = {
        {{launch.offset[0] + x, launch.offset[1] + y + GANTRY_LOCAL_ID_(1), launch.offset[2] + z + GANTRY_LOCAL_ID_(2)},
         {launch.size[0], launch.size[1], launch.size[2]}},
        GANTRY_LOCAL_ID_(0),
        (uint32_t)min((uint64_t)span, launch.size[0] - x),
        GANTRY_GROUP_SIZE_(0)};
    *walk = own;
    return x < launch.size[0] && GANTRY_LOCAL_ID_(1) < launch.size[1] - y && GANTRY_LOCAL_ID_(2) < launch.size[2] - z &&
           own.index < own.end;
}

/* Only a folded launch has ids of more than 32 bits. */
GANTRY_INLINE_ gantry_item gantry_walk_item(gantry_walk walk, uint32_t dimension, bool folded) {
    uint64_t id = walk.first.id[dimension];
    walk.first.id[dimension] = folded ? id + walk.index : (uint32_t)id + walk.index;
    return walk.first;
}

GANTRY_INLINE_ gantry_group_item gantry_make_group_item(gantry_launch_header launch, bool folded,
                                                        GANTRY_LOCAL void *scratch, gantry_item_state *state) {
    uint64_t group[3] = {GANTRY_GROUP_ID_(0), GANTRY_GROUP_ID_(1), GANTRY_GROUP_ID_(2)};
    if (folded) gantry_unfold(launch, group);
    state->folded = folded;
    state->tree = launch.barrier_method == GANTRY_BARRIER_TREE;
    gantry_group_item item = {.local_id = {GANTRY_LOCAL_ID_(0), GANTRY_LOCAL_ID_(1), GANTRY_LOCAL_ID_(2)},
                              .group_size = {GANTRY_GROUP_SIZE_(0), GANTRY_GROUP_SIZE_(1), GANTRY_GROUP_SIZE_(2)},
                              .gantry_scratch_ = scratch,
                              .gantry_state_ = state,
                              .gantry_scratch_bytes_ = launch.scratch_bytes};
    state->rank = item.local_id[0] + item.group_size[0] * (item.local_id[1] + item.group_size[1] * item.local_id[2]);
    state->items = item.group_size[0] * item.group_size[1] * item.group_size[2];
#pragma unroll
    for (int d = 0; d < 3; d++) {
        item.id[d] = launch.offset[d] + group[d] * item.group_size[d] + item.local_id[d];
        item.size[d] = launch.size[d];
        item.group_id[d] = group[d];
        item.group_count[d] = launch.group_count[d];
    }
    return item;
}
