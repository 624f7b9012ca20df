/* One kernel's entry points; language/unit.h describes the macros.
 *
 * A launch may start before the last one has ended, so it waits until that one's writes are visible. What is done
 * before the wait costs nothing, so it comes last; but outside any loop, or the compiler could lift the kernel's loads
 * over it. Every launch has an item that gets that far. */

/* Given a bound alone, the assembler spills registers to fit several groups on a unit. A kernel with a grid barrier is
 * launched in however many fit, and is better off with its registers. */
#if GANTRY_ENTRY_MAX_ITEMS == 0 || GANTRY_ENTRY_MAX_ITEMS > 1024
#define GANTRY_BOUNDS_
#elif GANTRY_ENTRY_USES & GANTRY_USES_GRID_BARRIER_
#define GANTRY_BOUNDS_ __launch_bounds__(GANTRY_ENTRY_MAX_ITEMS, 1)
#else
#define GANTRY_BOUNDS_ __launch_bounds__(GANTRY_ENTRY_MAX_ITEMS)
#endif

#define GANTRY_ENTRY_(kind, run)                                            \
    extern "C" __global__ void GANTRY_BOUNDS_ GANTRY_ENTRY_NAME(kind)(      \
        const gantry_launch_header gantry_launch GANTRY_ENTRY_PARAMETERS) { \
        gantry_context gantry_here = {};                                    \
        gantry_assume_group_size(GANTRY_ENTRY_GROUP_SIZE);                  \
        gantry_admit_successor(gantry_launch);                              \
        run                                                                 \
    }
#define GANTRY_RANGE_(kind, dimension, folded)                                                  \
    gantry_walk gantry_own;                                                                     \
    if (!gantry_walk_##kind(gantry_launch, &gantry_own)) return;                                \
    gantry_follow_predecessor();                                                                \
    _Pragma("unroll 1") do GANTRY_RUN_(gantry_walk_item(gantry_own, dimension, folded)) while ( \
        (gantry_own.index += gantry_own.stride) < gantry_own.end);
#define GANTRY_GROUP_(folded)                                                                      \
    gantry_item_state gantry_own = {(char *)gantry_launch.grid_state};                             \
    gantry_group_item gantry_each = gantry_make_group_item(gantry_launch, folded, 0, &gantry_own); \
    gantry_follow_predecessor();                                                                   \
    gantry_announce(gantry_each.group_id);                                                         \
    GANTRY_ENTRY_KERNEL(&gantry_here, gantry_each GANTRY_ENTRY_ARGUMENTS);
#define GANTRY_RUN_(item)                                                      \
    {                                                                          \
        gantry_item gantry_each = item;                                        \
        gantry_announce(gantry_each.id);                                       \
        GANTRY_ENTRY_KERNEL(&gantry_here, gantry_each GANTRY_ENTRY_ARGUMENTS); \
    }
#define GANTRY_REDUCING_(kind)                                           \
    gantry_item_state gantry_state = {(char *)gantry_launch.grid_state}; \
    gantry_follow_predecessor();                                         \
    GANTRY_REDUCE_(kind, GANTRY_RUN_, &gantry_state)

#if GANTRY_ENTRY_USES & GANTRY_USES_RANGE_REDUCTION_
GANTRY_ENTRY_(direct, GANTRY_REDUCING_(direct))
GANTRY_ENTRY_(folded, GANTRY_REDUCING_(folded))
GANTRY_ENTRY_(line, GANTRY_REDUCING_(line))
GANTRY_ENTRY_(rows, GANTRY_REDUCING_(rows))
#elif GANTRY_ENTRY_IS_RANGE
GANTRY_ENTRY_(direct, GANTRY_RANGE_(direct, 0, false))
GANTRY_ENTRY_(folded, GANTRY_RANGE_(folded, 0, true))
GANTRY_ENTRY_(line, GANTRY_RANGE_(line, 0, false))
GANTRY_ENTRY_(rows, GANTRY_RANGE_(rows, 1, false))
#else
GANTRY_ENTRY_(direct, GANTRY_GROUP_(false))
GANTRY_ENTRY_(folded, GANTRY_GROUP_(true))
#endif

#undef GANTRY_BOUNDS_
