#include <gantry/kernel.h>

typedef struct point {
    float x, y, z;
} point;

GANTRY_KERNEL void integers(gantry_item item, int8_t i8, uint8_t u8, int16_t i16, uint16_t u16, int32_t i32,
                            uint32_t u32, int64_t i64, uint64_t u64, GANTRY_GLOBAL int64_t *out) {
    out[0] = i8, out[1] = u8, out[2] = i16, out[3] = u16, out[4] = i32, out[5] = u32, out[6] = i64;
    out[7] = (int64_t)u64;
}

GANTRY_KERNEL void floats(gantry_item item, float f32, double f64, GANTRY_GLOBAL double *out) {
    out[0] = f32, out[1] = f64;
}

GANTRY_KERNEL void move(gantry_item item, point by, GANTRY_GLOBAL point *points) {
    points[item.id[0]].x += by.x, points[item.id[0]].y += by.y, points[item.id[0]].z += by.z;
}

GANTRY_KERNEL void address(gantry_item item, GANTRY_GLOBAL const void *anything, GANTRY_GLOBAL uint64_t *out) {
    *out = (uint64_t)anything;
}

GANTRY_KERNEL void set_bytes(gantry_item item, GANTRY_GLOBAL uint8_t *bytes) {
    bytes[item.id[0]] = 1;
}

GANTRY_KERNEL void many(gantry_item item, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k,
                        int l, int m, int n, int o, int p, int q, GANTRY_GLOBAL int *out) {
    *out = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + 100 * q;
}

typedef struct body {
    uint8_t kind;
    double mass;
    point at[2];
    GANTRY_GLOBAL float *trail;
} body;

GANTRY_KERNEL void weigh(gantry_item item, body own, GANTRY_GLOBAL body *bodies) {
    bodies[item.id[0]].mass += own.mass;
}
