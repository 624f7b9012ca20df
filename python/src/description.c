#include "description.h"

#define KEYWORDS(X)                               \
    X(RANGE, "range")                             \
    X(GROUPS, "groups")                           \
    X(GROUP_SIZE, "group_size")                   \
    X(QUEUE, "queue")                             \
    X(SCRATCH, "scratch_bytes")                   \
    X(SCRATCH_PER_ITEM, "scratch_bytes_per_item") \
    X(COOPERATIVE, "cooperative")                 \
    X(CHECKS_BOUNDS, "checks_bounds")             \
    X(CLUSTER_SIZE, "cluster_size")               \
    X(OFFSET, "offset")

#define AS_CONSTANT(constant, text) constant,
#define AS_TEXT(constant, text) text,
typedef enum keyword { KEYWORDS(AS_CONSTANT) UNKNOWN_KEYWORD } keyword;
static const char *const spellings[] = {KEYWORDS(AS_TEXT)};
static PyObject *interned[UNKNOWN_KEYWORD];

bool description_setup(void) {
    for (keyword i = 0; i < UNKNOWN_KEYWORD; i++)
        if (!(interned[i] = PyUnicode_InternFromString(spellings[i]))) return false;
    return true;
}

/* The names in a call's own text are interned. */
static keyword find_keyword(PyObject *name) {
    for (keyword i = 0; i < UNKNOWN_KEYWORD; i++)
        if (name == interned[i]) return i;
    for (keyword i = 0; i < UNKNOWN_KEYWORD; i++)
        if (PyUnicode_Compare(name, interned[i]) == 0) return i;
    return UNKNOWN_KEYWORD;
}

static bool read_size(PyObject *value, uint64_t least, uint64_t most, const subject *what, uint64_t *size) {
    PyObject *integer = PyNumber_Index(value);
    *size = integer ? PyLong_AsUnsignedLong(integer) : UINT64_MAX;
    Py_XDECREF(integer);
    if (!(*size == UINT64_MAX && PyErr_Occurred()) && *size >= least && *size <= most) return true;
    if (PyErr_ExceptionMatches(PyExc_Exception)) PyErr_Clear();
    return MISUSE(what, "takes integers from %llu to %llu, not %R", (unsigned long long)least, (unsigned long long)most,
                  value);
}

/* Gives how many there were, or 0. */
static uint32_t read_sizes(PyObject *value, uint64_t least, uint64_t most, const subject *what, uint64_t sizes[3]) {
    if (!PyTuple_Check(value) && !PyList_Check(value)) return read_size(value, least, most, what, &sizes[0]);
    PyObject *tuple = PySequence_Tuple(value);
    if (!tuple) return 0;
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    bool read = (count >= 1 && count <= 3) || MISUSE(what, "takes one to three sizes, not %zd", count);
    for (Py_ssize_t i = 0; read && i < count; i++)
        read = read_size(PyTuple_GET_ITEM(tuple, i), least, most, what, &sizes[i]);
    Py_DECREF(tuple);
    return read ? (uint32_t)count : 0;
}

static bool read_small_sizes(PyObject *value, const subject *what, uint32_t sizes[3]) {
    uint64_t wide[3] = {0};
    if (!read_sizes(value, 1, UINT32_MAX, what, wide)) return false;
    for (int i = 0; i < 3; i++) sizes[i] = (uint32_t)wide[i];
    return true;
}

static bool read_extent(PyObject *value, gantry_extent_kind kind, const subject *what, gantry_extent *extent) {
    if (extent->kind != GANTRY_EXTENT_NONE) return MISUSE(what, "is a second extent; give either range or groups");
    if (kind == GANTRY_EXTENT_GROUPS && PyUnicode_Check(value)) {
        extent->kind = GANTRY_EXTENT_MAX_GROUPS;
        return PyUnicode_CompareWithASCIIString(value, "max") == 0 ||
               MISUSE(what, "takes sizes or 'max', not %R", value);
    }
    extent->kind = kind;
    extent->dimensions = read_sizes(value, 0, UINT64_MAX, what, extent->size);
    return extent->dimensions != 0;
}

static bool read_flag(PyObject *value, uint32_t flag, uint32_t *flags) {
    int truth = PyObject_IsTrue(value);
    if (truth > 0) *flags |= flag;
    return truth >= 0;
}

static bool read_value(keyword which, PyObject *value, gantry_launch_desc *launch, PyObject **queue) {
    const subject *what = &(subject){.name = spellings[which]};
    switch (which) {
    case RANGE: return read_extent(value, GANTRY_EXTENT_RANGE, what, &launch->extent);
    case GROUPS: return read_extent(value, GANTRY_EXTENT_GROUPS, what, &launch->extent);
    case GROUP_SIZE: return read_small_sizes(value, what, launch->group_size);
    case CLUSTER_SIZE: return read_small_sizes(value, what, launch->cluster_size);
    case OFFSET: return read_sizes(value, 0, UINT64_MAX, what, launch->offset) != 0;
    case SCRATCH: return read_size(value, 0, UINT64_MAX, what, &launch->scratch_bytes);
    case SCRATCH_PER_ITEM: return read_size(value, 0, UINT64_MAX, what, &launch->scratch_bytes_per_item);
    case COOPERATIVE: return read_flag(value, GANTRY_LAUNCH_COOPERATIVE, &launch->flags);
    case CHECKS_BOUNDS: return read_flag(value, GANTRY_LAUNCH_CHECKS_BOUNDS, &launch->flags);
    default: *queue = value; return true;
    }
}

#define AS_LISTED(constant, text) " " text ","

bool description_read(PyObject *names, PyObject *const *values, gantry_launch_desc *launch, PyObject **queue,
                      PyObject *rest) {
    *launch = (gantry_launch_desc)GANTRY_INIT(gantry_launch_desc);
    *queue = NULL;
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++) {
        PyObject *name = PyTuple_GET_ITEM(names, i);
        keyword which = find_keyword(name);
        if (which != UNKNOWN_KEYWORD) {
            if (values[i] != Py_None && !read_value(which, values[i], launch, queue)) return false;
        } else if (!rest) {
            PyErr_Format(
                PyExc_TypeError,
                "unexpected keyword %R; a launch takes" KEYWORDS(AS_LISTED) " and the kernel's arguments by position",
                name);
            return false;
        } else if (PyDict_SetItem(rest, name, values[i]) != 0) {
            return false;
        }
    }
    return true;
}
