/* One kernel's entry points. This text follows the user's, so every name in it begins with gantry_. */

/* Under `full`, every group kernel runs on fibers. */
#define GANTRY_CPU_WAITS_                                                                                     \
    (GANTRY_ENTRY_USES & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_BARRIER_ | GANTRY_USES_GRID_BARRIER_) || \
     (GANTRY_CHECKS_ACCESSES_ && !GANTRY_ENTRY_IS_RANGE))
#define GANTRY_CPU_HAS_LOOP_ (!GANTRY_CPU_WAITS_ && !GANTRY_ENTRY_IS_SPLIT)
#define GANTRY_CPU_LOCAL_BYTES_ \
    ((GANTRY_ENTRY_LOCAL_BYTES + GANTRY_CPU_SCRATCH_ALIGNMENT - 1) & -GANTRY_CPU_SCRATCH_ALIGNMENT)
#define GANTRY_CPU_MAY_SPIN_ (GANTRY_ENTRY_USES & GANTRY_USES_ATOMICS_)

/* Only with a promise that items are independent does GCC vectorise around a kernel's own loop. It takes the promise to
 * cover all of an item's accesses, so two kinds of kernel can't make it. Private memory becomes one object for all
 * items once the kernel is inlined. And what follows a store may be moved before it, even if both reach one address.
 * Those kernels are vectorised behind a run-time test for overlap, as all are by Clang, which leaves outer loops alone
 * whatever it is promised. */
#if defined(__clang__) || GANTRY_CPU_MAY_SPIN_ || \
    (GANTRY_ENTRY_USES & (GANTRY_USES_PRIVATE_MEMORY_ | GANTRY_USES_SEVERAL_STORES_))
#define GANTRY_CPU_INDEPENDENT_
#else
#define GANTRY_CPU_INDEPENDENT_ _Pragma("GCC ivdep")
#endif

#if GANTRY_ENTRY_IS_RANGE
#define GANTRY_CPU_EXTENT_ size
#define GANTRY_CPU_ROW_(verb) gantry_cpu_##verb##_range_row_(&gantry_grid, &gantry_row)
#define GANTRY_CPU_ITEM_(id, local_id) gantry_cpu_range_item_(&gantry_grid, &gantry_row, id)
#else
#define GANTRY_CPU_EXTENT_ group_count
#define GANTRY_CPU_ROW_(verb) gantry_cpu_##verb##_group_row_(&gantry_grid, &gantry_row)
#define GANTRY_CPU_ITEM_(id, local_id) \
    gantry_cpu_group_item_(&gantry_grid, &gantry_row, id, local_id, gantry_memory, GANTRY_CPU_LOCAL_BYTES_)
#endif

#if GANTRY_ENTRY_USES & GANTRY_USES_RANGE_REDUCTION_
/* A row is taken a piece at a time, in which each item has a column of its own. */
#define GANTRY_CPU_PIECE_(Id)                                                                                          \
    GANTRY_CPU_INDEPENDENT_                                                                                            \
    for (int32_t gantry_column = 0; gantry_column < gantry_width; gantry_column++) {                                   \
        gantry_here.column = (uint32_t)gantry_column;                                                                  \
        GANTRY_ENTRY_KERNEL(&gantry_here, GANTRY_CPU_ITEM_((uint64_t)(Id + gantry_column), 0) GANTRY_ENTRY_ARGUMENTS); \
    }

