#include "pytorch.h"

static PyTypeObject *tensor_type;

bool pytorch_recognize(PyTypeObject *type) {
    if (!tensor_type) {
        PyObject *found = find_imported("torch", "Tensor");
        if (found && PyType_Check(found)) tensor_type = (PyTypeObject *)Py_NewRef(found);
        Py_XDECREF(found);
    }
    return tensor_type && PyType_IsSubtype(type, tensor_type);
}

/* conj() only sets a flag, which the exchange interface leaves out. */
bool pytorch_check_values(const array_view *view) {
    if (view->element.code != DLPACK_COMPLEX) return true;
    PyObject *flag = PyObject_CallMethod(view->owner, "is_conj", NULL);
    bool plain = flag == Py_False;
    if (flag && !plain) PyErr_SetString(PyExc_ValueError, "it is a lazy conjugate; call resolve_conj()");
    Py_XDECREF(flag);
    return plain;
}

static bool is_alive(PyObject *weak) {
#if PY_VERSION_HEX < 0x030D0000
    return PyWeakref_GET_OBJECT(weak) != Py_None;
#else
    PyObject *object;
    bool alive = PyWeakref_GetRef(weak, &object) == 1;
    Py_XDECREF(object);
    return alive;
#endif
}

static bool tell(pytorch_stream *stream, const array_view *view) {
    static PyObject *method;
    if (!method && !(method = PyUnicode_InternFromString("record_stream"))) return false;
    if (!stream->stream) {
        PyObject *current = call_python("torch.cuda", "current_stream", "{si}", "device", view->place.index);
        if (!current) return false;
        Py_XSETREF(stream->stream, current);
    }
    PyObject *result = PyObject_CallMethodOneArg(view->owner, method, stream->stream);
    PyObject *weak = result ? PyWeakref_NewRef(view->owner, NULL) : NULL;
    Py_XDECREF(result);
    if (!weak) return false;
    size_t slot = stream->oldest++ % COUNT_OF(stream->told);
    stream->told[slot].tensor = view->owner;
    stream->told[slot].address = view->address;
    Py_XSETREF(stream->told[slot].weak, weak);
    return true;
}

/* A subclass may mean something else by record_stream, and torch.utils.swap_tensors refuses a parameter that has a weak
 * reference. */
bool pytorch_keep(pytorch_stream *stream, const array_view *view) {
    if (Py_TYPE(view->owner) != tensor_type) return false;
    for (size_t i = 0; i < COUNT_OF(stream->told); i++)
        if (stream->told[i].tensor == view->owner && stream->told[i].address == view->address &&
            is_alive(stream->told[i].weak))
            return true;
    if (tell(stream, view)) return true;
    PyErr_Clear();
    return false;
}

void pytorch_stream_clear(pytorch_stream *stream) {
    Py_CLEAR(stream->stream);
    for (size_t i = 0; i < COUNT_OF(stream->told); i++) Py_CLEAR(stream->told[i].weak);
}
