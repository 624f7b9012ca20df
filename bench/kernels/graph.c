#include <gantry/kernel.h>

/* It reads what another group of the last launch wrote, so the result shows whether the two kept their order. */
GANTRY_KERNEL void advance(gantry_item item, uint32_t step, GANTRY_GLOBAL const uint32_t *in,
                           GANTRY_GLOBAL uint32_t *out) {
    out[item.id[0]] = in[item.size[0] - 1 - item.id[0]] + step;
}
