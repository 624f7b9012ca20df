/* gantry.Kernel. */
#ifndef PYTHON_KERNEL_H
#define PYTHON_KERNEL_H

#include "device.h"
#include "parameter.h"

typedef struct kernel_object {
    PyObject_HEAD
    vectorcallfunc call;
    gantry_kernel *handle;
    device_object *device;
    gantry_kernel_info info;
    kernel_parameter *parameters;
    PyObject *find_twin; /* gives the same kernel on another device; NULL if it stays on its own */
    PyObject *twins;     /* a dictionary of its answers, or NULL */
    PyObject *tuning;    /* a gantry.Tuning, or NULL */
    bool stays_loaded;
} kernel_object;

extern PyTypeObject kernel_type;

/* Takes the reference to `handle`, even if it fails. `find_twin` may be NULL. */
kernel_object *kernel_adopt(device_object *device, gantry_kernel *handle, PyObject *find_twin);

/* `device` is a gantry.Device or a name. */
kernel_object *kernel_get_twin(kernel_object *self, PyObject *device);

/* A launch has an argument for each parameter, but may leave out a kernel's only pointer to local memory. */
bool kernel_check_count(const kernel_object *self, uint32_t count);

/* The parameter for argument `index` of `count`. */
kernel_parameter *kernel_get_parameter(const kernel_object *self, uint32_t count, uint32_t index);

/* For work on another library's stream, which may be captured in a graph that outlives every Python object. */
void kernel_keep_loaded(kernel_object *self);

/* Device.create_model. */
PyObject *kernel_create_model(device_object *device, PyObject *args, PyObject *keywords);

#endif
