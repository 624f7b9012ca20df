/* PyTorch's export copies a handle of the tensor, which costs several times what its stable C interface takes to
 * answer. So only the first tensor of each kind is exported, which shows what DLPack calls its type and its device. */
#include "pytorch.h"
#include "views/views.h"

typedef struct tensor_kind {
    int32_t dtype, device_type, device_index;
} tensor_kind;

static struct known_kind {
    tensor_kind kind;
    element element; /* of no size in an unused place */
    dlpack_device place;
} known[16];

static bool read_kind(const pytorch_functions *torch, void *handle, tensor_kind *kind) {
    return torch->has_storage(*(void **)handle) && !torch->get_dtype(handle, &kind->dtype) &&
           !torch->get_device_type(handle, &kind->device_type) && !torch->get_device_index(handle, &kind->device_index);
}

static const struct known_kind *recall(const tensor_kind *kind) {
    for (size_t i = 0; i < COUNT_OF(known) && known[i].element.size; i++)
        if (memcmp(&known[i].kind, kind, sizeof *kind) == 0) return &known[i];
    return NULL;
}

/* False, with no exception, for a tensor that is left to the export, and to its account of what is wrong. */
static bool read_directly(const pytorch_functions *torch, void *handle, const struct known_kind *kind,
                          array_view *view) {
    int64_t dimensions, count;
    if (torch->get_dimensions(handle, &dimensions) || torch->get_count(handle, &count) ||
        torch->is_contiguous(handle, &view->contiguous) || torch->get_address(handle, &view->address) || !view->address)
        return false;
    view->bytes = (uint64_t)count * kind->element.size;
    view->element = kind->element;
    view->place = kind->place;
    view->is_scalar = dimensions == 0;
    return true;
}

static bool look_by_exchange(PyObject *tensor, const pytorch_functions *torch, const dlpack_exchange *exchange,
                             bool needs_rows, array_view *view) {
    static size_t oldest;
    tensor_kind kind;
    bool has_kind = torch && read_kind(torch, pytorch_handle_of(tensor), &kind);
    const struct known_kind *seen = has_kind ? recall(&kind) : NULL;
    if (!seen || needs_rows || !read_directly(torch, pytorch_handle_of(tensor), seen, view)) {
        if (!view_describe_borrowed(tensor, exchange, view)) return false;
        if (has_kind && !seen)
            known[oldest++ % COUNT_OF(known)] = (struct known_kind){kind, view->element, view->place};
    }
    exchange_name_streams(exchange, view);
    return true;
}

/* Before 2.10, PyTorch has no exchange interface. */
bool view_from_tensor(PyObject *tensor, const dlpack_exchange *exchange, bool needs_rows, array_view *view) {
    const pytorch_functions *torch;
    if (!pytorch_prepare(tensor, &torch) ||
        !(exchange && exchange->export_borrowed ? look_by_exchange(tensor, torch, exchange, needs_rows, view)
                                                : view_from_python(tensor, view)))
        return false;
    Py_XSETREF(view->owner, Py_NewRef(tensor));
    view->is_tensor = true;
    if (!pytorch_check_values(view)) view_close(view);
    return view->owner != NULL;
}
