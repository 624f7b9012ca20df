#include <gantry/kernel.h>

GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    y[item.id[0]] += a * x[item.id[0]];
}

GANTRY_KERNEL void fill(gantry_item item, float value, GANTRY_GLOBAL float *out) {
    out[item.id[0]] = value;
}

GANTRY_KERNEL void sines(gantry_item item, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    float value = in[item.id[0]];
    for (int step = 0; step < 256; step++) value = sinf(value);
    out[item.id[0]] = value;
}

GANTRY_KERNEL void stencil(gantry_item item, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    uint64_t x = item.id[0], y = item.id[1], width = item.size[0], i = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < item.size[1] - 1)
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    else
        out[i] = in[i];
}

GANTRY_KERNEL void transpose(gantry_item item, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    out[item.id[0] * item.size[1] + item.id[1]] = in[item.id[1] * item.size[0] + item.id[0]];
}

GANTRY_KERNEL void multiply(gantry_item item, GANTRY_GLOBAL const float *a, GANTRY_GLOBAL const float *b,
                            GANTRY_GLOBAL float *c) {
    uint64_t column = item.id[0], row = item.id[1], n = item.size[0];
    float sum = 0;
    for (uint64_t k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
