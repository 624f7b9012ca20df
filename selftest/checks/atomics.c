/* Every atomic operation, for every type, under contention. */
#include "harness/numbers.h"

#include <stdlib.h>

/* As in kernels/atomics.c. Floats have those before AND. */
typedef enum operation {
    LOAD_AND_STORE,
    ADD,
    SUB,
    MIN,
    MAX,
    EXCHANGE,
    AND,
    OR,
    XOR,
    COMPARE_EXCHANGE,
    OPERATIONS
} operation;

static const char *const operation_names[OPERATIONS] = {"load and store", "add", "sub", "min", "max",
                                                        "exchange",       "and", "or",  "xor", "compare_exchange"};

/* What an item leaves in the cell, having found `old` there. */
static uint64_t apply(const check_type *type, operation which, uint64_t old, const uint64_t *values, size_t item) {
    uint64_t value = values[item];
    switch (which) {
    case ADD: return check_add(type, old, value);
    case SUB: return check_add(type, old, 0 - value);
    case MIN: return check_min(type, old, value);
    case MAX: return check_max(type, old, value);
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    case COMPARE_EXCHANGE: return old == values[item / 2] ? value : old;
    default: return value;
    }
}

static int compare_numbers(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* In whatever order the items ran, each value that the cell held was found by exactly one item, or is the last. */
static void expect_one_history(const check_type *type, operation which, const uint64_t *values, const uint64_t *olds,
                               size_t items, uint64_t last) {
    uint64_t *left = check_host_memory((items + 1) * sizeof *left);
    uint64_t *found = check_host_memory((items + 1) * sizeof *found);
    for (size_t i = 0; i < items; i++) {
        left[i] = apply(type, which, olds[i], values, i);
        found[i] = olds[i];
    }
    left[items] = values[0];
    found[items] = last;
    qsort(left, items + 1, sizeof *left, compare_numbers);
    qsort(found, items + 1, sizeof *found, compare_numbers);
    for (size_t i = 0; i <= items; i++)
        if (left[i] != found[i]) FAIL("an item found %#" PRIx64 " where one left %#" PRIx64, found[i], left[i]);
}

static void expect_atomic(gantry_kernel *kernel, const check_type *type, size_t items, uint32_t group_size,
                          uint64_t scratch_bytes) {
    const uint64_t *values = check_samples(type, items);
    uint64_t first[OPERATIONS];
    for (size_t i = 0; i < OPERATIONS; i++) first[i] = values[0];
    void *device_values = check_upload_numbers(type, values, items);
    void *device_cells = check_upload_numbers(type, first, OPERATIONS);
    void *device_olds = check_zeros(OPERATIONS * items * type->size);
    RUN(kernel, GANTRY_RANGE(items), .group_size = {group_size}, .scratch_bytes = scratch_bytes,
        GANTRY_ARGS(device_values, device_cells, device_olds));

    const uint64_t *cells = check_read_numbers(type, device_cells, OPERATIONS);
    const uint64_t *olds = check_read_numbers(type, device_olds, OPERATIONS * items);
    check_case("%s of %s", operation_names[LOAD_AND_STORE], type->suffix);
    for (size_t i = 0; i < items; i++) EXPECT_EQUAL(olds[i], values[i]);
    for (operation which = ADD; which < (type->kind == GANTRY_TYPE_FLOAT ? AND : OPERATIONS); which++) {
        check_case("%s of %s", operation_names[which], type->suffix);
        expect_one_history(type, which, values, olds + which * items, items, cells[which]);
    }
}

static void in_global_memory(void) {
    gantry_program *program = check_load("atomics.c");
    for (const check_type *type = check_types; type < check_types + COUNT_OF(check_types); type++)
        expect_atomic(check_kernel(program, check_format("in_global_%s", type->suffix)), type, 20011, 0, 0);
}

static void in_scratch(void) {
    enum { ITEMS = 200 };
    gantry_program *program = check_load("atomics.c");
    for (const check_type *type = check_types; type < check_types + COUNT_OF(check_types); type++) {
        gantry_kernel *kernel = check_kernel(program, check_format("in_scratch_%s", type->suffix));
        expect_atomic(kernel, type, ITEMS, ITEMS, OPERATIONS * type->size);
    }
}

const check_entry conformance_atomics_checks[] = {
    CHECK(atomics, in_global_memory),
    CHECK(atomics, in_scratch),
    {0},
};
