/* gantry.Graph. */
#ifndef PYTHON_GRAPH_H
#define PYTHON_GRAPH_H

#include "device.h"

extern PyTypeObject graph_type;

/* Device.create_graph. */
PyObject *graph_create(device_object *device, PyObject *args, PyObject *keywords);

#endif
