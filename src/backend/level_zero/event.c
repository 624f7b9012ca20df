#include "backend/level_zero/order.h"
#include "base/clock.h"
#include "base/heap.h"

typedef struct timed_event {
    const gantry_level_zero_properties *properties;
    gantry_level_zero_event *event;
    uint64_t host_time; /* when it was recorded */
} timed_event;

gantry_status gantry_level_zero_event_record(void *queue, void **event) {
    gantry_level_zero_queue *on = queue;
    timed_event *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    *made = (timed_event){.properties = &on->device->properties, .host_time = gantry_clock_now()};
    ze_result_t result = gantry_level_zero_order_mark(on, true, &made->event);
    return gantry_keep_or_free(gantry_level_zero_check(result, "record an event"), made, event);
}

gantry_status gantry_level_zero_event_follow(void *queue, void *event, bool takes_fault) {
    (void)takes_fault;
    timed_event *self = event;
    return gantry_level_zero_check(gantry_level_zero_order_follow(queue, self->event), "follow an event");
}

gantry_status gantry_level_zero_event_wait(void *event) {
    timed_event *self = event;
    return gantry_level_zero_check(GANTRY_ZE(zeEventHostSynchronize, self->event->handle, UINT64_MAX),
                                   "wait for an event");
}

gantry_status gantry_level_zero_event_is_complete(void *event, bool *complete) {
    timed_event *self = event;
    ze_result_t result = GANTRY_ZE(zeEventQueryStatus, self->event->handle);
    *complete = result == ZE_RESULT_SUCCESS;
    return result == ZE_RESULT_NOT_READY ? GANTRY_OK : gantry_level_zero_check(result, "query an event");
}

gantry_status gantry_level_zero_event_wait_for(void *event, uint64_t nanoseconds, bool *complete) {
    ze_result_t result = GANTRY_ZE(zeEventHostSynchronize, ((timed_event *)event)->event->handle, nanoseconds);
    *complete = result == ZE_RESULT_SUCCESS;
    return result == ZE_RESULT_NOT_READY ? GANTRY_OK : gantry_level_zero_check(result, "wait for an event");
}

/* The device's clock wraps, at 36 bits in about an hour. Of the differences that the two readings allow, this is the
 * one nearest to the time between the two recordings. */
gantry_status gantry_level_zero_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    const timed_event *first = start, *last = end;
    double tick = first->properties->tick_nanoseconds;
    uint32_t bits = first->properties->timestamp_bits;
    if (gantry_level_zero_has_ended) return gantry_level_zero_check(ZE_RESULT_ERROR_UNINITIALIZED, "time two events");
    if (bits == 0 || tick == 0) return GANTRY_FAIL(UNSUPPORTED, "%s has no clock", first->properties->facts.name);

    uint32_t unused_bits = bits < 64 ? 64 - bits : 0;
    int64_t expected = (int64_t)((double)(int64_t)(last->host_time - first->host_time) / tick);
    uint64_t excess = *last->event->timestamp - *first->event->timestamp - (uint64_t)expected;
    *nanoseconds = (int64_t)((double)(expected + ((int64_t)(excess << unused_bits) >> unused_bits)) * tick);
    return GANTRY_OK;
}

gantry_status gantry_level_zero_event_get_native(void *event, void **native) {
    *native = ((timed_event *)event)->event->handle;
    return GANTRY_OK;
}

void gantry_level_zero_event_destroy(void *event) {
    gantry_level_zero_event_release(((timed_event *)event)->event);
    gantry_heap_free(event);
}
