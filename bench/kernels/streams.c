#include <gantry/kernel.h>

GANTRY_KERNEL void triad(gantry_item item, GANTRY_GLOBAL float *a, GANTRY_GLOBAL const float *b,
                         GANTRY_GLOBAL const float *c) {
    a[item.id[0]] = b[item.id[0]] + 3 * c[item.id[0]];
}

/* The same result for whole numbers, by more arithmetic than a compiler will copy of its own accord. */
#define STEP x = x * 0.5f + y * 0.5f, y = y * 2 - x;
#define EIGHT(step) step step step step step step step step

GANTRY_KERNEL void long_triad(gantry_item item, GANTRY_GLOBAL float *a, GANTRY_GLOBAL const float *b,
                              GANTRY_GLOBAL const float *c) {
    float x = b[item.id[0]], y = c[item.id[0]];
    EIGHT(EIGHT(STEP))
    a[item.id[0]] = x + 3 * y;
}

GANTRY_KERNEL void triad_of_rows(gantry_item item, GANTRY_GLOBAL float *a, GANTRY_GLOBAL const float *b,
                                 GANTRY_GLOBAL const float *c) {
    uint64_t i = item.id[1] * item.size[0] + item.id[0];
    a[i] = b[i] + 3 * c[i];
}
