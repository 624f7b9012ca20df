#include "base/heap.h"
#include "core/queue.h"

struct gantry_event {
    gantry_object object;
    gantry_device *device;
    void *backend_event;
};

gantry_status gantry_queue_record_event(gantry_queue *queue, gantry_event **event) {
    GANTRY_REQUIRE_OUTPUT(event);
    GANTRY_REQUIRE_HANDLE(queue);
    gantry_event *made = gantry_object_create(sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    gantry_status status = queue->device->backend->event_record(queue->backend_queue, &made->backend_event);
    if (status != GANTRY_OK) {
        gantry_heap_free(made);
        return gantry_queue_name_suspects(queue, status);
    }
    made->device = queue->device;
    gantry_device_retain(made->device);
    *event = made;
    return GANTRY_OK;
}

gantry_status gantry_queue_follow_event(gantry_queue *queue, gantry_event *event) {
    GANTRY_REQUIRE_HANDLE(queue);
    GANTRY_REQUIRE_HANDLE(event);
    GANTRY_TRY(gantry_device_check_same("the event", event->device, "the queue", queue->device));
    return queue->device->backend->event_follow(queue->backend_queue, event->backend_event, true);
}

gantry_status gantry_event_wait(gantry_event *event) {
    GANTRY_REQUIRE_HANDLE(event);
    return event->device->backend->event_wait(event->backend_event);
}

gantry_status gantry_event_is_complete(gantry_event *event, uint32_t *complete) {
    GANTRY_REQUIRE_OUTPUT(complete);
    GANTRY_REQUIRE_HANDLE(event);
    bool result = false;
    GANTRY_TRY(event->device->backend->event_is_complete(event->backend_event, &result));
    *complete = result;
    return GANTRY_OK;
}

gantry_status gantry_event_elapsed(gantry_event *start, gantry_event *end, int64_t *nanoseconds) {
    GANTRY_REQUIRE_OUTPUT(nanoseconds);
    GANTRY_REQUIRE_HANDLE(start);
    GANTRY_REQUIRE_HANDLE(end);
    GANTRY_TRY(gantry_device_check_same("the first event", start->device, "the second", end->device));
    GANTRY_TRY(gantry_event_wait(start));
    GANTRY_TRY(gantry_event_wait(end));
    return start->device->backend->event_elapsed(start->backend_event, end->backend_event, nanoseconds);
}

gantry_status gantry_event_get_native(gantry_event *event, void **native) {
    GANTRY_REQUIRE_OUTPUT(native);
    GANTRY_REQUIRE_HANDLE(event);
    return event->device->backend->event_get_native(event->backend_event, native);
}

void gantry_event_retain(gantry_event *event) {
    gantry_object_retain(event);
}

void gantry_event_release(gantry_event *event) {
    if (!gantry_object_release(event)) return;
    event->device->backend->event_destroy(event->backend_event);
    gantry_device_release(event->device);
    gantry_heap_free(event);
}
