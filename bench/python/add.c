#include <gantry/kernel.h>

/* In integers, so that the result tells exactly how many launches ran. */
GANTRY_KERNEL void add(gantry_item item, GANTRY_GLOBAL const int32_t *x, GANTRY_GLOBAL const int32_t *y,
                       GANTRY_GLOBAL int32_t *sums) {
    sums[item.id[0]] += x[item.id[0]] + y[item.id[0]];
}
