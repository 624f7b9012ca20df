#include "event.h"

#include "keeper.h"
#include "waiting.h"

PyObject *event_adopt(gantry_event *handle) {
    event_object *self = PyObject_New(event_object, &event_type);
    if (self)
        self->handle = handle;
    else
        gantry_event_release(handle);
    return (PyObject *)self;
}

static void event_dealloc(event_object *self) {
    gantry_event_release(self->handle);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *event_wait(event_object *self, PyObject *Py_UNUSED(unused)) {
    if (!wait_for_event(self->handle)) return NULL;
    keepers_collect();
    Py_RETURN_NONE;
}

static PyObject *event_is_complete(event_object *self, PyObject *Py_UNUSED(unused)) {
    uint32_t complete;
    if (!succeeded(gantry_event_is_complete(self->handle, &complete))) return NULL;
    if (complete) keepers_collect();
    return PyBool_FromLong(complete);
}

static PyObject *event_seconds_since(event_object *self, PyObject *args) {
    event_object *start;
    int64_t nanoseconds;
    if (!PyArg_ParseTuple(args, "O!:seconds_since", &event_type, &start) || !wait_for_event(start->handle) ||
        !wait_for_event(self->handle) ||
        !succeeded(WITHOUT_GIL(gantry_event_elapsed(start->handle, self->handle, &nanoseconds))))
        return NULL;
    keepers_collect();
    return PyFloat_FromDouble((double)nanoseconds / 1e9);
}

static PyObject *event_get_native(event_object *self, void *Py_UNUSED(closure)) {
    void *native;
    return succeeded(gantry_event_get_native(self->handle, &native)) ? PyLong_FromVoidPtr(native) : NULL;
}

static PyMethodDef methods[] = {
    METHOD("wait", event_wait, METH_NOARGS, "wait($self, /)\n--\n\nBlocks until the event completes."),
    METHOD("is_complete", event_is_complete, METH_NOARGS, "is_complete($self, /)\n--\n\nWhether it has completed."),
    METHOD("seconds_since", event_seconds_since, METH_VARARGS,
           "seconds_since($self, start, /)\n--\n\nBlocks until both complete, and gives the device's time between."),
    {0}};

static PyGetSetDef attributes[] = {{"native", (getter)event_get_native, NULL, "The driver's own handle.", NULL}, {0}};

PyTypeObject event_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "gantry.Event",
    .tp_doc = "A place in a queue.",
    .tp_basicsize = sizeof(event_object),
    .tp_dealloc = (destructor)event_dealloc,
    .tp_methods = methods,
    .tp_getset = attributes,
};
