/* A GPU compiles each portable kernel behind several entry points, and the plan names one. */
#ifndef GANTRY_MODEL_ENTRY_H
#define GANTRY_MODEL_ENTRY_H

#include <gantry.h>

#include <stdbool.h>

typedef enum gantry_entry {
    GANTRY_ENTRY_DIRECT, /* the hardware's grid is the launch's; a range kernel's ids are 32-bit */
    GANTRY_ENTRY_FOLDED, /* groups are laid along dimension 0, in one pass or more; ids are 64-bit */
    GANTRY_ENTRY_LINE,   /* DIRECT with several items in a thread, for a range of one dimension */
    GANTRY_ENTRY_ROWS,   /* the same along dimension 1, for any other */
    GANTRY_ENTRY_COUNT
} gantry_entry;

/* A native kernel's folded entry point is a rewritten variant, with a hidden argument of this size. Its indices stay
 * within an int, as the kernel's own code expects. */
enum { GANTRY_VARIANT_GRID_BYTES = 56, GANTRY_VARIANT_MAX_INDEX = INT32_MAX };

/* Each kind of kernel is built with the first so many. */
static inline gantry_entry gantry_entry_count(gantry_kernel_kind kind) {
    return kind == GANTRY_KERNEL_RANGE   ? GANTRY_ENTRY_COUNT
           : kind == GANTRY_KERNEL_GROUP ? GANTRY_ENTRY_LINE
                                         : GANTRY_ENTRY_FOLDED;
}

/* As in the symbol gantry_<name>_<kernel>, which is at most this much longer than the kernel's name. */
enum { GANTRY_ENTRY_PREFIX_BYTES = sizeof "gantry_direct_" - 1 };
static inline const char *gantry_entry_name(gantry_entry entry) {
    static const char *const names[GANTRY_ENTRY_COUNT] = {"direct", "folded", "line", "rows"};
    return names[entry];
}

/* Residency is the lowest over these. Resident groups are too few to fold, but a range kernel's ids can be too wide. */
static inline bool gantry_entry_can_be_cooperative(gantry_kernel_kind kind, gantry_entry entry) {
    return entry == GANTRY_ENTRY_DIRECT || (kind == GANTRY_KERNEL_RANGE && entry == GANTRY_ENTRY_FOLDED);
}

#endif
