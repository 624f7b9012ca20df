#include "pytorch.h"

static PyTypeObject *tensor_type;

static struct { PyObject *is_neg, *is_conj, *untyped_storage, *resizable, *is_shared, *record_stream, *cdata; } names;

/* A gantry._pytorch.Internals. */
static struct {
    bool are_found;
    pytorch_functions functions;
    Py_ssize_t memory_offset;
} internals;

bool pytorch_recognize(PyTypeObject *type) {
    if (!tensor_type) {
        PyObject *found = find_imported("torch", "Tensor");
        if (found && PyType_Check(found)) tensor_type = (PyTypeObject *)Py_NewRef(found);
        Py_XDECREF(found);
    }
    return tensor_type && PyType_IsSubtype(type, tensor_type);
}

static bool find_internals(PyObject *tensor) {
    PyObject *found = call_python("gantry._pytorch", "find_internals", "{sO}", "tensor", tensor);
    const char *functions;
    Py_ssize_t size;
    bool read = found && PyArg_ParseTuple(found, "y#n", &functions, &size, &internals.memory_offset);
    if (read && size == sizeof internals.functions) memcpy(&internals.functions, functions, sizeof internals.functions);
    Py_XDECREF(found);
    return internals.are_found = read;
}

bool pytorch_prepare(PyObject *tensor, const pytorch_functions **functions) {
    if (!internals.are_found && !find_internals(tensor)) return false;
    *functions = internals.functions.is_negated ? &internals.functions : NULL;
    return true;
}

static bool ask(PyObject *object, PyObject *method, bool *answer) {
    PyObject *result = PyObject_CallMethodNoArgs(object, method);
    *answer = result == Py_True;
    Py_XDECREF(result);
    return result != NULL;
}

/* A storage can shrink under its tensors, and a resize_ that fails has already changed the shape. */
static bool check_extent(const array_view *view) {
    const pytorch_functions *torch = &internals.functions;
    void *handle = pytorch_handle_of(view->owner);
    int64_t offset = 0, bytes = 0;
    if (!torch->get_offset || torch->get_offset(handle, &offset) || torch->get_storage_bytes(handle, &bytes)) {
        PyObject *found = call_python("gantry._pytorch", "locate", "{sO}", "tensor", view->owner);
        bool read = found && PyArg_ParseTuple(found, "LL", &offset, &bytes);
        Py_XDECREF(found);
        if (!read) return false;
    }
    uint64_t end = (uint64_t)offset * view->element.size + view->bytes;
    if (end <= (uint64_t)bytes) return true;
    PyErr_Format(PyExc_ValueError, "it ends at byte %llu of a storage that has only %lld", (unsigned long long)end,
                 (long long)bytes);
    return false;
}

/* Negating and conjugating only set flags, which DLPack leaves out. */
bool pytorch_check_values(const array_view *view) {
    PyObject *tensor = view->owner;
    bool negated = false, conjugated = false;
    if (internals.functions.is_negated)
        negated = internals.functions.is_negated(pytorch_handle_of(tensor));
    else if (!ask(tensor, names.is_neg, &negated))
        return false;
    if (view->element.code == DLPACK_COMPLEX && !ask(tensor, names.is_conj, &conjugated)) return false;
    if (negated || conjugated)
        PyErr_SetString(PyExc_ValueError, negated ? "it is lazily negated; call resolve_neg()"
                                                  : "it is a lazy conjugate; call resolve_conj()");
    return !negated && !conjugated && (!view->contiguous || !view->bytes || check_extent(view));
}

static bool raise_version(PyObject *tensor) {
    const pytorch_functions *torch = &internals.functions;
    if (torch->raise_version) {
        if (*torch->find_version(pytorch_handle_of(tensor))) torch->raise_version(pytorch_handle_of(tensor));
        return true;
    }
    PyObject *result = call_python("gantry._pytorch", "raise_version", "{sO}", "tensor", tensor);
    Py_XDECREF(result);
    return result != NULL;
}

bool pytorch_note_writes(const array_view *views, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (views[i].owner && views[i].is_tensor && views[i].is_written && !raise_version(views[i].owner)) return false;
    return true;
}

/* ---- Storage ----------------------------------------------------------------------------------------------------- */

PyObject *pytorch_get_storage(const array_view *view) {
    return PyObject_CallMethodNoArgs(view->owner, names.untyped_storage);
}

