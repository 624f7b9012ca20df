/* Parameters of every size and alignment. checks/arguments.c has the same structs. */
#include <gantry/kernel.h>

typedef struct padded {
    double weight;
    uint8_t tag;
} padded;

typedef struct nested {
    int16_t small[3];
    padded inner;
    float last;
} nested;

GANTRY_KERNEL void scale(gantry_item item, GANTRY_GLOBAL const uint32_t *input, GANTRY_GLOBAL uint32_t *output,
                         uint32_t factor) {
    output[item.id[0]] = input[item.id[0]] * factor;
}

/* The order puts padding before most of them. */
GANTRY_KERNEL void scalars(gantry_item item, int8_t a, int64_t b, uint8_t c, int16_t d, double e, uint16_t f, int32_t g,
                           uint64_t h, float i, uint32_t j, GANTRY_GLOBAL int64_t *results) {
    results[0] = a;
    results[1] = b;
    results[2] = c;
    results[3] = d;
    results[4] = (int64_t)e;
    results[5] = f;
    results[6] = g;
    results[7] = (int64_t)h;
    results[8] = (int64_t)i;
    results[9] = j;
}

GANTRY_KERNEL void structs(gantry_item item, uint8_t before, padded first, uint8_t between, nested second,
                           GANTRY_GLOBAL int64_t *results) {
    results[0] = before;
    results[1] = (int64_t)first.weight;
    results[2] = first.tag;
    results[3] = between;
    results[4] = second.small[2];
    results[5] = (int64_t)second.inner.weight;
    results[6] = second.inner.tag;
    results[7] = (int64_t)second.last;
}

/* Each item changes its own copy. */
GANTRY_KERNEL void change_parameters(gantry_item item, padded value, uint32_t number, GANTRY_GLOBAL uint32_t *results) {
    value.tag++;
    number += (uint32_t)item.id[0];
    results[item.id[0]] = value.tag + number;
}

GANTRY_KERNEL void no_parameters(gantry_item item) {}
