#include "views/views.h"

/* A field's name stands between colons, and may hold any letter. */
static bool holds_any(const char *format, const char *codes) {
    bool in_name = false;
    for (; *format; format++) {
        in_name ^= *format == ':';
        if (!in_name && strchr(codes, *format)) return true;
    }
    return false;
}

static bool describe(const Py_buffer *buffer, array_view *view) {
    const char *format = buffer->format ? buffer->format : "B";
    if (holds_any(format, ">!O")) {
        PyErr_SetString(PyExc_ValueError, holds_any(format, "O") ? "it holds Python objects" : "it is big-endian");
        return false;
    }
    format += strspn(format, "@=<");
    view->place = (dlpack_device){DLPACK_CPU, 0};
    view->contiguous = PyBuffer_IsContiguous(buffer, 'C');
    view->is_scalar = buffer->ndim == 0;
    view->is_address = view->is_scalar && strcmp(format, "P") == 0;
    if (view->is_address) {
        memcpy(&view->address, buffer->buf, sizeof view->address);
        return true;
    }
    view->address = buffer->buf;
    view->bytes = (uint64_t)buffer->len;
    view->row_bytes = (uint64_t)(buffer->itemsize * (buffer->ndim ? buffer->shape[buffer->ndim - 1] : 1));
    view->element = element_of_format(format, (uint32_t)buffer->itemsize);
    view->read_only = buffer->readonly;
    return true;
}

bool view_from_memoryview(PyObject *memoryview, array_view *view) {
    view->owner = memoryview;
    if (!describe(PyMemoryView_GET_BUFFER(memoryview), view)) view_close(view);
    return view->owner != NULL;
}
