/* gantry.as_const and gantry.as_untyped, which say that an argument is meant as it is. */
#ifndef PYTHON_CAST_H
#define PYTHON_CAST_H

#include "support.h"

enum { CAST_CONST = 1 << 0, CAST_UNTYPED = 1 << 1 };

typedef struct cast_object {
    PyObject_HEAD
    PyObject *value; /* never another cast */
    unsigned casts;
} cast_object;

extern PyTypeObject cast_type;
extern PyMethodDef cast_functions[];

/* Replaces a cast by its value, which is borrowed, and gives its CAST_*. Any other value has none. */
static inline unsigned cast_unwrap(PyObject **value) {
    if (!Py_IS_TYPE(*value, &cast_type)) return 0;
    const cast_object *cast = (const cast_object *)*value;
    *value = cast->value;
    return cast->casts;
}

#endif
