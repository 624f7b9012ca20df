#include <gantry/kernel.h>

#ifndef FACTOR
#define FACTOR 1
#endif

GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    y[item.id[0]] += FACTOR * a * x[item.id[0]];
}

/* Marks each item's place in an array of 8 x 8. */
GANTRY_KERNEL void mark(gantry_item item, GANTRY_GLOBAL int32_t *grid) {
    grid[item.id[1] * 8 + item.id[0]] += 1;
}

GANTRY_KERNEL void shape(gantry_group_item item, GANTRY_GLOBAL uint64_t *out) {
    if (item.id[0] || item.id[1] || item.id[2]) return;
    for (int i = 0; i < 3; i++) {
        out[i] = item.group_count[i];
        out[3 + i] = item.group_size[i];
    }
}

GANTRY_KERNEL void reverse(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    GANTRY_LOCAL uint32_t *tile = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    if (!data) return;
    tile[item.local_id[0]] = data[item.id[0]];
    gantry_group_barrier(item);
    data[item.id[0]] = tile[item.group_size[0] - 1 - item.local_id[0]];
}

/* Past the barrier, every item has been counted in counts[0]. Those that see so are counted in counts[1]. */
GANTRY_KERNEL void census(gantry_group_item item, GANTRY_GLOBAL uint32_t *counts) {
    gantry_atomic_add_u32(&counts[0], 1);
    gantry_grid_barrier(item);
    if (counts[0] == item.size[0]) gantry_atomic_add_u32(&counts[1], 1);
}

GANTRY_KERNEL void diverge(gantry_group_item item) {
    if (item.local_id[0])
        gantry_group_barrier(item);
    else
        gantry_grid_barrier(item);
}

/* Says in flags[1] that it has begun, and copies only once the host has set flags[0]. */
GANTRY_KERNEL void gated_copy(gantry_item item, GANTRY_GLOBAL uint32_t *flags, GANTRY_GLOBAL const float *from,
                              GANTRY_GLOBAL float *to) {
    gantry_atomic_add_u32(&flags[1], 1);
    while (!gantry_atomic_add_u32(&flags[0], 0)) continue;
    to[item.id[0]] = from[item.id[0]];
}

/* Copies late, so that work which isn't ordered after it comes first. */
GANTRY_KERNEL void slow_copy(gantry_item item, uint32_t steps, GANTRY_GLOBAL const float *from,
                             GANTRY_GLOBAL float *to) {
    uint32_t state = 1;
    for (uint32_t i = 0; i < steps; i++) state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    to[item.id[0]] = from[item.id[0] * (state != 0)];
}
