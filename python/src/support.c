#include "support.h"

PyObject *call_python(const char *module, const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *keywords = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *imported = keywords ? PyImport_ImportModule(module) : NULL;
    PyObject *function = imported ? PyObject_GetAttrString(imported, name) : NULL;
    PyObject *result = function ? PyObject_VectorcallDict(function, NULL, 0, keywords) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(imported);
    Py_XDECREF(keywords);
    return result;
}

bool parse_keywords(PyObject *keywords, const char *format, char **names, ...) {
    PyObject *none = PyTuple_New(0);
    va_list outputs;
    va_start(outputs, names);
    bool parsed = none && PyArg_VaParseTupleAndKeywords(none, keywords, format, names, outputs);
    va_end(outputs);
    Py_XDECREF(none);
    return parsed;
}

PyObject *find_imported(const char *module, const char *path) {
    PyObject *found = Py_XNewRef(PyDict_GetItemString(PyImport_GetModuleDict(), module));
    while (found && *path) {
        size_t length = strcspn(path, ".");
        PyObject *name = PyUnicode_FromStringAndSize(path, (Py_ssize_t)length);
        Py_SETREF(found, name ? PyObject_GetAttr(found, name) : NULL);
        Py_XDECREF(name);
        path += length + (path[length] == '.');
    }
    if (!found) PyErr_Clear();
    return found;
}

PyObject *decode_text(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

PyObject *tuple_of_sizes(const uint64_t *sizes, uint32_t count) {
    PyObject *tuple = PyTuple_New(count);
    for (uint32_t i = 0; tuple && i < count; i++) {
        PyObject *size = PyLong_FromUnsignedLongLong(sizes[i]);
        if (size)
            PyTuple_SET_ITEM(tuple, i, size);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *tuple_of_small_sizes(const uint32_t *sizes, uint32_t count) {
    return tuple_of_sizes((const uint64_t[]){sizes[0], sizes[1], sizes[2]}, count < 3 ? count : 3);
}

const char **list_of_strings(PyObject *tuple) {
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    const char **strings = PyMem_Calloc((size_t)count + 1, sizeof *strings);
    if (!strings) PyErr_NoMemory();
    for (Py_ssize_t i = 0; strings && i < count; i++) {
        if (PyArg_Parse(PyTuple_GET_ITEM(tuple, i), "s", &strings[i])) continue;
        PyMem_Free(strings);
        strings = NULL;
    }
    return strings;
}
