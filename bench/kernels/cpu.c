#include <gantry/kernel.h>

GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    y[item.id[0]] += a * x[item.id[0]];
}

/* The input has a border of one element all round. */
GANTRY_KERNEL void stencil(gantry_item item, float weight, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    uint64_t x = item.id[0], y = item.id[1], pitch = item.size[0] + 2, i = (y + 1) * pitch + x + 1;
    out[y * item.size[0] + x] = weight * (in[i - 1] + in[i + 1] + in[i - pitch] + in[i + pitch]);
}

GANTRY_KERNEL void series(gantry_item item, float a, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    float ratio = a * in[item.id[0]], sum = 0;
    for (int term = 0; term < 128; term++) sum = sum * ratio + 1;
    out[item.id[0]] = sum;
}

/* The input is one vector, and then the other. */
GANTRY_KERNEL void dot(gantry_item item, float a, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    gantry_reduce_add(item, out, a * in[item.id[0]] * in[item.size[0] + item.id[0]]);
}
