#include <gantry/kernel.h>

/* In integers, so that the result tells exactly how many launches ran. */
GANTRY_KERNEL void accumulate(gantry_item item, uint32_t a, GANTRY_GLOBAL const uint32_t *x,
                              GANTRY_GLOBAL uint32_t *y) {
    y[item.id[0]] += a * x[item.id[0]];
}

/* The same in whole groups, whose size must divide the range. */
GANTRY_KERNEL void accumulate_in_groups(gantry_group_item item, uint32_t a, GANTRY_GLOBAL const uint32_t *x,
                                        GANTRY_GLOBAL uint32_t *y) {
    y[item.id[0]] += a * x[item.id[0]];
}
