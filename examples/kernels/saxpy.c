#include <gantry/kernel.h>

GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    y[item.id[0]] += a * x[item.id[0]];
}
