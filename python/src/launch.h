/* Calling a gantry.Kernel. */
#ifndef PYTHON_LAUNCH_H
#define PYTHON_LAUNCH_H

#include "call.h"
#include "submission.h"

PyObject *launch_kernel(PyObject *kernel, PyObject *const *values, size_t flagged_count, PyObject *names);

/* Refuses a call with neither range nor groups, in Python's words. */
bool launch_check_extent(const kernel_call *call);

static inline bool launch_open_submission(submission *work, kernel_call *call) {
    return submission_open(work, call->kernel->device, call->queue, call->views, call->launch.arg_count);
}

#endif
