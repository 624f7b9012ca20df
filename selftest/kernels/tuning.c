/* Kernels for the tuner. */
#include <gantry/kernel.h>

#ifndef STEPS
#define STEPS 2000
#endif
#ifndef ANSWER
#define ANSWER 42
#endif
#if STEPS < 1
#error STEPS must be positive
#endif

/* An item that runs twice, or not at all, or with another's id, leaves another value. `cells` ends with a spare. */
GANTRY_KERNEL void mark(gantry_item item, uint64_t x, uint64_t y, uint64_t z, GANTRY_GLOBAL uint32_t *cells) {
    x = item.id[0] - x, y = item.id[1] - y, z = item.id[2] - z;
    bool inside = x < item.size[0] && y < item.size[1] && z < item.size[2];
    uint64_t cell = inside ? x + item.size[0] * (y + item.size[1] * z) : item.size[0] * item.size[1] * item.size[2];
    cells[cell] += (uint32_t)cell + 1;
}

/* Counts, in `overruns`, the items that find the cursor where an earlier launch left it. */
GANTRY_KERNEL void advance(gantry_item item, GANTRY_GLOBAL uint32_t *cursor, uint64_t overruns) {
    if (gantry_atomic_add_u32(cursor, 1) >= item.size[0]) gantry_atomic_add_u32((GANTRY_GLOBAL uint32_t *)overruns, 1);
}

GANTRY_KERNEL void write_group_size(gantry_group_item item, GANTRY_GLOBAL uint32_t *sizes) {
    sizes[item.id[0]] = item.id[0] == 77 ? item.group_size[0] : 0;
}

/* The tuner can't see `counter`, so it doesn't restore it. */
GANTRY_KERNEL void count_launches(gantry_item item, uint64_t counter, GANTRY_GLOBAL uint32_t *count) {
    count[3] = ++*(GANTRY_GLOBAL uint32_t *)counter;
}

/* STEPS decides the time, and ANSWER the result. */
GANTRY_KERNEL void ponder(gantry_item item, GANTRY_GLOBAL uint32_t *answers) {
    uint32_t state = answers[item.id[0]] | 1;
    for (uint32_t i = 0; i < STEPS; i++) state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    answers[item.id[0]] = state ? ANSWER : 0;
}
