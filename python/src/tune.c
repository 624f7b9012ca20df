#include "tune.h"

#include "launch.h"
#include "pin.h"
#include "records.h"

typedef struct search {
    gantry_tune_options options;
    uint32_t dimensions;
    PyObject *on_trial; /* None, or the caller's */
    PyObject *choices;  /* a tuple, which holds the text of options.define_choices */
} search;

/* An exception, Ctrl-C's among them, ends the search and stays pending on this thread until the tuner returns. */
static int report_trial(void *user_data, const gantry_trial *trial) {
    const search *self = user_data;
    PyGILState_STATE state = PyGILState_Ensure();
    int stop = PyErr_Occurred() || PyErr_CheckSignals() != 0;
    if (!stop && self->on_trial != Py_None) {
        PyObject *record = record_of_trial(trial, self->dimensions);
        PyObject *answer = record ? PyObject_CallOneArg(self->on_trial, record) : NULL;
        stop = !answer || PyObject_IsTrue(answer) != 0;
        Py_XDECREF(answer);
        Py_XDECREF(record);
    }
    PyGILState_Release(state);
    return stop;
}

static bool read_options(search *self, PyObject *keywords) {
    static char *names[] = {"budget", "define_choices", "tolerance", "float_size", "again", "store", "on_trial", NULL};
    gantry_tune_options *options = &self->options;
    double budget = 1;
    int float_size = 0, again = false, store = true;
    PyObject *choices = Py_None;
    if (!parse_keywords(keywords, "|$dOdippO:tune", names, &budget, &choices, &options->tolerance, &float_size, &again,
                        &store, &self->on_trial))
        return false;
    if (!(budget >= 1e-9 && budget <= 1e9))
        return MISUSE(&(subject){.name = "budget"}, "must be a positive number of seconds");
    options->budget_nanoseconds = (uint64_t)(budget * 1e9);
    options->float_size = (uint32_t)float_size;
    options->flags = (again ? GANTRY_TUNE_AGAIN : 0U) | (store ? 0U : GANTRY_TUNE_NO_STORE);
    self->choices = call_python("gantry._program", "spell_choices", "{sO}", "choices", choices);
    return self->choices && (options->define_choices = list_of_strings(self->choices)) != NULL;
}

/* The tuner knows only Gantry's own allocations. A bare address has no size, so the tuner is left to refuse it. */
static bool list_written(search *self, const kernel_call *call) {
    uint32_t count = call->launch.arg_count;
    gantry_memory_span *spans = PyMem_Calloc(count, sizeof *spans);
    if (!(self->options.written = spans)) {
        PyErr_NoMemory();
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const array_view *view = &call->views[i];
        if (!argument_is_array(&call->args[i], view) || !view->address) continue;
        spans[self->options.written_count++] = (gantry_memory_span){view->address, view->is_written ? view->bytes : 0};
    }
    return true;
}

/* `on_trial` may give a tensor other memory. */
static bool pin_arrays(kernel_call *call) {
    for (array_view *view = call->views; view < call->views + call->launch.arg_count; view++) {
        if (!view->owner) continue;
        PyObject *pin = pin_view(view);
        if (!pin) return false;
        Py_SETREF(view->owner, pin);
        view->is_tensor = false;
    }
    return true;
}

static kernel_object *run(search *self, kernel_call *call, gantry_queue *queue) {
    gantry_tune_result result = GANTRY_INIT(gantry_tune_result);
    gantry_kernel *handle;
    gantry_status status =
        WITHOUT_GIL(gantry_kernel_tune(queue, call->kernel->handle, &call->launch, &self->options, &result, &handle));
    if (PyErr_Occurred() || !succeeded(status)) {
        gantry_kernel_release(handle);
        return NULL;
    }
    kernel_object *tuned = kernel_adopt(call->kernel->device, handle, NULL);
    if (tuned && !(tuned->tuning = record_of_tuning(&result, self->dimensions))) Py_CLEAR(tuned);
    return tuned;
}

static kernel_object *tune_call(kernel_call *call, PyObject *keywords) {
    search self = {.options = {.struct_size = sizeof self.options, .on_trial = report_trial, .user_data = &self},
                   .dimensions = count_dimensions(call->launch.extent.dimensions, call->launch.group_size),
                   .on_trial = Py_None};
    kernel_object *tuned = NULL;
    submission work;
    if (launch_check_extent(call) && read_options(&self, keywords) && list_written(&self, call) &&
        launch_open_submission(&work, call)) {
        work.queue->may_wait_on_release = true;
        if (pin_arrays(call) && submission_start(&work)) tuned = run(&self, call, work.queue->handle);
        submission_close(&work);
    }
    PyMem_Free((void *)self.options.written);
    PyMem_Free((void *)self.options.define_choices);
    Py_XDECREF(self.choices);
    return tuned;
}

PyObject *tune_kernel(kernel_object *kernel, PyObject *const *values, Py_ssize_t count, PyObject *names) {
    kernel_call call;
    kernel_object *tuned = NULL;
    PyObject *rest = PyDict_New();
    if (rest && call_open(&call, kernel, values, count, names, (call_options){.rest = rest})) {
        tuned = tune_call(&call, rest);
        call_close(&call);
    }
    Py_XDECREF(rest);
    return (PyObject *)tuned;
}
