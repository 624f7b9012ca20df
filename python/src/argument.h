/* Turning a Python value into a kernel's argument. */
#ifndef PYTHON_ARGUMENT_H
#define PYTHON_ARGUMENT_H

#include "kernel.h"

/* Fills `arg`, which then points into `word` or the view's memory. Close the view whether or not this succeeds; it is
 * left empty unless the value is an array or a struct. Where an array lives is not checked. */
bool argument_convert(const kernel_object *kernel, const gantry_parameter_info *parameter, PyObject *value,
                      const subject *what, gantry_arg *arg, uint64_t *word, array_view *view);

static inline bool argument_is_array(const gantry_arg *arg, const array_view *view) {
    return view->owner && arg->type == GANTRY_TYPE_POINTER;
}

/* Refuses an array that the device can't reach. `chooser`, unless it is NULL, is the argument that chose the device. */
bool argument_check_place(const array_view *view, const device_object *device, const subject *what,
                          const subject *chooser);

#endif
