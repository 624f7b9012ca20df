/* gantry.Array: memory that Gantry allocates, with a shape and a type. */
#ifndef PYTHON_ARRAY_H
#define PYTHON_ARRAY_H

#include "device.h"

enum { ARRAY_MAX_DIMENSIONS = 8 };

typedef struct array_object {
    PyObject_HEAD
    device_object *device;
    gantry_memory_kind kind;
    void *address;
    uint64_t bytes;
    element element;
    int32_t dimensions;
    Py_ssize_t shape[ARRAY_MAX_DIMENSIONS];
    Py_ssize_t byte_strides[ARRAY_MAX_DIMENSIONS];
} array_object;

extern PyTypeObject array_type;

/* Device.allocate. */
PyObject *array_allocate(device_object *device, PyObject *args, PyObject *keywords);

dlpack_device array_get_place(const array_object *self);
bool array_get_view(array_object *self, array_view *view);

/* What array_export.c gives other libraries: the buffer protocol and DLPack. */
int array_get_buffer(array_object *self, Py_buffer *buffer, int flags);
PyObject *array_export(array_object *self, PyObject *args, PyObject *keywords);
PyObject *array_export_place(array_object *self, PyObject *unused);

#endif
