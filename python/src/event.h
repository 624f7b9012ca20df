/* gantry.Event. */
#ifndef PYTHON_EVENT_H
#define PYTHON_EVENT_H

#include "support.h"

typedef struct event_object {
    PyObject_HEAD
    gantry_event *handle;
} event_object;

extern PyTypeObject event_type;

/* Takes the reference to `handle`, even if it fails. */
PyObject *event_adopt(gantry_event *handle);

#endif
