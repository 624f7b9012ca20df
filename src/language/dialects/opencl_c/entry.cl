/* One kernel's entry points; language/unit.h describes the macros. */

GANTRY_ENTRY_EACH(GANTRY_DECLARE_NOTHING_, GANTRY_DECLARE_CARRIER_)

/* The planner refuses a size that is too large for the device, where a compiler would refuse the whole program. */
#if GANTRY_FIRST_(GANTRY_ENTRY_GROUP_SIZE) && GANTRY_ENTRY_MAX_ITEMS <= GANTRY_DEVICE_GROUP_ITEMS_
#define GANTRY_BOUNDS_ __attribute__((reqd_work_group_size(GANTRY_ENTRY_GROUP_SIZE)))
#else
#define GANTRY_BOUNDS_
#endif

/* Likewise for too many bytes of arguments. */
#if GANTRY_DEVICE_ARGUMENT_BYTES_ && GANTRY_ENTRY_ARGUMENT_BYTES > GANTRY_DEVICE_ARGUMENT_BYTES_
#define GANTRY_TAKE_
#define GANTRY_RUN_(item) (void)(item), (void)gantry_here
#else
#define GANTRY_TAKE_ GANTRY_ENTRY_EACH(GANTRY_TAKE_POINTER_, GANTRY_TAKE_VALUE_)
#define GANTRY_RUN_(item) GANTRY_ENTRY_KERNEL(&gantry_here, item GANTRY_ENTRY_EACH(GANTRY_PASS_POINTER_, GANTRY_PASS_VALUE_))
#endif

#if GANTRY_ENTRY_USES & GANTRY_USES_STORAGE_
#define GANTRY_TAKE_STORAGE_ , __global char *gantry_storage
#else
#define GANTRY_TAKE_STORAGE_
#define gantry_storage 0
#endif

#if GANTRY_ENTRY_USES & (GANTRY_USES_GRID_BARRIER_ | GANTRY_USES_ORDERED_SUM_)
#define GANTRY_TAKE_STATE_ , __global uint64_t *gantry_grid_state
#else
#define GANTRY_TAKE_STATE_
#define gantry_grid_state 0
#endif

#if !(GANTRY_ENTRY_USES & (GANTRY_USES_GROUP_REDUCTION_ | GANTRY_USES_RANGE_REDUCTION_))
#define GANTRY_MEMORY_ *gantry_memory = 0
#elif GANTRY_SUB_GROUP_SIZE_ == 1
#define GANTRY_MEMORY_ gantry_memory[GANTRY_REDUCTION_BATCH + GANTRY_MAX_SUB_GROUPS_]
#elif GANTRY_ENTRY_USES & GANTRY_USES_GRID_REDUCTION_
#define GANTRY_MEMORY_ gantry_memory[2 * (1 + GANTRY_REDUCTION_BATCH) * GANTRY_MAX_SUB_GROUPS_]
#else
#define GANTRY_MEMORY_ gantry_memory[2 * GANTRY_MAX_SUB_GROUPS_]
#endif

#if GANTRY_ENTRY_USES & GANTRY_USES_RANGE_REDUCTION_

#define GANTRY_ENTRY_(kind)                                                                             \
    __kernel GANTRY_BOUNDS_ GANTRY_SUB_GROUPS_ void GANTRY_ENTRY_NAME(kind)(                            \
        gantry_launch_header gantry_launch GANTRY_TAKE_STORAGE_ GANTRY_TAKE_STATE_ GANTRY_TAKE_) {      \
        __local uint64_t GANTRY_MEMORY_;                                                                \
        gantry_context gantry_here = {.storage = gantry_storage};                                       \
        gantry_item_state gantry_state = {(__global char *)gantry_grid_state, .memory = gantry_memory}; \
        GANTRY_REDUCE_(kind, GANTRY_RUN_, &gantry_state)                                                \
    }
GANTRY_ENTRY_(direct)
GANTRY_ENTRY_(folded)
GANTRY_ENTRY_(line)
GANTRY_ENTRY_(rows)

#elif GANTRY_ENTRY_IS_RANGE

