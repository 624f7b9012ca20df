#include "views/views.h"

static bool fail(const char *why) {
    PyErr_SetString(PyExc_ValueError, why);
    return false;
}

static bool describe(const dlpack_tensor *tensor, array_view *view) {
    uint32_t bits = (uint32_t)tensor->bits * tensor->lanes;
    if (bits == 0 || bits % 8) return fail("its elements aren't whole bytes");
    view->element = (element){tensor->lanes == 1 ? tensor->code : DLPACK_OPAQUE, bits / 8};

    int64_t count = 1;
    bool packed = true;
    for (int32_t i = tensor->dimensions - 1; i >= 0; i--) {
        packed &= !tensor->strides || tensor->shape[i] == 1 || tensor->strides[i] == count;
        count *= tensor->shape[i];
    }
    if (count && !tensor->data) return fail("it has no memory");
    view->address = (void *)((uintptr_t)tensor->data + tensor->byte_offset);
    view->bytes = (uint64_t)count * view->element.size;
    view->is_scalar = tensor->dimensions == 0;
    view->row_bytes = (uint64_t)(view->is_scalar ? 1 : tensor->shape[tensor->dimensions - 1]) * view->element.size;
    view->contiguous = packed || count == 0;
    view->place = tensor->device;
    return true;
}

static bool describe_versioned(const dlpack_versioned *managed, array_view *view) {
    if (managed->major != DLPACK_MAJOR) return fail("it has an unknown version of DLPack");
    view->read_only = managed->flags & DLPACK_READ_ONLY;
    return describe(&managed->tensor, view);
}

bool view_from_capsule(PyObject *capsule, array_view *view) {
    if (PyCapsule_IsValid(capsule, DLPACK_VERSIONED_CAPSULE)) {
        if (!describe_versioned(PyCapsule_GetPointer(capsule, DLPACK_VERSIONED_CAPSULE), view)) return false;
    } else {
        const dlpack_unversioned *managed = PyCapsule_GetPointer(capsule, DLPACK_UNVERSIONED_CAPSULE);
        if (!managed || !describe(&managed->tensor, view)) return false;
    }
    view->owner = Py_NewRef(capsule);
    return true;
}

/* ---- The exchange interface -------------------------------------------------------------------------------------- */

const dlpack_exchange *exchange_find(PyTypeObject *type) {
    PyObject *capsule = PyObject_GetAttrString((PyObject *)type, "__dlpack_c_exchange_api__");
    const dlpack_exchange *exchange = capsule ? PyCapsule_GetPointer(capsule, DLPACK_EXCHANGE_CAPSULE) : NULL;
    Py_XDECREF(capsule);
    PyErr_Clear();
    while (exchange && exchange->major != DLPACK_MAJOR) exchange = exchange->older;
    return exchange;
}

static bool get_stream(const array_view *view, void **stream) {
    const dlpack_exchange *exchange = view->stream_detail;
    return exchange->get_stream(view->place.type, view->place.index, stream) == 0;
}

void exchange_name_streams(const dlpack_exchange *exchange, array_view *view) {
    static const stream_source source = {get_stream, .is_shared = true, .is_current = true};
    view->streams = &source;
    view->stream_detail = exchange;
}

static void release_exported(PyObject *capsule) {
    dlpack_versioned *managed = PyCapsule_GetPointer(capsule, NULL);
    if (managed->release) managed->release(managed);
}

bool view_from_exchange(PyObject *array, const dlpack_exchange *exchange, array_view *view) {
    dlpack_versioned *managed;
    if (exchange->export_owned(array, &managed) != 0) return false;
    view->owner = PyCapsule_New(managed, NULL, release_exported);
    if (!view->owner && managed->release) managed->release(managed);
    if (view->owner && !describe_versioned(managed, view)) view_close(view);
    exchange_name_streams(exchange, view);
    return view->owner != NULL;
}

bool view_describe_borrowed(PyObject *array, const dlpack_exchange *exchange, array_view *view) {
    dlpack_tensor tensor;
    return exchange->export_borrowed(array, &tensor) == 0 && describe(&tensor, view);
}
