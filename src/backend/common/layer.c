#include "backend/common/layer.h"

#include "base/heap.h"

typedef gantry_layer_handle handle;

static gantry_layer *layer_of(void *object) {
    return ((handle *)object)->layer;
}

static const gantry_backend *below(void *object) {
    return layer_of(object)->below;
}

static void *inner(void *object) {
    return ((handle *)object)->inner;
}

/* Making an object takes two steps, around the call below, so that nothing can fail once that call has succeeded. */
static handle *begin_handle(gantry_layer *layer, size_t bytes) {
    handle *made = gantry_heap_allocate(1, bytes);
    if (made) made->layer = layer;
    return made;
}

static gantry_status finish_handle(handle *made, gantry_status status, void **object) {
    if (status == GANTRY_OK)
        *object = made;
    else
        gantry_heap_free(made);
    return status;
}

static void destroy_handle(void *object, void (*destroy)(void *object)) {
    destroy(inner(object));
    gantry_heap_free(object);
}

/* ---- Devices and memory ------------------------------------------------------------------------------------------ */

#define forward_device_count NULL
#define forward_device_describe NULL
#define forward_device_open NULL

static gantry_status forward_device_get_native(void *device, void **native) {
    gantry_layer *layer = device;
    return layer->below->device_get_native(layer->inner, native);
}

static void forward_device_close(void *device) {
    gantry_layer *layer = device;
    layer->below->device_close(layer->inner);
    gantry_heap_free(layer);
}

static gantry_status forward_memory_allocate(void *device, gantry_memory_kind kind, uint64_t bytes, void **pointer) {
    gantry_layer *layer = device;
    return layer->below->memory_allocate(layer->inner, kind, bytes, pointer);
}

static gantry_status forward_memory_free(void *device, gantry_memory_kind kind, void *pointer) {
    gantry_layer *layer = device;
    return layer->below->memory_free(layer->inner, kind, pointer);
}

