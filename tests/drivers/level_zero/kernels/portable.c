#include <gantry/kernel.h>

GANTRY_KERNEL void scale(gantry_item item, float factor, GANTRY_GLOBAL float *data) {
    data[item.id[0]] *= factor;
}

GANTRY_KERNEL void meet(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    GANTRY_LOCAL uint32_t *tile = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    tile[item.local_id[0]] = data[item.id[0]];
    gantry_grid_barrier(item);
    data[item.id[0]] = tile[0];
}
