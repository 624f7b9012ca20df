#include "harness/numbers.h"

#include <string.h>

const check_type check_types[] = {
    {"i32", GANTRY_TYPE_SIGNED, 4, 0, 101},
    {"u32", GANTRY_TYPE_UNSIGNED, 4, UINT64_C(1) << 31, 1000003},
    {"i64", GANTRY_TYPE_SIGNED, 8, 0, (UINT64_C(1) << 33) + 1},
    {"u64", GANTRY_TYPE_UNSIGNED, 8, UINT64_C(1) << 63, (UINT64_C(1) << 50) + 1},
    {"f32", GANTRY_TYPE_FLOAT, 4, 0, 1},
    {"f64", GANTRY_TYPE_FLOAT, 8, 0, (UINT64_C(1) << 26) + 1},
};

typedef union number {
    int32_t i32;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} number;

/* Up to 504 steps either way, so that sums of many stay within the signed types and a float's 24 bits. */
uint64_t *check_samples(const check_type *type, size_t count) {
    uint64_t *samples = check_host_memory(count * sizeof *samples);
    for (uint64_t i = 0; i < count; i++) {
        uint64_t steps = ((i + 1) * UINT64_C(0x9E3779B97F4A7C15) >> 32) % 1009 - 504;
        samples[i] = type->middle + steps * type->step;
    }
    return samples;
}

uint64_t check_add(const check_type *type, uint64_t a, uint64_t b) {
    return type->kind == GANTRY_TYPE_UNSIGNED && type->size == 4 ? (uint32_t)(a + b) : a + b;
}

static bool is_less(const check_type *type, uint64_t a, uint64_t b) {
    return type->kind == GANTRY_TYPE_UNSIGNED ? a < b : (int64_t)a < (int64_t)b;
}

uint64_t check_min(const check_type *type, uint64_t a, uint64_t b) {
    return is_less(type, a, b) ? a : b;
}

uint64_t check_max(const check_type *type, uint64_t a, uint64_t b) {
    return is_less(type, a, b) ? b : a;
}

static number narrow(const check_type *type, uint64_t wide) {
    if (type->kind == GANTRY_TYPE_FLOAT)
        return type->size == 4 ? (number){.f32 = (float)(int64_t)wide} : (number){.f64 = (double)(int64_t)wide};
    return type->size == 4 ? (number){.u32 = (uint32_t)wide} : (number){.u64 = wide};
}

uint64_t check_widen(const check_type *type, const void *bytes) {
    number value = {0};
    memcpy(&value, bytes, type->size);
    if (type->kind == GANTRY_TYPE_FLOAT) {
        double real = type->size == 4 ? value.f32 : value.f64;
        if (!(real > -0x1p62 && real < 0x1p62) || real != (double)(int64_t)real) FAIL("%g is not a whole number", real);
        return (uint64_t)(int64_t)real;
    }
    if (type->size == 8) return value.u64;
    return type->kind == GANTRY_TYPE_SIGNED ? (uint64_t)(int64_t)value.i32 : value.u32;
}

void *check_upload_numbers(const check_type *type, const uint64_t *numbers, size_t count) {
    char *bytes = check_host_memory(count * type->size);
    for (size_t i = 0; i < count; i++) {
        number value = narrow(type, numbers[i]);
        memcpy(bytes + i * type->size, &value, type->size);
    }
    return check_upload(bytes, count * type->size);
}

uint64_t *check_read_numbers(const check_type *type, const void *memory, size_t count) {
    const char *bytes = check_read(memory, count * type->size);
    uint64_t *numbers = check_host_memory(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) numbers[i] = check_widen(type, bytes + i * type->size);
    return numbers;
}
