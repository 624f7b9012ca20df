/* A call of a kernel, as a launch's description. Launches, queries, graphs and the tuner all read theirs here. */
#ifndef PYTHON_CALL_H
#define PYTHON_CALL_H

#include "argument.h"

enum { CALL_INLINE_ARGUMENTS = 12 };

typedef struct kernel_call {
    kernel_object *kernel; /* the one that was called, or its twin on the device of the queue or the arrays */
    PyObject *queue;       /* as it was given, or NULL; borrowed */
    gantry_launch_desc launch;
    array_view *views; /* one for each argument */
    gantry_arg *args;
    argument_value *values;
    struct {
        array_view views[CALL_INLINE_ARGUMENTS];
        gantry_arg args[CALL_INLINE_ARGUMENTS];
        argument_value values[CALL_INLINE_ARGUMENTS];
    } room;
} kernel_call;

typedef struct call_options {
    bool is_query;         /* the arguments may be left out */
    device_object *device; /* where it must run, or NULL */
    PyObject *rest;        /* a dictionary for the keywords that aren't a launch's, or NULL */
} call_options;

/* Takes a vector call's arguments. Close the call only if this succeeds. */
bool call_open(kernel_call *self, kernel_object *kernel, PyObject *const *values, Py_ssize_t count, PyObject *names,
               call_options options);
void call_close(kernel_call *self);

#endif
