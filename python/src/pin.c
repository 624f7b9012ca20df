#include "pin.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>

#include "pytorch.h"

/* ---- Allocations, which PyTorch may free on any thread, without the GIL ------------------------------------------ */

typedef struct allocation {
    void *context; /* which is all that a deleter is given */
    void (*deleter)(void *context);
    atomic_uint owners; /* PyTorch, and each pin */
} allocation;

static void *allocations; /* a tree of those that PyTorch still owns */
static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    pthread_mutex_lock(&allocations_lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&allocations_lock);
}

static int compare(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const allocation *)first)->context, b = (uintptr_t)((const allocation *)second)->context;
    return (a > b) - (a < b);
}

static allocation *find_locked(void *context) {
    allocation **node = tfind(&(allocation){.context = context}, &allocations, compare);
    return node ? *node : NULL;
}

static void release(allocation *self) {
    if (--self->owners) return;
    self->deleter(self->context);
    free(self);
}

static void release_for_pytorch(void *context) {
    lock();
    allocation *self = find_locked(context);
    tdelete(self, &allocations, compare);
    unlock();
    release(self);
}

/* The deleter is never given back, since another thread may be using the storage whenever a pin is dropped. */
static allocation *adopt_locked(pytorch_memory *memory) {
    allocation *self = malloc(sizeof *self);
    if (self) *self = (allocation){memory->context, memory->deleter, 1};
    if (self && tsearch(self, &allocations, compare)) {
        memory->deleter = release_for_pytorch;
        return self;
    }
    free(self);
    return NULL;
}

/* Only memory that some storage borrows can have another's context, and then either owner keeps it. */
static allocation *share(pytorch_memory *memory) {
    lock();
    allocation *self = find_locked(memory->context);
    if (!self) self = adopt_locked(memory);
    if (self) self->owners++;
    unlock();
    return self;
}

/* ---- Pins -------------------------------------------------------------------------------------------------------- */

typedef struct pin_object {
    PyObject_HEAD
    PyObject *storage;
    const pytorch_memory *current; /* the storage's, which may have changed */
    allocation *held;
} pin_object;

/* From each pinned storage to its newest pin's address. */
static PyObject *pins;

static pin_object *find_pin(PyObject *storage) {
    PyObject *address = PyDict_GetItemWithError(pins, storage);
    return address ? PyLong_AsVoidPtr(address) : NULL;
}

static void pin_dealloc(pin_object *self) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (find_pin(self->storage) == self && PyDict_DelItem(pins, self->storage) != 0) PyErr_Clear();
    if (self->held) release(self->held);
    PyErr_Restore(type, value, traceback);
    Py_DECREF(self->storage);
    Py_TYPE(self)->tp_free(self);
}

static PyTypeObject pin_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "gantry._core.Pin",
    .tp_basicsize = sizeof(pin_object),
    .tp_dealloc = (destructor)pin_dealloc,
};

bool pins_setup(void) {
    if (pthread_atfork(lock, unlock, unlock) != 0) return PyErr_NoMemory() != NULL;
    return (pins = PyDict_New()) && PyType_Ready(&pin_type) == 0;
}

static PyObject *make_pin(PyObject *storage, pytorch_memory *memory) {
    pin_object *self = PyObject_New(pin_object, &pin_type);
    if (!self) return NULL;
    self->storage = Py_NewRef(storage);
    self->current = memory;
    self->held = share(memory);
    PyObject *address = self->held ? PyLong_FromVoidPtr(self) : PyErr_NoMemory();
    if (!address || PyDict_SetItem(pins, storage, address) != 0) Py_CLEAR(self);
    Py_XDECREF(address);
    return (PyObject *)self;
}

/* PyTorch knows memory that processes share by its deleter, and leaves it where it is. */
static PyObject *pin_storage(PyObject *storage) {
    pin_object *known = find_pin(storage);
    if (known && known->current->context == known->held->context) return Py_NewRef(known);
    pytorch_memory *memory = PyErr_Occurred() ? NULL : pytorch_find_memory(storage);
    bool stays = !memory || !memory->context;
    if (PyErr_Occurred() || (!stays && memory->deleter != release_for_pytorch && !pytorch_is_shared(storage, &stays)))
        return NULL;
    return stays ? Py_NewRef(storage) : make_pin(storage, memory);
}

PyObject *pin_view(const array_view *view) {
    if (!view->is_tensor) return Py_NewRef(view->owner);
    PyObject *storage = pytorch_get_storage(view);
    if (storage && view_is_on_host(view)) Py_SETREF(storage, pin_storage(storage));
    return storage;
}
