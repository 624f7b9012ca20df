/* What PyTorch needs beyond DLPack. */
#ifndef PYTHON_PYTORCH_H
#define PYTHON_PYTORCH_H

#include "view.h"

bool pytorch_setup(void);
bool pytorch_recognize(PyTypeObject *type);

/* Each takes PyTorch's own handle of a tensor. The first return 0 if they succeed, and the rest, in C++, must not
 * throw. */
typedef struct pytorch_functions {
    int32_t (*get_dtype)(void *tensor, int32_t *dtype);
    int32_t (*get_device_type)(void *tensor, int32_t *type);
    int32_t (*get_device_index)(void *tensor, int32_t *index);
    int32_t (*get_dimensions)(void *tensor, int64_t *count);
    int32_t (*get_count)(void *tensor, int64_t *count);
    int32_t (*is_contiguous)(void *tensor, bool *contiguous);
    int32_t (*get_address)(void *tensor, void **address);
    int32_t (*get_offset)(void *tensor, int64_t *elements);
    int32_t (*get_storage_bytes)(void *tensor, int64_t *bytes);
    bool (*has_storage)(void *body); /* but this takes the pointer that the handle holds */
    bool (*is_negated)(void *tensor);
    void *const *(*find_version)(void *tensor); /* points to NULL if it has none */
    void (*raise_version)(void *tensor);        /* throws if it has none */
} pytorch_functions;

static inline void *pytorch_handle_of(PyObject *tensor) {
    return tensor + 1;
}

/* Call this before any function below. `functions` is set to NULL for a PyTorch that doesn't offer them. */
bool pytorch_prepare(PyObject *tensor, const pytorch_functions **functions);

/* Refuses a tensor whose memory doesn't hold its values. */
bool pytorch_check_values(const array_view *view);

/* Raises the versions of the tensors among these views that are written, by which autograd knows what it saved is gone.
 */
bool pytorch_note_writes(const array_view *views, uint32_t count);

PyObject *pytorch_get_storage(const array_view *view);
bool pytorch_is_shared(PyObject *storage, bool *shared);

/* The start of a c10::DataPtr. */
typedef struct pytorch_memory {
    void *address;
    void (*deleter)(void *context); /* isn't called if the context is NULL */
    void *context;
} pytorch_memory;

/* A storage's own; NULL, perhaps with an exception, if it is unknown where this PyTorch keeps that. */
pytorch_memory *pytorch_find_memory(PyObject *storage);

/* The tensors whose allocator has been told of one stream. */
typedef struct pytorch_stream {
    PyObject *stream;         /* as PyTorch knows it; NULL until it is needed */
    struct told_tensor *told; /* a hash table, or NULL */
    size_t turn;
    size_t round; /* raise it to have each told again */
} pytorch_stream;

/* Has PyTorch's allocator keep a tensor's memory until the stream's work is done, whatever becomes of the tensor.
 * Unlike a reference, that lets the same stream reuse it at once. The stream is the tensor's current one unless it is
 * known, and is never destroyed. False, with no exception, where the allocator can't. */
bool pytorch_keep(pytorch_stream *stream, const array_view *view);

/* A stream of Gantry's as PyTorch knows it, which must then never be destroyed. */
PyObject *pytorch_wrap_stream(void *native, int32_t device_index);
void pytorch_stream_clear(pytorch_stream *stream);

#endif
