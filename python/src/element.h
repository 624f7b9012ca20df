/* The types of arrays' elements and of scalars. */
#ifndef PYTHON_ELEMENT_H
#define PYTHON_ELEMENT_H

#include "dlpack.h"
#include "errors.h"

typedef struct element {
    uint32_t code; /* DLPack's; DLPACK_OPAQUE for a record, or any type that has no code */
    uint32_t size;
} element;

typedef struct element_name {
    char text[32];
} element_name;

/* As NumPy says it: "float32". */
element_name element_get_name(element type);

/* False, with no exception, unless it names a type of number. */
bool element_of_name(const char *name, element *type);

/* DLPACK_OPAQUE unless `type`, a gantry_type, is a number's. */
static inline element element_of_type(uint32_t type, uint32_t size) {
    switch (type) {
    case GANTRY_TYPE_SIGNED: return (element){DLPACK_INT, size};
    case GANTRY_TYPE_UNSIGNED: return (element){DLPACK_UINT, size};
    case GANTRY_TYPE_FLOAT: return (element){DLPACK_FLOAT, size};
    case GANTRY_TYPE_BFLOAT: return (element){DLPACK_BFLOAT, size};
    default: return (element){DLPACK_OPAQUE, size};
    }
}

static inline bool element_is_integer(element type) {
    return type.code == DLPACK_INT || type.code == DLPACK_UINT || type.code == DLPACK_BOOL;
}

/* From a NumPy dtype's `kind`, or 'E' for bfloat16. */
element element_of_kind(Py_UCS4 kind, uint32_t size);

/* From the buffer protocol's format, without its byte order, and back. The way back is NULL where there is none. */
element element_of_format(const char *format, uint32_t size);
const char *element_get_format(element type);

/* Converts a Python number to an integer, float or bool of at most 8 bytes, and refuses one that doesn't fit. With
 * `either_sign`, an integer may be in the signed range or the unsigned one. */
bool element_pack(element type, bool either_sign, PyObject *number, const subject *what, uint64_t *packed);

#endif
