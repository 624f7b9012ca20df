#include "backend/cpu/event.h"

#include "backend/cpu/device.h"
#include "base/clock.h"
#include "base/heap.h"

struct gantry_cpu_event {
    _Atomic uint64_t references;
    gantry_cpu_counter completed;
    uint64_t time;
};

gantry_cpu_event *gantry_cpu_event_create(void) {
    gantry_cpu_event *event = gantry_heap_allocate(1, sizeof *event);
    if (!event) return NULL;
    atomic_init(&event->references, 1);
    gantry_cpu_counter_init(&event->completed);
    return event;
}

void gantry_cpu_event_retain(gantry_cpu_event *event) {
    atomic_fetch_add(&event->references, 1);
}

void gantry_cpu_event_release(gantry_cpu_event *event) {
    if (atomic_fetch_sub(&event->references, 1) != 1) return;
    gantry_cpu_counter_destroy(&event->completed);
    gantry_heap_free(event);
}

void gantry_cpu_event_complete(gantry_cpu_event *event) {
    event->time = gantry_clock_now();
    gantry_cpu_counter_advance(&event->completed, 1);
}

gantry_status gantry_cpu_event_wait(void *event) {
    gantry_cpu_event *self = event;
    gantry_cpu_counter_await(&self->completed, 1, GANTRY_CPU_USER_SPIN);
    return GANTRY_OK;
}

gantry_status gantry_cpu_event_is_complete(void *event, bool *complete) {
    gantry_cpu_event *self = event;
    *complete = gantry_cpu_counter_read(&self->completed) != 0;
    return GANTRY_OK;
}

gantry_status gantry_cpu_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    const gantry_cpu_event *from = start, *to = end;
    *nanoseconds = (int64_t)to->time - (int64_t)from->time;
    return GANTRY_OK;
}

void gantry_cpu_event_destroy(void *event) {
    gantry_cpu_event_release(event);
}
