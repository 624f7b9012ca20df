#include "errors.h"

static void raise_object(PyObject *error) {
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

void raise_last_error(void) {
    const gantry_error *last = gantry_last_error();
    raise_object(call_python("gantry._errors", "from_status", "{sI ss sN si}", "status", last->status, "reason",
                             last->reason, "message", decode_text(last->message), "vendor_code", last->vendor_code));
}

void report_unraisable(gantry_status status) {
    if (status == GANTRY_OK) return;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    raise_last_error();
    PyErr_WriteUnraisable(NULL);
    PyErr_Restore(type, value, traceback);
}

PyObject *subject_describe(const subject *what) {
    if (!what->kernel) return PyUnicode_FromString(what->name);
    if (!*what->name) return PyUnicode_FromFormat("argument %u of kernel '%s'", what->index, what->kernel);
    return PyUnicode_FromFormat("argument %u ('%s') of kernel '%s'", what->index, what->name, what->kernel);
}

static PyObject *take_pending(void) {
    if (!PyErr_Occurred()) Py_RETURN_NONE;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback) PyException_SetTraceback(value, traceback);
    Py_DECREF(type);
    Py_XDECREF(traceback);
    return value;
}

void raise_about(const subject *what, const char *reason, const char *format, ...) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception)) return;
    PyObject *cause = take_pending();
    va_list values;
    va_start(values, format);
    PyObject *complaint = PyUnicode_FromFormatV(format, values);
    va_end(values);
    raise_object(call_python("gantry._errors", "about", "{sN sN ss sN}", "subject",
                             complaint ? subject_describe(what) : NULL, "complaint", complaint, "reason", reason,
                             "cause", cause));
}