#define GANTRY_ENTRY_(kind, dimension, folded)                                      \
    __kernel GANTRY_BOUNDS_ void GANTRY_ENTRY_NAME(kind)(                           \
        gantry_launch_header gantry_launch GANTRY_TAKE_STORAGE_ GANTRY_TAKE_) {     \
        gantry_context gantry_here = {.storage = gantry_storage};                   \
        gantry_walk gantry_own;                                                     \
        if (!gantry_walk_##kind(gantry_launch, &gantry_own)) return;                \
        do GANTRY_RUN_(gantry_walk_item(gantry_own, dimension, folded));            \
        while ((gantry_own.index += gantry_own.stride) < gantry_own.end);           \
    }
/* PoCL 7 crashes on a loop with several entries, unless it is in a branch that items may take or not. */
#if GANTRY_ON_CPU_ && !(GANTRY_ENTRY_USES & GANTRY_USES_JUMPS_)
/* The driver makes a loop of a group's items. It is vectorised only if no item is masked, and if ids can't wrap. */
__kernel GANTRY_BOUNDS_ void GANTRY_ENTRY_NAME(direct)(
    gantry_launch_header gantry_launch GANTRY_TAKE_STORAGE_ GANTRY_TAKE_) {
    gantry_context gantry_here = {.storage = gantry_storage};
    gantry_item gantry_own = gantry_wide_item(gantry_launch, get_global_id(0), get_global_id(1), get_global_id(2));
    if (GANTRY_GROUP_FITS_(0) & GANTRY_GROUP_FITS_(1) & GANTRY_GROUP_FITS_(2))
        GANTRY_RUN_(gantry_own);
    else if (GANTRY_ITEM_FITS_(0) & GANTRY_ITEM_FITS_(1) & GANTRY_ITEM_FITS_(2))
        GANTRY_RUN_(gantry_own);
}
#else
GANTRY_ENTRY_(direct, 0, false)
#endif
GANTRY_ENTRY_(folded, 0, true)
GANTRY_ENTRY_(line, 0, false)
GANTRY_ENTRY_(rows, 1, false)

#else

#if GANTRY_ENTRY_USES & GANTRY_USES_SCRATCH_
#define GANTRY_TAKE_SCRATCH_ , __local gantry_aligned *gantry_scratch_memory
#else
#define GANTRY_TAKE_SCRATCH_
#define gantry_scratch_memory 0
#endif

#if GANTRY_ENTRY_LOCAL_BYTES
#define GANTRY_VARIABLES_ gantry_variables[GANTRY_ENTRY_LOCAL_BYTES] __attribute__((aligned(128)))
#else
#define GANTRY_VARIABLES_ *gantry_variables = 0
#endif

/* To PoCL's optimiser a local variable is a static one of the kernel's. If it sees all uses, and a store comes before
 * every load, it gives each item a copy. This zero is known only once the group's size is. */
#if GANTRY_PTX_ || GANTRY_INTEL_ || !GANTRY_ENTRY_LOCAL_BYTES
#define GANTRY_UNSEEN_ZERO_ 0
#else
#define GANTRY_UNSEEN_ZERO_ (get_local_size(0) >> 31 << 7)
#endif

#define GANTRY_ENTRY_(kind, folded)                                                                          \
    __kernel GANTRY_BOUNDS_ GANTRY_SUB_GROUPS_ void GANTRY_ENTRY_NAME(kind)(                                 \
        gantry_launch_header gantry_launch GANTRY_TAKE_STORAGE_ GANTRY_TAKE_SCRATCH_ GANTRY_TAKE_STATE_      \
            GANTRY_TAKE_) {                                                                                  \
        __local uint64_t GANTRY_MEMORY_;                                                                     \
        __local char GANTRY_VARIABLES_;                                                                      \
        gantry_context gantry_here = {.local_memory = gantry_variables + GANTRY_UNSEEN_ZERO_, .storage = gantry_storage};          \
        gantry_item_state gantry_own = {(__global char *)gantry_grid_state, .memory = gantry_memory};        \
        GANTRY_RUN_(gantry_make_group_item(gantry_launch, folded, gantry_scratch_memory, &gantry_own));      \
    }
GANTRY_ENTRY_(direct, false)
GANTRY_ENTRY_(folded, true)

#undef GANTRY_TAKE_SCRATCH_
#undef GANTRY_VARIABLES_
#undef GANTRY_UNSEEN_ZERO_
#undef gantry_scratch_memory

#endif

#undef GANTRY_ENTRY_
#undef GANTRY_TAKE_STORAGE_
#undef gantry_storage
#undef GANTRY_TAKE_STATE_
#undef GANTRY_MEMORY_
#undef gantry_grid_state
#undef GANTRY_RUN_
#undef GANTRY_TAKE_
#undef GANTRY_BOUNDS_
