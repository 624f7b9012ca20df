#include "core/queue.h"

#include "base/heap.h"
#include "core/pool.h"

static gantry_status make_queue(gantry_device *device, bool wrap, void *native, gantry_queue **queue) {
    gantry_queue *made = gantry_object_create(sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    const gantry_backend *backend = device->backend;
    made->compute_units = device->facts.limits.compute_units;
    gantry_status status =
        wrap ? backend->queue_wrap(device->backend_device, native, &made->backend_queue, &made->compute_units)
             : backend->queue_create(device->backend_device, &made->backend_queue);
    if (status != GANTRY_OK) {
        gantry_heap_free(made);
        return status;
    }
    made->share = made->compute_units == device->facts.limits.compute_units ? 0 : gantry_unique_id();
    made->device = device;
    pthread_mutex_init(&made->suspects.lock, NULL);
    gantry_device_retain(device);
    *queue = made;
    return GANTRY_OK;
}

gantry_status gantry_queue_create(gantry_device *device, gantry_queue **queue) {
    GANTRY_REQUIRE_OUTPUT(queue);
    GANTRY_REQUIRE_HANDLE(device);
    return make_queue(device, false, NULL, queue);
}

gantry_status gantry_queue_wrap(gantry_device *device, void *native, gantry_queue **queue) {
    GANTRY_REQUIRE_OUTPUT(queue);
    GANTRY_REQUIRE_HANDLE(device);
    return make_queue(device, true, native, queue);
}

gantry_status gantry_queue_get_native(gantry_queue *queue, void **native) {
    GANTRY_REQUIRE_OUTPUT(native);
    GANTRY_REQUIRE_HANDLE(queue);
    return queue->device->backend->queue_get_native(queue->backend_queue, native);
}

gantry_status gantry_queue_is_capturing(gantry_queue *queue, uint32_t *capturing) {
    GANTRY_REQUIRE_OUTPUT(capturing);
    GANTRY_REQUIRE_HANDLE(queue);
    const gantry_backend *backend = queue->device->backend;
    *capturing = backend->queue_is_capturing && backend->queue_is_capturing(queue->backend_queue);
    return GANTRY_OK;
}

void gantry_queue_retain(gantry_queue *queue) {
    gantry_object_retain(queue);
}

void gantry_queue_release(gantry_queue *queue) {
    if (!gantry_object_release(queue)) return;
    gantry_event_release(atomic_load(&queue->awaited));
    gantry_pool_forget_queue(queue);
    queue->device->backend->queue_destroy(queue->backend_queue);
    gantry_device_release(queue->device);
    pthread_mutex_destroy(&queue->suspects.lock);
    gantry_heap_free(queue);
}

gantry_status gantry_queue_wait(gantry_queue *queue) {
    GANTRY_REQUIRE_HANDLE(queue);
    gantry_status status = queue->device->backend->queue_wait(queue->backend_queue);
    if (status == GANTRY_OK) gantry_suspects_clear(&queue->suspects);
    return gantry_queue_name_suspects(queue, status);
}
