/* The keywords that describe a launch. */
#ifndef PYTHON_DESCRIPTION_H
#define PYTHON_DESCRIPTION_H

#include "errors.h"

bool description_setup(void);

/* Reads a vector call's keywords into `launch`, and sets `queue` to a borrowed reference or NULL. None is each one's
 * default. Any other keyword goes into the dictionary `rest`, or is refused if that is NULL. */
bool description_read(PyObject *names, PyObject *const *values, gantry_launch_desc *launch, PyObject **queue,
                      PyObject *rest);

#endif
