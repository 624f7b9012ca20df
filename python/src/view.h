/* One description for every library's arrays. view.c chooses among the ways to get it, which views/ holds. */
#ifndef PYTHON_VIEW_H
#define PYTHON_VIEW_H

#include "element.h"

typedef struct device_object device_object;
typedef struct array_view array_view;

/* A library's way to tell the stream that it would use for an array now. */
typedef struct stream_source {
    bool (*get)(const array_view *view, void **stream);
    bool is_shared;  /* all of its arrays on one device have the same stream */
    bool is_current; /* the library orders its later work on it too, so a launch there needs no wait */
} stream_source;

struct array_view {
    PyObject *owner; /* a reference that keeps the memory alive; NULL in an empty view */
    void *address;
    uint64_t bytes;
    uint64_t row_bytes; /* of the last dimension */
    element element;
    dlpack_device place;          /* an index of -1 is unknown */
    device_object *home;          /* the device of a gantry.Array, else NULL */
    const stream_source *streams; /* NULL if nothing is queued for the array */
    const void *stream_detail;    /* the source's own */
    bool contiguous, read_only;
    bool is_scalar;     /* it has no dimensions */
    bool is_address;    /* a ctypes.c_void_p, which tells nothing but `address` */
    bool on_own_stream; /* the launch is on the stream that `streams` gave */
};

/* Refuses what is no array. `row_bytes` may be left at 0 unless `needs_rows`. */
bool view_open(PyObject *array, bool needs_rows, const subject *what, array_view *view);

static inline void view_close(array_view *view) {
    Py_CLEAR(view->owner);
}

/* Whether the device's kernels can use the memory. */
bool view_is_reachable(const array_view *view, const device_object *device);

/* "cpu", "cuda:1" and so on. */
PyObject *view_name_place(const array_view *view);

/* Refuses a view that isn't contiguous, or that is read-only and would be written. */
bool view_check_access(const array_view *view, bool written, const subject *what);

#endif
