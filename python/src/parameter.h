/* A kernel's parameter, and which arrays suit it. */
#ifndef PYTHON_PARAMETER_H
#define PYTHON_PARAMETER_H

#include "view.h"

typedef struct kernel_parameter {
    gantry_parameter_info info;
    bool is_native;            /* its kernel is in a language whose idioms take one type for another */
    element element;           /* that it points to */
    gantry_field_info *fields; /* of its struct */
    PyObject *suitable_layout; /* the last dtype or ctypes type that matched them, or NULL */
} kernel_parameter;

/* Clear the parameter, which starts zeroed, whether or not this succeeds. */
bool parameter_read(kernel_parameter *self, gantry_kernel *kernel, uint32_t index, bool is_native);
void parameter_clear(kernel_parameter *self);

/* Whether numbers of one type may stand for another's where types are loose: see docs/python.md. */
bool parameter_takes_loosely(element wanted, element given);

/* Refuses an array, `value`, that a pointer surely isn't meant to point to. */
bool parameter_check_array(kernel_parameter *self, PyObject *value, const array_view *view, const subject *what);

/* Refuses items that don't match the fields of the parameter's struct. */
bool parameter_check_fields(kernel_parameter *self, PyObject *value, const array_view *view, const subject *what);

#endif
