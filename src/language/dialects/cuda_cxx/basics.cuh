/* The portable kernel language in CUDA's dialect of C++, which NVRTC and hiprtc both compile. This file has what C has
 * and they lack, and the parts of the language that need no help from other items.
 *
 * A back end's own text comes first. It defines GANTRY_INLINE_, the macros of <math.h> and <stddef.h>, and these, in
 * which `lanes` counts the items of the sub-group, all of which make the call, and all else has the device's scope:
 *
 *     gantry_join_lanes(lanes)                       a barrier of the sub-group
 *     gantry_shuffle(lanes, value, lane)
 *     gantry_shuffle_down(lanes, value, distance)    past the last lane, it gives anything
 *     gantry_shuffle_xor(value, distance)            in a whole sub-group
 *     gantry_load_acquire, gantry_store_release      of 32 or 64 bits, in global memory or scratch
 *     gantry_peek, gantry_add_release, gantry_raise  a relaxed load, and a releasing add and store, of a global word
 *     gantry_load_coherent, gantry_store_coherent    of global memory, past the unit's own cache
 *     gantry_acquire()                               acquires what was released before the writes that it has seen
 *     gantry_flush()                                 each item calls it before another releases the group's writes
 *     gantry_follow_predecessor()                    waits until the writes of the last launch are visible
 *     gantry_admit_successor(launch)                 lets the next launch start, if the plan says so
 *     gantry_announce(item)                          only where accesses are checked: the item is about to run
 *     gantry_trap() */

#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Bool bool
#define restrict __restrict__

#if !GANTRY_CHECKS_ACCESSES_
#define gantry_announce(item)
#endif

#define GANTRY_LANES_ GANTRY_SUB_GROUP_SIZE_

/* What an item remembers between calls. Its address never leaves the kernel, so it ends up in registers. */
struct gantry_item_state {
    char *grid;                     /* the launch's grid state; null unless it is cooperative */
    bool folded;                    /* a constant of the entry point */
    bool tree;                      /* the grid barrier's method */
    uint32_t group_half, grid_half; /* each reduction uses the other half of its buffer than the last did */
};

extern __shared__ __align__(128) unsigned char gantry_scratch_memory[];

GANTRY_FUNCTION void *gantry_scratch(gantry_group_item) {
    return gantry_scratch_memory + GANTRY_SCRATCH_OFFSET_;
}

GANTRY_FUNCTION uint64_t gantry_scratch_size(gantry_group_item item) {
    return item.gantry_scratch_bytes_;
}

/* An item's place in its group, and the group's size, counting dimension 0 fastest. */
GANTRY_INLINE_ uint32_t gantry_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

GANTRY_INLINE_ uint32_t gantry_items() {
    return blockDim.x * blockDim.y * blockDim.z;
}

GANTRY_INLINE_ uint32_t gantry_sub_groups(uint32_t items) {
    return (items + (GANTRY_LANES_ - 1)) / GANTRY_LANES_;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_size(gantry_group_item) {
    return GANTRY_LANES_;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_count(gantry_group_item) {
    return gantry_sub_groups(gantry_items());
}

GANTRY_FUNCTION uint32_t gantry_sub_group_id(gantry_group_item) {
    return gantry_rank() / GANTRY_LANES_;
}

GANTRY_FUNCTION uint32_t gantry_sub_group_lane(gantry_group_item) {
    return gantry_rank() % GANTRY_LANES_;
}
