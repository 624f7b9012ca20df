/* Kernels that finish rightly only if all their groups are resident together. */
#include <gantry/kernel.h>

/* In each round every item writes a slot, and after the barrier reads that of an item in a distant group. */
GANTRY_FUNCTION bool exchange_rounds(gantry_group_item item, GANTRY_GLOBAL uint32_t *slots) {
    uint32_t items = (uint32_t)(item.size[0] * item.size[1] * item.size[2]);
    uint32_t own = (uint32_t)(item.id[0] + item.size[0] * (item.id[1] + item.size[1] * item.id[2]));
    bool right = true;
    for (uint32_t turn = 1; turn <= 3; turn++) {
        slots[own] = own * 4 + turn;
        gantry_grid_barrier(item);
        uint32_t other = (own + turn * (items / 4) + 1) % items;
        right = slots[other] == other * 4 + turn && right;
        gantry_grid_barrier(item);
    }
    return right;
}

GANTRY_KERNEL void exchange(gantry_group_item item, GANTRY_GLOBAL uint32_t *slots,
                            GANTRY_GLOBAL uint32_t *right_items) {
    if (exchange_rounds(item, slots)) gantry_atomic_add_u32(right_items, 1);
}

/* Both ends of each group's scratch must outlast the barriers too. */
GANTRY_KERNEL void exchange_with_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *slots,
                                         GANTRY_GLOBAL uint32_t *right_items) {
    GANTRY_LOCAL uint32_t *words = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    uint32_t last = (uint32_t)gantry_scratch_size(item) / 4 - 1, mark = (uint32_t)item.group_id[0];
    if (item.local_id[0] == 0) words[0] = words[last] = mark;
    bool right = exchange_rounds(item, slots);
    if (right && words[0] == mark && words[last] == mark) gantry_atomic_add_u32(right_items, 1);
}

/* counters[0] counts groups over all launches, and counters[1] those that passed a barrier too early. The last barrier
 * is the kernel's last act, so the next launch may start on the heels of it. */
GANTRY_KERNEL void end_on_barrier(gantry_group_item item, uint32_t expected, GANTRY_GLOBAL uint32_t *counters) {
    if (item.local_id[0] == 0) gantry_atomic_add_u32(&counters[0], 1);
    gantry_grid_barrier(item);
    if (item.local_id[0] == 0 && gantry_atomic_load_u32(&counters[0]) != expected)
        gantry_atomic_add_u32(&counters[1], 1);
    gantry_grid_barrier(item);
}
