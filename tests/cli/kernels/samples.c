#include <gantry/kernel.h>

GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    y[item.id[0]] += a * x[item.id[0]];
}

GANTRY_KERNEL void copy(gantry_item item, GANTRY_GLOBAL const uint8_t *from, GANTRY_GLOBAL uint8_t *to) {
    to[item.id[0]] = from[item.id[0]];
}

GANTRY_KERNEL void leave(gantry_item item, GANTRY_GLOBAL uint8_t *data) {
    (void)item, (void)data;
}

GANTRY_KERNEL void ids(gantry_item item, uint64_t first, GANTRY_GLOBAL uint64_t *out) {
    out[item.id[1] * item.size[0] + item.id[0] - first] = 100 * item.id[1] + item.id[0];
}

GANTRY_KERNEL void integers(gantry_item item, int8_t a, int16_t b, int32_t c, int64_t d, uint8_t e, uint16_t f,
                            uint32_t g, uint64_t h, GANTRY_GLOBAL uint64_t *out) {
    const uint64_t values[] = {(uint64_t)a, (uint64_t)b, (uint64_t)c, (uint64_t)d, e, f, g, h};
    out[item.id[0]] = values[item.id[0]];
}

GANTRY_KERNEL void floats(gantry_item item, float a, double b, GANTRY_GLOBAL double *out) {
    out[item.id[0]] = item.id[0] ? b : (double)a;
}

GANTRY_KERNEL void reverse(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    GANTRY_LOCAL uint32_t *tile = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    tile[item.local_id[0]] = data[item.id[0]];
    gantry_group_barrier(item);
    data[item.id[0]] = tile[item.group_size[0] - 1 - item.local_id[0]];
}

/* counts[1] gets the number of groups that had arrived when the barrier opened. */
GANTRY_KERNEL void roll_call(gantry_group_item item, GANTRY_GLOBAL uint32_t *counts) {
    if (item.local_id[0] == 0) gantry_atomic_add_u32(counts, 1);
    gantry_grid_barrier(item);
    if (item.id[0] == 0) counts[1] = counts[0];
}
