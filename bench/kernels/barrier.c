#include <gantry/kernel.h>

/* Across each barrier whose number has none of the bits of `mask`, every group takes a value from the next one. */
GANTRY_KERNEL void relay(gantry_group_item item, uint32_t barriers, uint32_t mask, GANTRY_GLOBAL uint32_t *slots,
                         GANTRY_GLOBAL uint32_t *out) {
    uint32_t group = (uint32_t)item.group_id[0], groups = (uint32_t)item.group_count[0];
    uint32_t next = (group + 1) % groups, side = 0, value = group;
    bool carries = item.local_id[0] == item.group_size[0] - 1;
    for (uint32_t i = 0; i < barriers; i++) {
        bool passes = carries && (i & mask) == 0;
        if (passes) slots[side + group] = value;
        gantry_grid_barrier(item);
        if (passes) {
            value = 3 * slots[side + next] + 1;
            side = groups - side;
        }
    }
    if (carries) out[group] = value;
}

GANTRY_KERNEL void sums(gantry_group_item item, uint32_t count, GANTRY_GLOBAL double *out) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += gantry_grid_reduce_add_f64(item, (double)(item.id[0] + i));
    if (item.local_id[0] == 0) out[item.group_id[0]] = total;
}
