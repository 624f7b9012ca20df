/* Small kernels for the checks that are about something else: memory, queues, handles and threads. */
#include <gantry/kernel.h>

GANTRY_KERNEL void add(gantry_item item, GANTRY_GLOBAL uint32_t *data, uint32_t amount) {
    data[item.id[0]] += amount;
}

/* Two of these don't commute, so the result shows their order. */
GANTRY_KERNEL void append(gantry_item item, GANTRY_GLOBAL uint32_t *data, uint32_t digit) {
    data[item.id[0]] = data[item.id[0]] * 31 + digit;
}

/* Takes long enough that work which failed to wait for it would run first. It never writes 0. */
GANTRY_KERNEL void write_slowly(gantry_item item, GANTRY_GLOBAL uint32_t *result, uint32_t steps) {
    uint32_t state = 1;
    for (uint32_t i = 0; i < steps; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    }
    result[item.id[0]] = state;
}
