/* One description for every library's arrays. view.c chooses among the ways to get it, which views/ holds. */
#ifndef PYTHON_VIEW_H
#define PYTHON_VIEW_H

#include "element.h"

typedef struct device_object device_object;
typedef struct queue_object queue_object;
typedef struct array_view array_view;

/* A library's way to tell the stream that it would use for an array now. */
typedef struct stream_source {
    bool (*get)(const array_view *view, void **stream);
    bool is_shared;  /* all of its arrays on one device have the same stream */
    bool is_current; /* the library orders its later work on it too, so a launch there needs no wait */
} stream_source;

struct array_view {
    PyObject *owner; /* a reference that keeps the memory alive, unless it is a tensor; NULL in an empty view */
    void *address;
    uint64_t bytes;
    uint64_t row_bytes; /* of the last dimension */
    element element;
    dlpack_device place;          /* an index of -1 is unknown */
    device_object *home;          /* the device of a gantry.Array, else NULL */
    const stream_source *streams; /* NULL if nothing is queued for the array */
    const void *stream_detail;    /* the source's own */
    queue_object *stream_queue;   /* over that stream, while a submission is ordered with it; else NULL */
    bool contiguous, read_only;
    bool is_scalar;    /* it has no dimensions */
    bool is_address;   /* a ctypes.c_void_p, which tells nothing but `address` */
    bool is_tensor;    /* the owner is one of PyTorch's, which may let go of its memory at any time */
    bool is_described; /* the owner gave only an address, and may give another the next time */
    bool is_written;   /* the work may write it */
};

/* Refuses what is no array. `row_bytes` may be left at 0 unless `needs_rows`. */
bool view_open(PyObject *array, bool needs_rows, const subject *what, array_view *view);

static inline void view_close(array_view *view) {
    Py_CLEAR(view->owner);
}

static inline bool view_is_on_host(const array_view *view) {
    int32_t type = view->place.type;
    return type == DLPACK_CPU || type == DLPACK_CUDA_HOST || type == DLPACK_ROCM_HOST;
}

/* Whether the device's kernels can use the memory. */
bool view_is_reachable(const array_view *view, const device_object *device);

/* "cpu", "cuda:1" and so on. */
PyObject *view_name_place(const array_view *view);

static inline bool view_check_contiguous(const array_view *view, const subject *what) {
    return view->contiguous || REFUSE(what, "is not contiguous in C order");
}

#endif
