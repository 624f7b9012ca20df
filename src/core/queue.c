#include "core/queue.h"

#include <inttypes.h>

#include "base/heap.h"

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

void gantry_queue_retain(gantry_queue *queue) {
    gantry_object_retain(queue);
}

void gantry_queue_release(gantry_queue *queue) {
    if (!gantry_object_release(queue)) return;
    queue->device->backend->queue_destroy(queue->backend_queue);
    gantry_device_release(queue->device);
    gantry_heap_free(queue);
}

gantry_status gantry_queue_copy(gantry_queue *queue, void *destination, const void *source, uint64_t bytes) {
    GANTRY_REQUIRE_HANDLE(queue);
    if (bytes == 0) return GANTRY_OK;
    GANTRY_REQUIRE(destination);
    GANTRY_REQUIRE(source);
    uintptr_t to = (uintptr_t)destination, from = (uintptr_t)source;
    if ((to > from ? to - from : from - to) < bytes)
        return GANTRY_FAIL(INVALID_ARGUMENT, "a copy of %" PRIu64 " bytes from %p to %p overlaps itself", bytes, source,
                           destination);
    return queue->device->backend->queue_copy(queue->backend_queue, destination, source, bytes);
}

gantry_status gantry_queue_fill(gantry_queue *queue, void *destination, const void *pattern, uint32_t pattern_bytes,
                                uint64_t bytes) {
    GANTRY_REQUIRE_HANDLE(queue);
    GANTRY_REQUIRE(pattern);
    if (pattern_bytes == 0 || pattern_bytes > 16 || (pattern_bytes & (pattern_bytes - 1)))
        return GANTRY_FAIL(INVALID_ARGUMENT, "a fill's pattern has 1, 2, 4, 8 or 16 bytes, not %" PRIu32,
                           pattern_bytes);
    if (bytes == 0) return GANTRY_OK;
    GANTRY_REQUIRE(destination);
    if (bytes % pattern_bytes || (uintptr_t)destination % pattern_bytes)
        return GANTRY_FAIL(INVALID_ARGUMENT,
                           "a fill of %" PRIu64 " bytes at %p: both must be multiples of the pattern's %" PRIu32
                           " bytes",
                           bytes, destination, pattern_bytes);
    return queue->device->backend->queue_fill(queue->backend_queue, destination, pattern, pattern_bytes, bytes);
}

gantry_status gantry_queue_wait(gantry_queue *queue) {
    GANTRY_REQUIRE_HANDLE(queue);
    return queue->device->backend->queue_wait(queue->backend_queue);
}
