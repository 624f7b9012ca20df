/* The six types that atomics and collectives take. The host holds a value of any of them as a wide whole number: in 64
 * bits, sign-extended unless the type is unsigned. Floats get whole numbers too, so their sums are exact. */
#ifndef TESTS_CONFORMANCE_HARNESS_NUMBERS_H
#define TESTS_CONFORMANCE_HARNESS_NUMBERS_H

#include "harness/check.h"

typedef struct check_type {
    const char *suffix;
    gantry_type kind;
    size_t size;
    uint64_t middle, step; /* of its sample values, which straddle the sign bit and fill the type's width */
} check_type;

extern const check_type check_types[6];

/* Fixed, scattered values. */
uint64_t *check_samples(const check_type *type, size_t count);

/* As the type's own arithmetic has them. */
uint64_t check_add(const check_type *type, uint64_t a, uint64_t b);
uint64_t check_min(const check_type *type, uint64_t a, uint64_t b);
uint64_t check_max(const check_type *type, uint64_t a, uint64_t b);

/* A value of the type itself, in the host's memory. */
uint64_t check_widen(const check_type *type, const void *bytes);

/* To and from an array of the type itself, on the device. */
void *check_upload_numbers(const check_type *type, const uint64_t *numbers, size_t count);
uint64_t *check_read_numbers(const check_type *type, const void *memory, size_t count);

#endif
