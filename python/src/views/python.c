#include "views/views.h"

static bool get_stream(const array_view *view, void **stream) {
    *stream = (void *)view->stream_detail;
    return true;
}

/* A gantry._arrays.Memory. */
static bool read_memory(PyObject *memory, PyObject *array, array_view *view) {
    unsigned long long address, bytes, row_bytes;
    int kind, contiguous;
    uint32_t size;
    if (!PyArg_ParseTuple(memory, "KKK(CI)(ii)p", &address, &bytes, &row_bytes, &kind, &size, &view->place.type,
                          &view->place.index, &contiguous))
        return false;
    view->owner = Py_NewRef(array);
    view->is_described = true;
    view->address = (void *)(uintptr_t)address;
    view->bytes = bytes;
    view->row_bytes = row_bytes;
    view->element = element_of_kind((Py_UCS4)kind, size);
    view->contiguous = contiguous;
    return true;
}

/* A gantry._arrays.Export. */
static bool read_export(PyObject *export, PyObject *array, array_view *view) {
    static const stream_source current = {get_stream, .is_current = true}, earlier = {.get = get_stream};
    PyObject *memory, *stream;
    int read_only, is_current;
    if (!PyArg_ParseTuple(export, "OpOp", &memory, &read_only, &stream, &is_current)) return false;
    if (stream != Py_None) {
        view->streams = is_current ? &current : &earlier;
        view->stream_detail = PyLong_AsVoidPtr(stream);
        if (PyErr_Occurred()) return false;
    }
    bool is_read = PyTuple_Check(memory)        ? read_memory(memory, array, view)
                   : PyMemoryView_Check(memory) ? view_from_memoryview(Py_NewRef(memory), view)
                                                : view_from_capsule(memory, view);
    if (!is_read) return false;
    view->read_only |= read_only != 0;
    return true;
}

bool view_from_python(PyObject *array, array_view *view) {
    PyObject *export = call_python("gantry._arrays", "export", "{sO}", "array", array);
    bool found = export && read_export(export, array, view);
    Py_XDECREF(export);
    return found;
}
