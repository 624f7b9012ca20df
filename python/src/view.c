#include "view.h"

#include "array.h"
#include "pytorch.h"
#include "views/views.h"

typedef enum array_library { OTHER, GANTRY, PYTORCH, CUPY } array_library;

typedef struct array_kind {
    PyTypeObject *type;
    array_library library;
    const dlpack_exchange *exchange;
} array_kind;

static array_kind classify(PyTypeObject *type) {
    array_kind kind = {type, OTHER, exchange_find(type)};
    if (type == &array_type)
        kind.library = GANTRY;
    else if (pytorch_recognize(type))
        kind.library = PYTORCH;
    else if (cupy_recognize(type))
        kind.library = CUPY;
    return kind;
}

static array_kind kind_of(PyTypeObject *type) {
    static array_kind known[16];
    static size_t oldest;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].type == type) return known[i];
    array_kind kind = classify(type), *slot = &known[oldest++ % COUNT_OF(known)];
    PyTypeObject *forgotten = slot->type;
    Py_INCREF(type);
    *slot = kind;
    Py_XDECREF(forgotten);
    return kind;
}

/* After a way that doesn't suit this array, as the buffer protocol doesn't suit one on a GPU. */
static bool start_again(array_view *view) {
    if (!PyErr_ExceptionMatches(PyExc_Exception)) return false;
    PyErr_Clear();
    *view = (array_view){0};
    return true;
}

static bool look(PyObject *array, bool needs_rows, array_view *view) {
    array_kind kind = kind_of(Py_TYPE(array));
    switch (kind.library) {
    case GANTRY: return array_get_view((array_object *)array, view);
    case PYTORCH: return view_from_tensor(array, kind.exchange, needs_rows, view);
    case CUPY: return view_from_cupy(array, needs_rows, view) || (start_again(view) && view_from_python(array, view));
    case OTHER: break;
    }
    if (PyObject_CheckBuffer(array)) {
        PyObject *buffer = PyMemoryView_FromObject(array);
        if (buffer) return view_from_memoryview(buffer, view);
        if (!start_again(view)) return false;
    }
    return kind.exchange ? view_from_exchange(array, kind.exchange, view) : view_from_python(array, view);
}

bool view_open(PyObject *array, bool needs_rows, const subject *what, array_view *view) {
    *view = (array_view){0};
    if (look(array, needs_rows, view)) return true;
    view_close(view);
    return REFUSE(what, "(%s) can't be used as an array", Py_TYPE(array)->tp_name);
}

bool view_is_reachable(const array_view *view, const device_object *device) {
    dlpack_device place = view->place, own = device->place;
    if (place.type == own.type && own.type != DLPACK_OTHER_DEVICE)
        return place.index == own.index || place.index < 0 || view->is_address;
    if (view->home == device || view->is_address) return true;
    if (place.type == DLPACK_CUDA_HOST || place.type == DLPACK_CUDA_MANAGED)
        return own.type == DLPACK_CUDA || own.type == DLPACK_CPU;
    return place.type == DLPACK_ROCM_HOST && (own.type == DLPACK_ROCM || own.type == DLPACK_CPU);
}

PyObject *view_name_place(const array_view *view) {
    if (view->home) return PyUnicode_FromString(view->home->info.name);
    if (view_is_on_host(view)) return PyUnicode_FromString("cpu");
    int32_t index = view->place.index;
    switch (view->place.type) {
    case DLPACK_CUDA:
    case DLPACK_CUDA_MANAGED: return PyUnicode_FromFormat(index < 0 ? "cuda" : "cuda:%d", index);
    case DLPACK_ROCM: return PyUnicode_FromFormat("hip:%d", index);
    default: return PyUnicode_FromFormat("a device of DLPack's type %d", view->place.type);
    }
}
