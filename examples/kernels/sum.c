#include <gantry/kernel.h>

/* Each group adds up its values in scratch, which holds one sum for each item, and adds the result to `total`. */
GANTRY_KERNEL void sum(gantry_group_item item, GANTRY_GLOBAL const uint32_t *values, GANTRY_GLOBAL uint64_t *total) {
    GANTRY_LOCAL uint64_t *sums = (GANTRY_LOCAL uint64_t *)gantry_scratch(item);
    uint32_t self = item.local_id[0];
    sums[self] = values[item.id[0]];

    /* Each step folds the upper half onto the lower. Rounding up lets the group have any size. */
    for (uint32_t count = item.group_size[0]; count > 1;) {
        uint32_t kept = (count + 1) / 2;
        gantry_group_barrier(item);
        if (self + kept < count) sums[self] += sums[self + kept];
        count = kept;
    }
    if (self == 0) gantry_atomic_add_u64(total, sums[0]);
}
