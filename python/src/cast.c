#include "cast.h"

static PyObject *make(PyObject *value, unsigned added) {
    cast_object *self = (cast_object *)cast_type.tp_alloc(&cast_type, 0);
    if (!self) return NULL;
    self->casts = cast_unwrap(&value) | added;
    self->value = Py_NewRef(value);
    return (PyObject *)self;
}

static PyObject *as_const(PyObject *Py_UNUSED(module), PyObject *value) {
    return make(value, CAST_CONST);
}

static PyObject *as_untyped(PyObject *Py_UNUSED(module), PyObject *value) {
    return make(value, CAST_UNTYPED);
}

static int cast_traverse(cast_object *self, visitproc visit, void *arg) {
    Py_VISIT(self->value);
    return 0;
}

static void cast_dealloc(cast_object *self) {
    PyObject_GC_UnTrack(self);
    Py_DECREF(self->value);
    Py_TYPE(self)->tp_free(self);
}

PyTypeObject cast_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "gantry._core.Cast",
    .tp_basicsize = sizeof(cast_object),
    .tp_flags = Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)cast_traverse,
    .tp_dealloc = (destructor)cast_dealloc,
};

PyMethodDef cast_functions[] = {
    METHOD(
        "as_const", as_const, METH_O,
        "as_const($module, array, /)\n--\n\nAn argument that the kernel only reads, though its pointer isn't const."),
    METHOD("as_untyped", as_untyped, METH_O,
           "as_untyped($module, value, /)\n--\n\nAn argument whose bytes the kernel takes for its own type."),
    {0}};
