/* A queue's list of work whose findings have yet to be read. */
#include <string.h>

#include "base/heap.h"
#include "check/objects.h"

/* Under `guards`, an event now and then keeps the list short for a program that seldom waits. */
enum { WORK_BETWEEN_EVENTS = 64 };

gantry_checked_work *gantry_check_work_begin(gantry_checked_queue *queue, const char *kernel) {
    size_t name_bytes = strlen(kernel) + 1;
    gantry_checked_work *work = gantry_heap_allocate(1, sizeof *work + name_bytes);
    if (!work) return NULL;
    memcpy(work->kernel, kernel, name_bytes);
    pthread_mutex_lock(&queue->submitting);
    work->number = queue->last_number + 1;
    return work;
}

static void free_work_locked(const gantry_checked_queue *queue, gantry_checked_work *work) {
    if (work->event) queue->handle.layer->below->event_destroy(work->event);
    gantry_check_release_spans_locked(work->table);
    gantry_buffer_free(&work->reaches);
    gantry_buffer_free(&work->views);
    gantry_heap_free(work->copied);
    gantry_heap_free(work->state);
    gantry_heap_free(work);
}

void gantry_check_work_finish(gantry_checked_queue *queue, gantry_checked_work *work, bool queued) {
    bool has_event = queued && (work->function || work->number % WORK_BETWEEN_EVENTS == 0) &&
                     queue->handle.layer->below->event_record(queue->handle.inner, &work->event) == GANTRY_OK;
    if (!has_event) work->event = NULL;
    if (!has_event) work->function = NULL; /* nothing could tell when the function may be closed */
    pthread_mutex_lock(&gantry_check_lock);
    if (queued) {
        queue->last_number = work->number;
        *(queue->oldest ? &queue->newest->next : &queue->oldest) = work;
        queue->newest = work;
    } else {
        free_work_locked(queue, work);
    }
    if (has_event && !queue->awaited) queue->awaited = work;
    if (has_event) gantry_check_retire_complete_locked(queue);
    pthread_mutex_unlock(&gantry_check_lock);
    pthread_mutex_unlock(&queue->submitting);
}

static uint64_t launch_of(const gantry_finding *finding) {
    return __atomic_load_n(&finding->launch, __ATOMIC_ACQUIRE);
}

static void read_copies(const gantry_checked_queue *queue, uint64_t number) {
    for (const gantry_checked_work *work = queue->oldest; work && work->number <= number; work = work->next)
        for (size_t i = 0; work->copied && i < GANTRY_COPIED_FINDINGS && work->copied[i].launch; i++)
            gantry_check_report_locked(queue, work, &work->copied[i]);
}

/* Takes the earliest launch's first. */
static void read_slots(const gantry_checked_queue *queue, uint64_t number) {
    const gantry_checked_work *work = queue->oldest;
    while (work && work->number <= number) {
        gantry_finding *log = queue->memory->log, *earliest = NULL;
        for (gantry_finding *slot = log; slot < log + GANTRY_LOG_FINDINGS; slot++) {
            uint64_t launch = launch_of(slot);
            if (launch && launch <= number && (!earliest || launch < launch_of(earliest))) earliest = slot;
        }
        if (!earliest) return;
        while (work && work->number < launch_of(earliest)) work = work->next;
        if (work) gantry_check_report_locked(queue, work, earliest);
        memset(&earliest->address, 0, sizeof *earliest - offsetof(gantry_finding, address));
        __atomic_store_n(&earliest->launch, 0, __ATOMIC_RELEASE);
    }
}

void gantry_check_read_log_locked(gantry_checked_queue *queue, uint64_t number) {
    (gantry_check_device_of(queue)->facts->lacks_pinned_memory ? read_copies : read_slots)(queue, number);
}

void gantry_check_retire_locked(gantry_checked_queue *queue, uint64_t number) {
    gantry_check_read_log_locked(queue, number);
    while (queue->awaited && (queue->awaited->number <= number || !queue->awaited->event))
        queue->awaited = queue->awaited->next;
    for (gantry_checked_work *work; (work = queue->oldest) && work->number <= number;) {
        queue->oldest = work->next;
        free_work_locked(queue, work);
    }
}

/* A device that can't answer runs nothing more. */
void gantry_check_retire_complete_locked(gantry_checked_queue *queue) {
    uint64_t number = 0;
    for (const gantry_checked_work *work = queue->awaited; work; work = work->next) {
        bool complete = false;
        if (!work->event) continue;
        if (queue->handle.layer->below->event_is_complete(work->event, &complete) == GANTRY_OK && !complete) break;
        number = work->number;
    }
    if (number) gantry_check_retire_locked(queue, number);
}
