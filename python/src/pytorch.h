/* What PyTorch needs beyond DLPack. */
#ifndef PYTHON_PYTORCH_H
#define PYTHON_PYTORCH_H

#include "view.h"

bool pytorch_recognize(PyTypeObject *type);

/* Refuses a tensor whose memory doesn't hold its values. */
bool pytorch_check_values(const array_view *view);

/* The tensors whose allocator has been told of one stream. */
typedef struct pytorch_stream {
    PyObject *stream; /* as PyTorch knows it; NULL until it is needed */
    struct {
        const PyObject *tensor;
        const void *address;
        PyObject *weak; /* tells the tensor from a later one at its address */
    } told[32];
    size_t oldest;
} pytorch_stream;

/* Has PyTorch's allocator keep the memory of a tensor, whose current stream this is, until the stream's work is done.
 * Unlike a reference, that lets the same stream reuse it at once. False, with no exception, for any other array. */
bool pytorch_keep(pytorch_stream *stream, const array_view *view);
void pytorch_stream_clear(pytorch_stream *stream);

#endif
