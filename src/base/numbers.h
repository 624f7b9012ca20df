/* Arithmetic on sizes that never wraps. */
#ifndef GANTRY_BASE_NUMBERS_H
#define GANTRY_BASE_NUMBERS_H

#include <stdint.h>

#define GANTRY_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t gantry_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t gantry_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* -1, 0 or 1. */
static inline int gantry_compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* For qsort: orders things by the uint64_t that each begins with. */
static inline int gantry_by_first_word(const void *a, const void *b) {
    return gantry_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

static inline uint64_t gantry_saturating_add(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t gantry_saturating_multiply(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint32_t gantry_saturate_32(uint64_t value) {
    return (uint32_t)gantry_min(value, UINT32_MAX);
}

static inline uint64_t gantry_divide_up(uint64_t value, uint64_t divisor) {
    if (divisor == 1) return value; /* as in each unused dimension of a launch, where dividing would take longer */
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t gantry_round_up(uint64_t value, uint64_t step) {
    return gantry_saturating_multiply(gantry_divide_up(value, step), step);
}

/* The product of three sizes. */
static inline uint64_t gantry_volume(const uint64_t size[3]) {
    return gantry_saturating_multiply(gantry_saturating_multiply(size[0], size[1]), size[2]);
}

static inline uint64_t gantry_volume_32(const uint32_t size[3]) {
    return gantry_saturating_multiply((uint64_t)size[0] * size[1], size[2]);
}

#endif
