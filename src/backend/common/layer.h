/* What every layer needs. A layer stands between the core and one open device, with a table of its own. It wraps each
 * handle, and forwards every call that it doesn't replace. Layers stack. Native handles are still the back end's.
 *
 * A layer has no graphs, so a replay comes through it one command at a time. */
#ifndef GANTRY_BACKEND_COMMON_LAYER_H
#define GANTRY_BACKEND_COMMON_LAYER_H

#include "backend/backend.h"

/* The device's handle. It begins the layer's own struct, which is on the heap, and which device_close frees. */
typedef struct gantry_layer {
    gantry_backend table;
    const gantry_backend *below;
    void *inner;
    size_t queue_bytes; /* of the layer's own struct for a queue, which begins with a handle and starts zeroed */
} gantry_layer;

/* The handle of a queue, event, module, function or pool. */
typedef struct gantry_layer_handle {
    gantry_layer *layer;
    void *inner;
    const gantry_kernel_facts *facts; /* a function's */
} gantry_layer_handle;

/* Each function unwraps its handles, calls the table below, and wraps or frees the handle that it made or destroyed. A
 * layer's replacements call them too. Those that find and open devices are NULL. */
extern const gantry_backend gantry_layer_forward;

/* Puts the layer, with a table that only forwards, over an open device, and changes the two to the layer's own. */
void gantry_layer_insert(gantry_layer *layer, size_t queue_bytes, const gantry_backend **backend, void **device);

/* The handle that the table `bare` knows, for one of `top`, which is that table or a layer's somewhere over it. */
static inline void *gantry_layer_unwrap(const gantry_backend *top, const gantry_backend *bare, void *object) {
    for (const gantry_layer_handle *handle; top != bare; top = handle->layer->below, object = handle->inner)
        handle = object;
    return object;
}

#endif
