#include "array.h"

#include <stdlib.h>
#include <string.h>

#include "failure.h"

/* NumPy saves the bfloat16 of ml_dtypes as two opaque bytes. */
static const element_type types[] = {
    {"i8", 'i', 1, GANTRY_TYPE_SIGNED},    {"i16", 'i', 2, GANTRY_TYPE_SIGNED},   {"i32", 'i', 4, GANTRY_TYPE_SIGNED},
    {"i64", 'i', 8, GANTRY_TYPE_SIGNED},   {"u8", 'u', 1, GANTRY_TYPE_UNSIGNED},  {"u16", 'u', 2, GANTRY_TYPE_UNSIGNED},
    {"u32", 'u', 4, GANTRY_TYPE_UNSIGNED}, {"u64", 'u', 8, GANTRY_TYPE_UNSIGNED}, {"f32", 'f', 4, GANTRY_TYPE_FLOAT},
    {"f64", 'f', 8, GANTRY_TYPE_FLOAT},    {"f16", 'f', 2, GANTRY_TYPE_FLOAT},    {"bf16", 'V', 2, GANTRY_TYPE_BFLOAT},
    {"bool", 'b', 1, GANTRY_TYPE_UNKNOWN},
};
enum { TYPE_COUNT = sizeof types / sizeof *types };

const element_type *element_type_named(const char *name, size_t length) {
    for (const element_type *type = types; type < types + TYPE_COUNT; type++)
        if (strlen(type->name) == length && memcmp(type->name, name, length) == 0) return type;
    return NULL;
}

const element_type *element_type_of_numpy(char kind, uint64_t size) {
    for (const element_type *type = types; type < types + TYPE_COUNT; type++)
        if (type->numpy_kind == kind && type->size == size) return type;
    return NULL;
}

bool array_measure(host_array *array) {
    /* Like NumPy, this holds the other sizes of an empty array to the same limit. */
    ptrdiff_t bytes = array->type->size;
    bool empty = false;
    for (uint32_t i = 0; i < array->dimensions; i++) {
        if (array->shape[i] == 0)
            empty = true;
        else if (__builtin_mul_overflow(bytes, array->shape[i], &bytes))
            return false;
    }
    array->bytes = empty ? 0 : (size_t)bytes;
    return true;
}

bool array_allocate(host_array *array) {
    array->data = calloc(array->bytes ? array->bytes : 1, 1);
    return array->data || FAIL("out_of_memory", "the host has no room for an array of %zu bytes", array->bytes);
}

void array_swap_bytes(host_array *array) {
    size_t size = array->type->size;
    for (size_t start = 0; start < array->bytes; start += size) {
        for (size_t low = start, high = start + size - 1; low < high; low++, high--) {
            unsigned char byte = array->data[low];
            array->data[low] = array->data[high];
            array->data[high] = byte;
        }
    }
}

bool array_from_fortran_order(host_array *array) {
    if (array->dimensions < 2 || array->bytes == 0) return true;
    host_array reordered = *array;
    if (!array_allocate(&reordered)) return false;
    size_t size = array->type->size;
    for (size_t element = 0; element < array->bytes / size; element++) {
        /* The indices come off one position fastest first, and go into the other slowest first. */
        size_t rest = element, position = 0;
        for (uint32_t i = 0; i < array->dimensions; i++) {
            position = position * array->shape[i] + rest % array->shape[i];
            rest /= array->shape[i];
        }
        memcpy(reordered.data + position * size, array->data + element * size, size);
    }
    free(array->data);
    array->data = reordered.data;
    return true;
}
