/* Arrays in host memory, and the types of their elements and of scalar arguments. */
#ifndef CLI_ARRAY_H
#define CLI_ARRAY_H

#include <gantry.h>

#include <stdbool.h>

typedef struct element_type {
    const char *name; /* on the command line: "f32" */
    char numpy_kind;  /* with the size, NumPy's name: 'f' */
    uint32_t size;
    gantry_type scalar_type; /* GANTRY_TYPE_UNKNOWN for those that only arrays can hold */
} element_type;

#define SCALAR_TYPE_NAMES "i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64"
#define ELEMENT_TYPE_NAMES SCALAR_TYPE_NAMES ", bool"

/* NULL if there is none. */
const element_type *element_type_named(const char *name, size_t length);
const element_type *element_type_of_numpy(char kind, uint64_t size);

enum { ARRAY_MAX_DIMENSIONS = 64 }; /* NumPy's own limit */

typedef struct host_array {
    const element_type *type;
    uint32_t dimensions; /* 0 for a single value */
    uint64_t shape[ARRAY_MAX_DIMENSIONS];
    size_t bytes;
    unsigned char *data; /* last index fastest, in the host's byte order; its owner frees it */
} host_array;

/* Sets `bytes` from the type and the shape. False, with nothing recorded, if no memory could hold that many. */
bool array_measure(host_array *array);

/* Sets `data` to `bytes` zeros. */
bool array_allocate(host_array *array);

void array_swap_bytes(host_array *array);

/* Reorders data that has its first index fastest. */
bool array_from_fortran_order(host_array *array);

#endif
