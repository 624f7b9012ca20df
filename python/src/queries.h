/* The methods of gantry.Kernel that ask the planner. Each takes what a launch takes, but needs no arguments. */
#ifndef PYTHON_QUERIES_H
#define PYTHON_QUERIES_H

#include "kernel.h"

typedef PyObject *query_method(kernel_object *kernel, PyObject *const *values, Py_ssize_t count, PyObject *names);
query_method query_plan, query_group_size, query_cooperative_groups, query_max_groups, query_max_range;

#endif