static gantry_status forward_pool_create(void *device, void **pool) {
    gantry_layer *layer = device;
    *pool = NULL;
    if (!layer->below->pool) return GANTRY_OK;
    handle *made = begin_handle(layer, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    gantry_status status = layer->below->pool->create(layer->inner, &made->inner);
    if (made->inner) return finish_handle(made, status, pool);
    gantry_heap_free(made);
    return status;
}

static gantry_status forward_pool_allocate(void *pool, void *queue, uint64_t bytes, void **pointer) {
    return below(pool)->pool->allocate(inner(pool), inner(queue), bytes, pointer);
}

static gantry_status forward_pool_free(void *pool, void *queue, void *pointer) {
    return below(pool)->pool->free(inner(pool), inner(queue), pointer);
}

static gantry_status forward_pool_trim(void *pool) {
    return below(pool)->pool->trim(inner(pool));
}

static void forward_pool_destroy(void *pool) {
    destroy_handle(pool, below(pool)->pool->destroy);
}

/* ---- Queues ------------------------------------------------------------------------------------------------------ */

static gantry_status forward_queue_create(void *device, void **queue) {
    gantry_layer *layer = device;
    handle *made = begin_handle(layer, layer->queue_bytes);
    if (!made) return GANTRY_FAIL_MEMORY();
    return finish_handle(made, layer->below->queue_create(layer->inner, &made->inner), queue);
}

static gantry_status forward_queue_wrap(void *device, void *native, void **queue, uint32_t *compute_units) {
    gantry_layer *layer = device;
    handle *made = begin_handle(layer, layer->queue_bytes);
    if (!made) return GANTRY_FAIL_MEMORY();
    return finish_handle(made, layer->below->queue_wrap(layer->inner, native, &made->inner, compute_units), queue);
}

static gantry_status forward_queue_get_native(void *queue, void **native) {
    return below(queue)->queue_get_native(inner(queue), native);
}

static bool forward_queue_is_capturing(void *queue) {
    return below(queue)->queue_is_capturing && below(queue)->queue_is_capturing(inner(queue));
}

static gantry_status forward_queue_lend(void *queue, void *pointer, uint64_t bytes) {
    return below(queue)->queue_lend ? below(queue)->queue_lend(inner(queue), pointer, bytes) : GANTRY_OK;
}

static void forward_queue_keep_lent(void *queue, void *pointer) {
    if (below(queue)->queue_keep_lent) below(queue)->queue_keep_lent(inner(queue), pointer);
}

static gantry_status forward_queue_free(void *queue, void *pointer) {
    return below(queue)->queue_free(inner(queue), pointer);
}

static void forward_queue_destroy(void *queue) {
    destroy_handle(queue, below(queue)->queue_destroy);
}

static gantry_status forward_queue_wait(void *queue) {
    return below(queue)->queue_wait(inner(queue));
}

static gantry_status forward_queue_copy(void *queue, void *destination, const void *source, uint64_t bytes) {
    return below(queue)->queue_copy(inner(queue), destination, source, bytes);
}

static gantry_status forward_queue_fill(void *queue, void *destination, const void *pattern, uint32_t pattern_bytes,
                                        uint64_t bytes) {
    return below(queue)->queue_fill(inner(queue), destination, pattern, pattern_bytes, bytes);
}

static gantry_status forward_queue_launch(void *queue, void *function, const gantry_launch_plan *plan,
                                          const gantry_arg *args) {
    return below(queue)->queue_launch(inner(queue), inner(function), plan, args);
}

/* ---- Events ------------------------------------------------------------------------------------------------------ */

static gantry_status forward_event_record(void *queue, void **event) {
    handle *made = begin_handle(layer_of(queue), sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    return finish_handle(made, below(queue)->event_record(inner(queue), &made->inner), event);
}

static gantry_status forward_event_follow(void *queue, void *event, bool takes_fault) {
    return below(queue)->event_follow(inner(queue), inner(event), takes_fault);
}

static gantry_status forward_event_wait(void *event) {
    return below(event)->event_wait(inner(event));
}

static gantry_status forward_event_is_complete(void *event, bool *complete) {
    return below(event)->event_is_complete(inner(event), complete);
}

static gantry_status forward_event_wait_for(void *event, uint64_t nanoseconds, bool *complete) {
    return below(event)->event_wait_for(inner(event), nanoseconds, complete);
}

static gantry_status forward_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    return below(start)->event_elapsed(inner(start), inner(end), nanoseconds);
}

static gantry_status forward_event_get_native(void *event, void **native) {
    return below(event)->event_get_native(inner(event), native);
}

static void forward_event_destroy(void *event) {
    destroy_handle(event, below(event)->event_destroy);
}

/* ---- Modules and functions --------------------------------------------------------------------------------------- */

static gantry_status forward_module_load(void *device, const gantry_module_image *image, void **module) {
    gantry_layer *layer = device;
    handle *made = begin_handle(layer, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    return finish_handle(made, layer->below->module_load(layer->inner, image, &made->inner), module);
}

static void forward_module_unload(void *module) {
    destroy_handle(module, below(module)->module_unload);
}

static gantry_status forward_function_open(void *module, gantry_kernel_facts *facts, void **function) {
    handle *made = begin_handle(layer_of(module), sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->facts = facts;
    return finish_handle(made, below(module)->function_open(inner(module), facts, &made->inner), function);
}

static gantry_status forward_function_probe(void *function, void *queue, const gantry_probe *probe,
                                            gantry_probe_answer *answer) {
    return below(function)->function_probe(inner(function), queue ? inner(queue) : NULL, probe, answer);
}

static gantry_status forward_function_suggest(void *function, uint32_t dimensions, const uint64_t range[3],
                                              uint32_t group_size[3]) {
    if (!below(function)->function_suggest) return GANTRY_OK;
    return below(function)->function_suggest(inner(function), dimensions, range, group_size);
}

static gantry_status forward_function_get_native(void *function, void **native) {
    return below(function)->function_get_native(inner(function), native);
}

static void forward_function_close(void *function) {
    destroy_handle(function, below(function)->function_close);
}

/* ---- The table --------------------------------------------------------------------------------------------------- */

static const gantry_pool_functions forward_pool = {.create = forward_pool_create,
                                                   .allocate = forward_pool_allocate,
                                                   .free = forward_pool_free,
                                                   .trim = forward_pool_trim,
                                                   .destroy = forward_pool_destroy};

const gantry_backend gantry_layer_forward = {.pool = &forward_pool,
                                             .queue_lend = forward_queue_lend,
                                             .queue_keep_lent = forward_queue_keep_lent,
                                             .queue_is_capturing = forward_queue_is_capturing,
                                             .function_suggest = forward_function_suggest,
                                             GANTRY_BACKEND_TABLE(forward)};

void gantry_layer_insert(gantry_layer *layer, size_t queue_bytes, const gantry_backend **backend, void **device) {
    *layer = (gantry_layer){gantry_layer_forward, *backend, *device, queue_bytes};
    layer->table.compiler = layer->below->compiler;
    if (layer->below->queue_free) layer->table.queue_free = forward_queue_free;
    *backend = &layer->table;
    *device = layer;
}
