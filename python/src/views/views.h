/* The ways to look at an array. Each fills a zeroed view, and leaves it empty if it fails. */
#ifndef PYTHON_VIEWS_VIEWS_H
#define PYTHON_VIEWS_VIEWS_H

#include "view.h"

/* The buffer protocol. The view takes the reference to the memoryview, which keeps its array from being resized. */
bool view_from_memoryview(PyObject *memoryview, array_view *view);

/* A DLPack capsule, which is left unconsumed and becomes the view's owner. */
bool view_from_capsule(PyObject *capsule, array_view *view);

/* DLPack's C exchange interface. The first gives NULL, and no exception, for a type that has none of this version. */
const dlpack_exchange *exchange_find(PyTypeObject *type);
bool view_from_exchange(PyObject *array, const dlpack_exchange *exchange, array_view *view);

/* Its parts: the quicker export, which names no owner and can't say that an array is read-only; and the streams. */
bool view_describe_borrowed(PyObject *array, const dlpack_exchange *exchange, array_view *view);
void exchange_name_streams(const dlpack_exchange *exchange, array_view *view);

/* One of PyTorch's, whose type's exchange interface may be NULL. */
bool view_from_tensor(PyObject *tensor, const dlpack_exchange *exchange, bool needs_rows, array_view *view);

/* CuPy's own attributes, since it has no exchange interface. The first is false, with no exception, for another
 * library's type, and for a CuPy that lacks any of them. */
bool cupy_recognize(PyTypeObject *type);
bool view_from_cupy(PyObject *array, bool needs_rows, array_view *view);

/* __dlpack__ and __cuda_array_interface__, which gantry._arrays calls. */
bool view_from_python(PyObject *array, array_view *view);

#endif