GANTRY_INLINE_ void GANTRY_ENTRY_NAME(rows)(gantry_cpu_grid gantry_grid, gantry_cpu_row gantry_row,
                                            void *gantry_whole GANTRY_ENTRY_PARAMETERS) {
    gantry_context gantry_here = {0};
    GANTRY_OPEN_SLOTS_
    for (; gantry_row.left; GANTRY_CPU_ROW_(leave)) {
        GANTRY_CPU_ROW_(bound);
        for (uint64_t gantry_id = gantry_row.begin, gantry_left; (gantry_left = gantry_row.end - gantry_id);) {
            const int32_t gantry_width = gantry_left < GANTRY_COLUMNS_ ? (int32_t)gantry_left : GANTRY_COLUMNS_;
            if (gantry_id <= INT32_MAX - GANTRY_COLUMNS_) {
                GANTRY_CPU_PIECE_((int32_t)(gantry_id & INT32_MAX))
            } else {
                GANTRY_CPU_PIECE_(gantry_id)
            }
            gantry_id += (uint64_t)gantry_width;
        }
    }
    GANTRY_ENTRY_NAME(reductions)(GANTRY_CLOSE_SLOT_)
}

static void GANTRY_ENTRY_NAME(run_settle)(const gantry_cpu_partial *gantry_partials_, uint64_t gantry_count) {
    gantry_cpu_blocks gantry_whole = {gantry_partials_, gantry_count, GANTRY_SLOTS_};
    GANTRY_ENTRY_NAME(reductions)(GANTRY_SETTLE_SLOT_)
}
#undef GANTRY_CPU_PIECE_

#elif GANTRY_CPU_HAS_LOOP_
/* The grid and the arguments come by value, so the compiler knows that the kernel's stores leave them alone. */
GANTRY_INLINE_ void GANTRY_ENTRY_NAME(rows)(gantry_cpu_grid gantry_grid, gantry_cpu_row gantry_row,
                                            void *gantry_memory GANTRY_ENTRY_PARAMETERS) {
    gantry_context gantry_here = {.local_memory = gantry_memory};
    for (; gantry_row.left; GANTRY_CPU_ROW_(leave)) {
        GANTRY_CPU_ROW_(bound);
        /* A kernel that narrows its id to 32 bits is vectorised only if the compiler sees that nothing is lost. */
        if (!GANTRY_CPU_MAY_SPIN_ && gantry_row.begin < gantry_row.end && gantry_row.end <= INT32_MAX) {
            const int32_t gantry_begin = (int32_t)(gantry_row.begin & INT32_MAX), gantry_end = (int32_t)gantry_row.end;
            GANTRY_CPU_INDEPENDENT_
            for (int32_t gantry_id = gantry_begin; gantry_id < gantry_end; gantry_id++)
                GANTRY_ENTRY_KERNEL(&gantry_here,
                                    GANTRY_CPU_ITEM_((uint64_t)gantry_id, (uint32_t)(gantry_id - gantry_begin))
                                        GANTRY_ENTRY_ARGUMENTS);
            continue;
        }
        GANTRY_CPU_INDEPENDENT_
        for (uint64_t gantry_id = gantry_row.begin; gantry_id != gantry_row.end; gantry_id++)
            GANTRY_ENTRY_KERNEL(&gantry_here, GANTRY_CPU_ITEM_(gantry_id, (uint32_t)(gantry_id - gantry_row.begin))
                                                  GANTRY_ENTRY_ARGUMENTS);
    }
}
#endif

#if GANTRY_CPU_HAS_LOOP_
GANTRY_CPU_UNCHECKED_ static void GANTRY_ENTRY_NAME(run_loop)(const gantry_cpu_grid *gantry_grid,
                                                              const char *gantry_arguments, void *gantry_memory,
                                                              uint64_t gantry_first, uint64_t gantry_count) {
    (void)gantry_arguments;
    gantry_cpu_row gantry_row = gantry_cpu_first_row_(gantry_grid->GANTRY_CPU_EXTENT_, gantry_first, gantry_count);
    GANTRY_ENTRY_NAME(rows)(*gantry_grid, gantry_row, gantry_memory GANTRY_ENTRY_UNPACK(gantry_arguments));
}
#endif

