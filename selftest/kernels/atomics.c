/* Every item applies each operation to that operation's cell, with its own value, and records the old value. */
#include <gantry/kernel.h>

/* As in checks/atomics.c. */
enum { LOAD_AND_STORE, ADD, SUB, MIN, MAX, EXCHANGE, AND, OR, XOR, COMPARE_EXCHANGE, OPERATIONS };

#define OLD(operation) olds[(operation)*item.size[0] + item.id[0]]
#define VALUE values[item.id[0]]

#define FLOAT_OPERATIONS(suffix, cells)                                                      \
    gantry_atomic_store_##suffix(&OLD(LOAD_AND_STORE), gantry_atomic_load_##suffix(&VALUE)); \
    OLD(ADD) = gantry_atomic_add_##suffix(&cells[ADD], VALUE);                               \
    OLD(SUB) = gantry_atomic_sub_##suffix(&cells[SUB], VALUE);                               \
    OLD(MIN) = gantry_atomic_min_##suffix(&cells[MIN], VALUE);                               \
    OLD(MAX) = gantry_atomic_max_##suffix(&cells[MAX], VALUE);                               \
    OLD(EXCHANGE) = gantry_atomic_exchange_##suffix(&cells[EXCHANGE], VALUE)

#define INTEGER_OPERATIONS(suffix, cells)                      \
    FLOAT_OPERATIONS(suffix, cells);                           \
    OLD(AND) = gantry_atomic_and_##suffix(&cells[AND], VALUE); \
    OLD(OR) = gantry_atomic_or_##suffix(&cells[OR], VALUE);    \
    OLD(XOR) = gantry_atomic_xor_##suffix(&cells[XOR], VALUE); \
    OLD(COMPARE_EXCHANGE) =                                    \
        gantry_atomic_compare_exchange_##suffix(&cells[COMPARE_EXCHANGE], values[item.id[0] / 2], VALUE)

/* The second is launched as one group, which works on a copy of the cells. */
#define KERNELS(suffix, T, APPLY)                                                                                  \
    GANTRY_KERNEL void in_global_##suffix(gantry_item item, GANTRY_GLOBAL const T *values, GANTRY_GLOBAL T *cells, \
                                          GANTRY_GLOBAL T *olds) {                                                 \
        APPLY(suffix, cells);                                                                                      \
    }                                                                                                              \
    GANTRY_KERNEL void in_scratch_##suffix(gantry_group_item item, GANTRY_GLOBAL const T *values,                  \
                                           GANTRY_GLOBAL T *cells, GANTRY_GLOBAL T *olds) {                        \
        GANTRY_LOCAL T *copies = (GANTRY_LOCAL T *)gantry_scratch(item);                                           \
        uint32_t own = item.local_id[0];                                                                           \
        if (own < OPERATIONS) gantry_atomic_store_##suffix(&copies[own], cells[own]);                              \
        gantry_group_barrier(item);                                                                                \
        APPLY(suffix, copies);                                                                                     \
        gantry_group_barrier(item);                                                                                \
        if (own < OPERATIONS) cells[own] = gantry_atomic_load_##suffix(&copies[own]);                              \
    }

KERNELS(i32, int32_t, INTEGER_OPERATIONS)
KERNELS(u32, uint32_t, INTEGER_OPERATIONS)
KERNELS(i64, int64_t, INTEGER_OPERATIONS)
KERNELS(u64, uint64_t, INTEGER_OPERATIONS)
KERNELS(f32, float, FLOAT_OPERATIONS)
KERNELS(f64, double, FLOAT_OPERATIONS)
