#include "pin.h"

#include "pytorch.h"

typedef struct pin_object {
    PyObject_HEAD
    PyObject *storage;
    bool *resizable;
} pin_object;

/* From each pinned storage to its pin's address. */
static PyObject *pins;

static void pin_dealloc(pin_object *self) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (PyDict_DelItem(pins, self->storage) != 0) PyErr_Clear();
    PyErr_Restore(type, value, traceback);
    *self->resizable = true;
    Py_DECREF(self->storage);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject pin_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "gantry._core.Pin",
    .tp_basicsize = sizeof(pin_object),
    .tp_dealloc = (destructor)pin_dealloc,
};

bool pins_setup(void) {
    return (pins = PyDict_New()) && PyType_Ready(&pin_type) == 0;
}

static PyObject *pin_storage(PyObject *storage) {
    PyObject *known = PyDict_GetItemWithError(pins, storage);
    if (known) return Py_NewRef((PyObject *)PyLong_AsVoidPtr(known));
    bool *resizable = PyErr_Occurred() ? NULL : pytorch_find_resizable_flag(storage);
    if (!resizable || !*resizable) return PyErr_Occurred() ? NULL : Py_NewRef(storage);

    pin_object *self = PyObject_New(pin_object, &pin_type);
    if (!self) return NULL;
    self->storage = Py_NewRef(storage);
    self->resizable = resizable;
    *resizable = false;
    PyObject *address = PyLong_FromVoidPtr(self);
    if (!address || PyDict_SetItem(pins, storage, address) != 0) Py_CLEAR(self);
    Py_XDECREF(address);
    return (PyObject *)self;
}

PyObject *pin_view(const array_view *view) {
    if (!view->is_tensor) return Py_NewRef(view->owner);
    PyObject *storage = pytorch_get_storage(view), *pin = storage ? pin_storage(storage) : NULL;
    Py_XDECREF(storage);
    return pin;
}