#if GANTRY_ENTRY_IS_SPLIT && GANTRY_ENTRY_IS_RANGE
/* A piece of the range stands in for a group. With nothing to keep for each item, it can be longer. */
static void GANTRY_ENTRY_NAME(run_loop)(const gantry_cpu_grid *gantry_grid, const char *gantry_arguments,
                                        void *gantry_memory, uint64_t gantry_first, uint64_t gantry_count) {
    GANTRY_ENTRY_NAME(frame) gantry_frame;
    gantry_cpu_grid gantry_piece = *gantry_grid;
    gantry_cpu_group_view gantry_group;
    gantry_group.grid = &gantry_piece;
    gantry_group.arguments = gantry_arguments;
    gantry_group.scratch = gantry_memory;
    for (gantry_cpu_row gantry_row = gantry_cpu_first_row_(gantry_piece.size, gantry_first, gantry_count);
         gantry_row.left;) {
        gantry_cpu_take_piece_(&gantry_piece, &gantry_row,
                               sizeof gantry_frame > 1 ? GANTRY_CPU_PIECE_ITEMS : 16 * GANTRY_CPU_PIECE_ITEMS,
                               gantry_group.id);
        GANTRY_ENTRY_NAME(split)(&gantry_group, &gantry_frame, 0);
    }
}
#elif GANTRY_ENTRY_IS_SPLIT
static gantry_cpu_outcome GANTRY_ENTRY_NAME(run_group)(gantry_cpu_group_view *gantry_group, void *gantry_frame) {
    void *gantry_open = gantry_frame;
    return GANTRY_ENTRY_NAME(split)(gantry_group, gantry_frame, gantry_open);
}
#elif !GANTRY_ENTRY_IS_RANGE && (GANTRY_CPU_WAITS_ || GANTRY_CPU_MAY_SPIN_)
GANTRY_CPU_UNCHECKED_ static void GANTRY_ENTRY_NAME(run_item)(gantry_cpu_group_view *gantry_group,
                                                              uint32_t gantry_index) {
    gantry_context gantry_here = {.local_memory = gantry_group->scratch};
    GANTRY_ENTRY_KERNEL(&gantry_here, gantry_cpu_fiber_item_(gantry_group, gantry_index, GANTRY_CPU_LOCAL_BYTES_)
                                          GANTRY_ENTRY_UNPACK(gantry_group->arguments));
    /* A return would be mispredicted, since the processor last saw the calls of other items. */
    gantry_cpu_library_.finish(gantry_group);
}
#endif

extern const gantry_cpu_entry GANTRY_ENTRY_NAME(entry);
__attribute__((visibility("default"))) const gantry_cpu_entry GANTRY_ENTRY_NAME(entry) = {
#if GANTRY_CPU_HAS_LOOP_ || GANTRY_ENTRY_IS_RANGE
    .run_loop = GANTRY_ENTRY_NAME(run_loop),
#endif
#if GANTRY_ENTRY_IS_SPLIT && !GANTRY_ENTRY_IS_RANGE
    .run_group = GANTRY_ENTRY_NAME(run_group),
    .frame_bytes = sizeof(GANTRY_ENTRY_NAME(frame)),
#elif !GANTRY_ENTRY_IS_RANGE && (GANTRY_CPU_WAITS_ || GANTRY_CPU_MAY_SPIN_)
    .run_item = GANTRY_ENTRY_NAME(run_item),
#endif
#if GANTRY_ENTRY_USES & GANTRY_USES_RANGE_REDUCTION_
    .settle = GANTRY_ENTRY_NAME(run_settle),
#endif
};

#undef GANTRY_CPU_WAITS_
#undef GANTRY_CPU_LOCAL_BYTES_
#undef GANTRY_CPU_MAY_SPIN_
#undef GANTRY_CPU_HAS_LOOP_
#undef GANTRY_CPU_INDEPENDENT_
#undef GANTRY_CPU_EXTENT_
#undef GANTRY_CPU_ROW_
#undef GANTRY_CPU_ITEM_