bool pytorch_is_shared(PyObject *storage, bool *shared) {
    return ask(storage, names.is_shared, shared);
}

pytorch_memory *pytorch_find_memory(PyObject *storage) {
    PyObject *number = internals.memory_offset ? PyObject_GetAttr(storage, names.cdata) : NULL;
    char *address = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    return address ? (pytorch_memory *)(address + internals.memory_offset) : NULL;
}

/* ---- The allocator ----------------------------------------------------------------------------------------------- */

enum { TOLD_SET_BITS = 8, TOLD_WAYS = 4, TOLD_COUNT = TOLD_WAYS << TOLD_SET_BITS };

/* The storage tells the memory from a later tensor's at the same addresses. The tensor itself can have no weak
 * reference, which torch.utils.swap_tensors would refuse. */
typedef struct told_tensor {
    const PyObject *tensor;
    const void *address;
    PyObject *weak_storage;
    size_t round;
} told_tensor;

static bool is_alive(PyObject *weak) {
#if PY_VERSION_HEX < 0x030D0000
    return PyWeakref_GET_OBJECT(weak) != Py_None;
#else
    PyObject *object;
    bool alive = PyWeakref_GetRef(weak, &object) == 1;
    Py_XDECREF(object);
    return alive;
#endif
}

static bool record_stream(pytorch_stream *stream, const array_view *view) {
    if (!stream->stream) {
        PyObject *current = call_python("torch.cuda", "current_stream", "{si}", "device", view->place.index);
        if (!current) return false;
        Py_XSETREF(stream->stream, current);
    }
    PyObject *result = PyObject_CallMethodOneArg(view->owner, names.record_stream, stream->stream);
    Py_XDECREF(result);
    return result != NULL;
}

/* Memory that PyTorch has from another library can't be resized, and its allocator ignores it. */
static bool tell(pytorch_stream *stream, const array_view *view, told_tensor *set) {
    told_tensor told = {.tensor = view->owner, .address = view->address, .round = stream->round};
    PyObject *storage = pytorch_get_storage(view);
    bool resizable;
    if (storage && ask(storage, names.resizable, &resizable) && resizable && record_stream(stream, view))
        told.weak_storage = PyWeakref_NewRef(storage, NULL);
    Py_XDECREF(storage);
    if (!told.weak_storage) {
        PyErr_Clear();
        return false;
    }
    told_tensor *slot = set + stream->turn++ % TOLD_WAYS;
    for (told_tensor *other = set; other < set + TOLD_WAYS; other++)
        if (!other->weak_storage || !is_alive(other->weak_storage)) slot = other;
    Py_XDECREF(slot->weak_storage);
    *slot = told;
    return true;
}

bool pytorch_keep(pytorch_stream *stream, const array_view *view) {
    if (!stream->told && !(stream->told = PyMem_Calloc(TOLD_COUNT, sizeof *stream->told))) return false;
    uint64_t hash = ((uintptr_t)view->owner + (uintptr_t)view->address) * UINT64_C(0x9e3779b97f4a7c15);
    told_tensor *set = stream->told + (hash >> (64 - TOLD_SET_BITS)) * TOLD_WAYS;
    for (told_tensor *told = set + TOLD_WAYS; told-- != set;) {
        if (told->tensor != view->owner || told->address != view->address || !is_alive(told->weak_storage)) continue;
        if (told->round == stream->round) return true;
        Py_CLEAR(told->weak_storage);
        told->tensor = NULL;
    }
    return tell(stream, view, set);
}

PyObject *pytorch_wrap_stream(void *native, int32_t device_index) {
    return call_python("torch.cuda", "ExternalStream", "{sN si}", "stream_ptr", PyLong_FromVoidPtr(native), "device",
                       device_index);
}

void pytorch_stream_clear(pytorch_stream *stream) {
    Py_CLEAR(stream->stream);
    for (size_t i = 0; stream->told && i < TOLD_COUNT; i++) Py_XDECREF(stream->told[i].weak_storage);
    PyMem_Free(stream->told);
}

bool pytorch_setup(void) {
#define INTERN(name) (names.name = PyUnicode_InternFromString(#name))
    return INTERN(is_neg) && INTERN(is_conj) && INTERN(untyped_storage) && INTERN(resizable) && INTERN(is_shared) &&
           INTERN(record_stream) && (names.cdata = PyUnicode_InternFromString("_cdata"));
}
