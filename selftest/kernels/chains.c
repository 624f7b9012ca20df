/* Steps of a chain in which each launch depends on all of the last. */
#include <gantry/kernel.h>

/* Counts the launches that a value has passed through, moving it half-way round each time. The first items are slow. */
GANTRY_KERNEL void rotate(gantry_item item, GANTRY_GLOBAL const uint32_t *from, GANTRY_GLOBAL uint32_t *to,
                          uint32_t delay) {
    uint32_t first = from[0], value = from[(item.id[0] + item.size[0] / 2) % item.size[0]], state = 1;
    for (uint32_t i = 0; item.id[0] < 32 && i < delay; i++) state ^= state << 13, state ^= state >> 17;
    to[item.id[0]] = state && value == first ? value + 1 : 0;
}

/* The same, mirrored and without the delay, through reads that a compiler may make early. */
GANTRY_KERNEL void rotate_briefly(gantry_item item, GANTRY_GLOBAL const uint32_t *restrict from,
                                  GANTRY_GLOBAL uint32_t *restrict to, uint32_t unused) {
    uint32_t value = from[item.size[0] - 1 - item.id[0]];
    to[item.id[0]] = value == from[0] ? value + 1 : 0;
}
