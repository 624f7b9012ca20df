#include "backend/cpu/event.h"

#include "backend/cpu/device.h"
#include "base/clock.h"
#include "base/heap.h"

struct gantry_cpu_event {
    _Atomic uint64_t references;
    gantry_cpu_counter completed;
    uint64_t time;
    gantry_cpu_reports *reports;
    uint64_t reported, failed; /* the queue's counts, when it was recorded and when it completed */
    gantry_cpu_failure failure;
};

gantry_cpu_reports *gantry_cpu_reports_create(void) {
    gantry_cpu_reports *reports = gantry_heap_allocate(1, sizeof *reports);
    if (reports) atomic_init(&reports->references, 1);
    return reports;
}

void gantry_cpu_reports_release(gantry_cpu_reports *reports) {
    if (reports && atomic_fetch_sub(&reports->references, 1) == 1) gantry_heap_free(reports);
}

gantry_status gantry_cpu_report(gantry_cpu_reports *reports, uint64_t count, const gantry_cpu_failure *failure) {
    uint64_t known = reports->count;
    while (known < count && !atomic_compare_exchange_weak(&reports->count, &known, count)) continue;
    gantry_error_record(failure->reason, 0, "%s", failure->message);
    return (gantry_status)gantry_last_error()->status;
}

gantry_cpu_event *gantry_cpu_event_create(gantry_cpu_reports *reports) {
    gantry_cpu_event *event = gantry_heap_allocate(1, sizeof *event);
    if (!event) return NULL;
    atomic_init(&event->references, 1);
    gantry_cpu_counter_init(&event->completed);
    atomic_fetch_add(&reports->references, 1);
    event->reports = reports;
    event->reported = reports->count;
    return event;
}

void gantry_cpu_event_retain(gantry_cpu_event *event) {
    atomic_fetch_add(&event->references, 1);
}

void gantry_cpu_event_destroy(void *handle) {
    gantry_cpu_event *event = handle;
    if (atomic_fetch_sub(&event->references, 1) != 1) return;
    gantry_cpu_counter_destroy(&event->completed);
    gantry_cpu_reports_release(event->reports);
    gantry_heap_free(event);
}

void gantry_cpu_event_complete(gantry_cpu_event *event, uint64_t count, const gantry_cpu_failure *failure) {
    event->time = gantry_clock_now();
    event->failed = count;
    if (count > event->reported) event->failure = *failure;
    gantry_cpu_counter_advance(&event->completed, 1);
}

const gantry_cpu_failure *gantry_cpu_event_await(gantry_cpu_event *event) {
    gantry_cpu_counter_await(&event->completed, 1, GANTRY_CPU_USER_SPIN);
    return event->failed > event->reported ? &event->failure : NULL;
}

gantry_status gantry_cpu_event_wait(void *event) {
    gantry_cpu_event *self = event;
    const gantry_cpu_failure *failure = gantry_cpu_event_await(self);
    return failure ? gantry_cpu_report(self->reports, self->failed, failure) : GANTRY_OK;
}

gantry_status gantry_cpu_event_is_complete(void *event, bool *complete) {
    gantry_cpu_event *self = event;
    *complete = gantry_cpu_counter_read(&self->completed) != 0;
    return GANTRY_OK;
}

gantry_status gantry_cpu_event_wait_for(void *event, uint64_t nanoseconds, bool *complete) {
    *complete =
        gantry_cpu_counter_await_for(&((gantry_cpu_event *)event)->completed, 1, GANTRY_CPU_USER_SPIN, nanoseconds);
    return GANTRY_OK;
}

gantry_status gantry_cpu_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    const gantry_cpu_event *from = start, *to = end;
    *nanoseconds = (int64_t)to->time - (int64_t)from->time;
    return GANTRY_OK;
}
