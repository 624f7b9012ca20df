#include <gantry/kernel.h>

/* A helper needs no mark. */
static float twice(float x) {
    return 2 * x;
}

GANTRY_KERNEL void scale(gantry_item item, char tag, double by, GANTRY_GLOBAL float *data) {
    data[item.id[0]] *= twice((float)by + (float)tag);
}

GANTRY_KERNEL void meet(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    data[item.id[0]] = gantry_group_reduce_add_u32(item, data[item.id[0]]);
    gantry_grid_barrier(item);
}

GANTRY_KERNEL void total(gantry_item item, GANTRY_GLOBAL float *data) {
    gantry_reduce_add(item, data, 1);
}
