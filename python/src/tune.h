/* Kernel.tune. */
#ifndef PYTHON_TUNE_H
#define PYTHON_TUNE_H

#include "kernel.h"

PyObject *tune_kernel(kernel_object *kernel, PyObject *const *values, Py_ssize_t count, PyObject *names);

#endif
