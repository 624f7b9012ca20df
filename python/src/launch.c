#include "launch.h"

bool launch_check_extent(const kernel_call *call) {
    return call->launch.extent.kind != GANTRY_EXTENT_NONE ||
           MISUSE(&(subject){.name = "a launch"}, "of kernel '%s' needs range= or groups=", call->kernel->info.name);
}

/* A full queue makes a launch wait, perhaps for a callback that needs the GIL. */
static bool submit(kernel_call *call) {
    submission work;
    if (!launch_check_extent(call) || !launch_open_submission(&work, call)) return false;
    bool queued = submission_start(&work) &&
                  succeeded(WITHOUT_GIL(gantry_launch(work.queue->handle, call->kernel->handle, &call->launch)));
    if (queued && work.queue->is_foreign && !work.blocks) kernel_keep_loaded(call->kernel);
    if (call->launch.flags & GANTRY_LAUNCH_COOPERATIVE) work.queue->may_wait_on_release = true;
    bool finished = queued && submission_finish(&work, NULL);
    submission_close(&work);
    return finished;
}

PyObject *launch_kernel(PyObject *kernel, PyObject *const *values, size_t flagged_count, PyObject *names) {
    kernel_call call;
    if (!call_open(&call, (kernel_object *)kernel, values, PyVectorcall_NARGS(flagged_count), names, (call_options){0}))
        return NULL;
    bool launched = submit(&call);
    call_close(&call);
    return launched ? Py_NewRef(Py_None) : NULL;
}
