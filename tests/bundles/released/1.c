/* The source of 1.gantry, which is for cpu,sm_90,gfx942,spirv. It leans on all that code and library agree on. */
#include <gantry/kernel.h>

typedef struct line {
    uint8_t slope;
    double base;
} line;

GANTRY_KERNEL void draw(gantry_item item, line given, GANTRY_GLOBAL uint32_t *out) {
    out[item.id[0]] = (uint32_t)given.base + given.slope * (uint32_t)item.id[0];
}

GANTRY_KERNEL void total(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    GANTRY_LOCAL uint32_t *tile = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    tile[item.local_id[0]] = data[item.id[0]];
    gantry_group_barrier(item);
    data[item.id[0]] = gantry_grid_reduce_add_u32(item, tile[item.group_size[0] - 1 - item.local_id[0]]);
}
