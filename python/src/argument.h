/* Turning a Python value into a kernel's argument. */
#ifndef PYTHON_ARGUMENT_H
#define PYTHON_ARGUMENT_H

#include "kernel.h"

typedef union argument_value {
    uint64_t word;
    gantry_memory_span span;
} argument_value;

/* Fills `arg`, which then points into `room` or the view's memory. Close the view whether or not this succeeds; it is
 * left empty unless the value is an array or a struct. Where an array lives is not checked. */
bool argument_convert(const kernel_object *kernel, kernel_parameter *parameter, PyObject *value, const subject *what,
                      gantry_arg *arg, argument_value *room, array_view *view);

/* Not a struct's bytes, nor a bare address. */
static inline bool argument_is_array(const gantry_arg *arg, const array_view *view) {
    return view->owner && !view->is_address && (arg->type == GANTRY_TYPE_POINTER || arg->type == GANTRY_TYPE_SPAN);
}

/* Refuses an array that the device can't reach. `chooser`, unless it is NULL, is the argument that chose the device. */
bool argument_check_place(const array_view *view, const device_object *device, const subject *what,
                          const subject *chooser);

#endif
