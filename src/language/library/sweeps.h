/* The items of a GPU's thread in a range kernel that has reductions. Its launch has few groups, and is never folded:
 * in each dimension, a thread takes every item that lies a whole number of the grid's widths from its own place. */

#define GANTRY_THREADS_(d) (GANTRY_GROUP_COUNT_(d) * GANTRY_GROUP_SIZE_(d))

/* clang-format off */
#if defined(GANTRY_ON_CPU_) && GANTRY_ON_CPU_
/* A CPU runs a group's threads one after another, so there each takes neighbours, and a row at a time. */
#define GANTRY_STEP_(d, Index) \
    for (Index gantry_share = ((Index)gantry_launch.size[d] - 1) / GANTRY_THREADS_(d) + 1, \
               gantry_at##d = GANTRY_THREAD_(d) * gantry_share, \
               gantry_end = min(gantry_at##d + gantry_share, (Index)gantry_launch.size[d]); \
         gantry_at##d < gantry_end; gantry_at##d++)
#define GANTRY_HURRY_(d) GANTRY_STEP_(d, uint32_t)
#define GANTRY_PLANE_ GANTRY_STEP_(1, uint32_t) GANTRY_HURRY_(0)
#else
#define GANTRY_STEP_(d, Index) \
    _Pragma("unroll 1") for (Index gantry_at##d = GANTRY_THREAD_(d); gantry_at##d < (Index)gantry_launch.size[d]; \
                             gantry_at##d += GANTRY_THREADS_(d))
/* A compiler unrolls a short loop, and so overlaps its loads, only if it is counted. */
#define GANTRY_HURRY_(d) \
    for (uint32_t gantry_at##d = GANTRY_THREAD_(d), \
                  gantry_left = ((uint32_t)gantry_launch.size[d] + GANTRY_THREADS_(d) - 1 - gantry_at##d) / GANTRY_THREADS_(d); \
         gantry_left; gantry_left--, gantry_at##d += GANTRY_THREADS_(d))
#define GANTRY_PLANE_ GANTRY_STEP_(0, uint32_t) GANTRY_HURRY_(1)
#endif
/* clang-format on */

GANTRY_INLINE_ gantry_item gantry_wide_item(gantry_launch_header launch, uint64_t x, uint64_t y, uint64_t z) {
    gantry_item item = {{launch.offset[0] + x, launch.offset[1] + y, launch.offset[2] + z},
                        {launch.size[0], launch.size[1], launch.size[2]}};
    return item;
}

GANTRY_INLINE_ gantry_item gantry_line_item(gantry_launch_header launch, uint32_t x) {
    gantry_item item = {{(uint32_t)launch.offset[0] + x, 0, 0}, {(uint32_t)launch.size[0], 1, 1}};
    return item;
}

/* For each kind of entry point. RUN makes a statement of an item. */
#define GANTRY_SWEEP_direct(RUN) \
    gantry_walk gantry_own;      \
    if (gantry_walk_direct(gantry_launch, &gantry_own)) RUN(gantry_own.first)
#define GANTRY_SWEEP_line(RUN) GANTRY_HURRY_(0) RUN(gantry_line_item(gantry_launch, gantry_at0))
#define GANTRY_SWEEP_rows(RUN) \
    GANTRY_STEP_(2, uint32_t) GANTRY_PLANE_ RUN(gantry_narrow_item(gantry_launch, gantry_at0, gantry_at1, gantry_at2))
#define GANTRY_SWEEP_folded(RUN) \
    GANTRY_STEP_(2, uint64_t)    \
    GANTRY_STEP_(1, uint64_t)    \
    GANTRY_STEP_(0, uint64_t) RUN(gantry_wide_item(gantry_launch, gantry_at0, gantry_at1, gantry_at2))

/* The whole of an entry point's work, given a gantry_item_state. */
#define GANTRY_REDUCE_(kind, RUN, state)                                                     \
    GANTRY_OPEN_SLOTS_                                                                       \
    GANTRY_SWEEP_##kind(RUN);                                                                \
    gantry_group_item gantry_whole = gantry_make_group_item(gantry_launch, false, 0, state); \
    GANTRY_ENTRY_NAME(reductions)(GANTRY_CLOSE_SLOT_) GANTRY_ENTRY_NAME(reductions)(GANTRY_SETTLE_SLOT_)
