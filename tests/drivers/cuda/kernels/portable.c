/* The test driver runs none of these; only what they take and use matters. */
#include <gantry/kernel.h>

GANTRY_KERNEL void store(gantry_item item, uint32_t value, GANTRY_GLOBAL uint32_t *data) {
    data[item.id[0]] = value;
}

GANTRY_KERNEL void count_groups(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    if (item.local_id[0] == 0) gantry_atomic_add_u32(data, 1);
}

GANTRY_KERNEL void use_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    *data = *(GANTRY_LOCAL uint32_t *)gantry_scratch(item);
}

GANTRY_KERNEL void meet(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    gantry_grid_barrier(item);
    *data = 1;
}
