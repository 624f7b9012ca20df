/* Kernels whose results depend on the options that they are built with. */
#include <gantry/kernel.h>

#ifndef BASE
#define BASE 1
#endif

GANTRY_KERNEL void answer(gantry_item item, GANTRY_GLOBAL uint32_t *result) {
#ifdef DOUBLED
    result[item.id[0]] = BASE * 2;
#else
    result[item.id[0]] = BASE;
#endif
}

/* Each turns a, b and c into the sum as written, and as fused by name. */
GANTRY_KERNEL void multiply_add_f32(gantry_item item, float a, float b, float c, GANTRY_GLOBAL float *results) {
    results[0] = a * b + c;
    results[1] = fma(a, b, c);
}

GANTRY_KERNEL void multiply_add_f64(gantry_item item, double a, double b, double c, GANTRY_GLOBAL double *results) {
    results[0] = a * b + c;
    results[1] = fma(a, b, c);
}
