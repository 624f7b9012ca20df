/* CuPy builds a dictionary for __cuda_array_interface__ and asks the driver for __dlpack__, and either costs as much as
 * a launch. Its arrays' attributes are fields behind C descriptors, which are looked up once here. */
#include "views/views.h"

enum { DATA, DTYPE, SIZE, CONTIGUOUS, POINTER, DEVICE, FIELD_COUNT };

static struct {
    PyObject *array_type; /* set last */
    PyObject *fields[FIELD_COUNT];
    PyObject *get_current_stream, *pointer_name;
    int32_t device_type;
} cupy;

static bool find_field(PyObject *type, const char *name, int field) {
    Py_XSETREF(cupy.fields[field], type ? PyObject_GetAttrString(type, name) : NULL);
    return cupy.fields[field] && Py_TYPE(cupy.fields[field])->tp_descr_get;
}

static bool find_all(PyObject *array_type) {
    PyObject *pointer_type = find_imported("cupy", "cuda.MemoryPointer");
    PyObject *is_hip = find_imported("cupy", "cuda.runtime.is_hip");
    Py_XSETREF(cupy.get_current_stream, find_imported("cupy", "cuda.get_current_stream"));
    Py_XSETREF(cupy.pointer_name, PyUnicode_InternFromString("ptr"));
    cupy.device_type = is_hip && PyObject_IsTrue(is_hip) == 1 ? DLPACK_ROCM : DLPACK_CUDA;
    bool found = is_hip && cupy.get_current_stream && cupy.pointer_name && find_field(array_type, "data", DATA) &&
                 find_field(array_type, "dtype", DTYPE) && find_field(array_type, "size", SIZE) &&
                 find_field(array_type, "_c_contiguous", CONTIGUOUS) && find_field(pointer_type, "ptr", POINTER) &&
                 find_field(pointer_type, "device_id", DEVICE);
    Py_XDECREF(pointer_type);
    Py_XDECREF(is_hip);
    PyErr_Clear();
    return found;
}

bool cupy_recognize(PyTypeObject *type) {
    if (!cupy.array_type) {
        PyObject *array_type = find_imported("cupy", "ndarray");
        if (array_type && PyType_Check(array_type) && find_all(array_type)) cupy.array_type = Py_NewRef(array_type);
        Py_XDECREF(array_type);
    }
    return cupy.array_type && PyType_IsSubtype(type, (PyTypeObject *)cupy.array_type);
}

/* A descriptor checks the object's type itself. */
static PyObject *get_field(PyObject *object, int field) {
    return Py_TYPE(cupy.fields[field])->tp_descr_get(cupy.fields[field], object, (PyObject *)Py_TYPE(object));
}

/* Takes the reference to `number`, which may be NULL. */
static bool take_integer(PyObject *number, Py_ssize_t *value) {
    if (!number) return false;
    *value = PyLong_AsSsize_t(number);
    Py_DECREF(number);
    return *value != -1 || !PyErr_Occurred();
}

static bool ask_element(PyObject *dtype, element *type) {
    PyObject *answer = call_python("gantry._arrays", "describe_dtype", "{sO}", "dtype", dtype);
    int kind;
    bool found = answer && PyArg_ParseTuple(answer, "CI", &kind, &type->size);
    if (found) *type = element_of_kind((Py_UCS4)kind, type->size);
    Py_XDECREF(answer);
    return found;
}

static bool read_element(PyObject *array, element *type) {
    static struct {
        PyObject *dtype;
        element type;
    } known[16];
    static size_t oldest;
    PyObject *dtype = get_field(array, DTYPE);
    if (!dtype) return false;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].dtype != dtype) continue;
        *type = known[i].type;
        Py_DECREF(dtype);
        return true;
    }
    bool found = ask_element(dtype, type);
    if (found) {
        size_t slot = oldest++ % COUNT_OF(known);
        known[slot].type = *type;
        Py_XSETREF(known[slot].dtype, Py_NewRef(dtype));
    }
    Py_DECREF(dtype);
    return found;
}

static bool get_stream(const array_view *view, void **stream) {
    PyObject *index = PyLong_FromLong(view->place.index);
    PyObject *current = index ? PyObject_CallOneArg(cupy.get_current_stream, index) : NULL;
    Py_ssize_t handle = 0;
    bool found = current && take_integer(PyObject_GetAttr(current, cupy.pointer_name), &handle);
    *stream = (void *)handle;
    Py_XDECREF(current);
    Py_XDECREF(index);
    return found;
}

static bool read_row(PyObject *array, array_view *view) {
    PyObject *shape = PyObject_GetAttrString(array, "shape");
    Py_ssize_t dimensions = shape ? PySequence_Size(shape) : -1, row = 1;
    bool found = dimensions == 0 || (dimensions > 0 && take_integer(PySequence_GetItem(shape, -1), &row));
    view->row_bytes = (uint64_t)row * view->element.size;
    Py_XDECREF(shape);
    return found;
}

bool view_from_cupy(PyObject *array, bool needs_rows, array_view *view) {
    static const stream_source source = {get_stream, .is_shared = true, .is_current = true};
    Py_ssize_t address, index, count, contiguous;
    PyObject *data = get_field(array, DATA);
    bool found = data && take_integer(get_field(data, POINTER), &address) &&
                 take_integer(get_field(data, DEVICE), &index) && take_integer(get_field(array, SIZE), &count) &&
                 take_integer(get_field(array, CONTIGUOUS), &contiguous) && read_element(array, &view->element) &&
                 (!needs_rows || read_row(array, view));
    Py_XDECREF(data);
    if (!found) return false;
    view->owner = Py_NewRef(array);
    view->address = (void *)address;
    view->bytes = (uint64_t)count * view->element.size;
    view->place = (dlpack_device){cupy.device_type, (int32_t)index};
    view->contiguous = contiguous;
    view->streams = &source;
    return true;
}
