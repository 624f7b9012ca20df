/* What every file of the binding uses. A function that returns bool gives false, and one that returns a pointer NULL,
 * with an exception set. */
#ifndef PYTHON_SUPPORT_H
#define PYTHON_SUPPORT_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <gantry.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* A method table's entry. The cast is the one that CPython asks for, whatever the method's own signature. */
#define METHOD(name, function, flags, doc) \
    { name, (PyCFunction)(void (*)(void))(function), flags, doc }
#define FAST_KEYWORDS (METH_FASTCALL | METH_KEYWORDS)

/* The status of a call that may block, made without the GIL. */
#define WITHOUT_GIL(call)                            \
    __extension__({                                  \
        PyThreadState *saved_ = PyEval_SaveThread(); \
        gantry_status status_ = (call);              \
        PyEval_RestoreThread(saved_);                \
        status_;                                     \
    })

/* The same for a release. */
#define RELEASE_WITHOUT_GIL(call) (void)WITHOUT_GIL(((call), GANTRY_OK))

/* Calls a function or a class of one of the package's Python modules, such as "gantry._records". `format` is
 * Py_BuildValue's, for a dictionary of keyword arguments. */
PyObject *call_python(const char *module, const char *name, const char *format, ...);

/* PyArg_ParseTupleAndKeywords, for a dictionary alone. */
bool parse_keywords(PyObject *keywords, const char *format, char **names, ...);

/* An attribute such as "cuda.runtime.is_hip" of a module that the program has imported; else NULL, with no exception.
 */
PyObject *find_imported(const char *module, const char *path);

/* A compiler's or a driver's text, which may be in any encoding, or be cut inside a character. */
PyObject *decode_text(const char *text);

/* The first `count` of the sizes, as a tuple. */
PyObject *tuple_of_sizes(const uint64_t *sizes, uint32_t count);
PyObject *tuple_of_small_sizes(const uint32_t *sizes, uint32_t count);

/* A list of strings that ends with NULL, from a tuple of str, which must outlive it. Free it with PyMem_Free. */
const char **list_of_strings(PyObject *tuple);

#endif
