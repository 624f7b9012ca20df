#include <gantry/kernel.h>

/* One explicit step of the heat equation, for the cell in column id[0] and row id[1]. Rows are `width` long. */
GANTRY_KERNEL void diffuse(gantry_item item, double rate, uint64_t width, GANTRY_GLOBAL const double *now,
                           GANTRY_GLOBAL double *next) {
    uint64_t at = item.id[1] * width + item.id[0];
    next[at] = now[at] + rate * (now[at - 1] + now[at + 1] + now[at - width] + now[at + width] - 4 * now[at]);
}
