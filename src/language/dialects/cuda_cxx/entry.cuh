/* One kernel's entry points; language/unit.h describes the macros. */

/* Given a bound alone, the assembler spills registers to fit several groups on a unit. A kernel with a grid barrier is
 * launched in however many fit, and is better off with its registers. */
#if GANTRY_ENTRY_MAX_ITEMS == 0 || GANTRY_ENTRY_MAX_ITEMS > 1024
#define GANTRY_BOUNDS_
#elif GANTRY_ENTRY_USES & GANTRY_USES_GRID_BARRIER_
#define GANTRY_BOUNDS_ __launch_bounds__(GANTRY_ENTRY_MAX_ITEMS, 1)
#else
#define GANTRY_BOUNDS_ __launch_bounds__(GANTRY_ENTRY_MAX_ITEMS)
#endif

#define GANTRY_ENTRY_(kind, Item, each)                                     \
    extern "C" __global__ void GANTRY_BOUNDS_ GANTRY_ENTRY_NAME(kind)(      \
        const gantry_launch_header gantry_launch GANTRY_ENTRY_PARAMETERS) { \
        gantry_assume_group_size(GANTRY_ENTRY_GROUP_SIZE);                  \
        gantry_admit_successor(gantry_launch);                              \
        each(gantry_launch, [&](const Item &gantry_each) {                  \
            gantry_announce(gantry_each);                                   \
            GANTRY_ENTRY_KERNEL(gantry_each GANTRY_ENTRY_ARGUMENTS);        \
        });                                                                 \
    }

#if GANTRY_ENTRY_IS_RANGE
GANTRY_ENTRY_(direct, gantry_item, gantry_range_direct)
GANTRY_ENTRY_(folded, gantry_item, gantry_range_folded)
GANTRY_ENTRY_(line, gantry_item, gantry_range_line)
GANTRY_ENTRY_(rows, gantry_item, gantry_range_rows)
#else
GANTRY_ENTRY_(direct, gantry_group_item, gantry_group_direct)
GANTRY_ENTRY_(folded, gantry_group_item, gantry_group_folded)
#endif

#undef GANTRY_ENTRY_
#undef GANTRY_BOUNDS_
