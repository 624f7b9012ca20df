/* Queues, and the steps that every command shares. */
#include <stdlib.h>

#include "adapter.h"

/* The host's time is taken afterwards, so no command seems to start before it was submitted. */
static ur_result_t find_epoch(ur_queue_handle_t queue) {
    TRY(check(gantry_queue_record_event(queue->handle, &queue->epoch)));
    TRY(check(gantry_event_wait(queue->epoch)));
    queue->epoch_time = host_nanoseconds();
    return UR_RESULT_SUCCESS;
}

ur_result_t urQueueCreate(ur_context_handle_t context, ur_device_handle_t device,
                          const ur_queue_properties_t *properties, ur_queue_handle_t *queue) {
    const ur_queue_flags_t refused = UR_QUEUE_FLAG_ON_DEVICE | UR_QUEUE_FLAG_ON_DEVICE_DEFAULT |
                                     UR_QUEUE_FLAG_USE_DEFAULT_STREAM | UR_QUEUE_FLAG_SYNC_WITH_DEFAULT_STREAM;
    ur_queue_flags_t flags = properties ? properties->flags : 0;
    if (device != context->device) return UR_RESULT_ERROR_INVALID_DEVICE;
    if (flags & refused) return UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES;
    ur_queue_handle_t made = object_create(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    urContextRetain(made->context = context);
    made->flags = flags;
    pthread_mutex_init(&made->lock, NULL);
    ur_result_t result = check(gantry_queue_create(device->handle, &made->handle));
    if (result == UR_RESULT_SUCCESS && flags & UR_QUEUE_FLAG_PROFILING_ENABLE) result = find_epoch(made);
    if (result == UR_RESULT_SUCCESS)
        *queue = made;
    else
        urQueueRelease(made);
    return result;
}

ur_result_t urQueueRetain(ur_queue_handle_t queue) {
    return object_retain(&queue->object);
}

ur_result_t urQueueRelease(ur_queue_handle_t queue) {
    if (!object_release(&queue->object)) return UR_RESULT_SUCCESS;
    gantry_event_release(queue->marker);
    gantry_event_release(queue->epoch);
    gantry_queue_release(queue->handle);
    pthread_mutex_destroy(&queue->lock);
    urContextRelease(queue->context);
    free(queue);
    return UR_RESULT_SUCCESS;
}

/* Gives an event that follows the last command, and that the queue owns. */
static gantry_status mark_locked(ur_queue_handle_t queue, gantry_event **marker) {
    if (queue->marked != queue->queued) {
        gantry_event *next;
        gantry_status status = gantry_queue_record_event(queue->handle, &next);
        if (status != GANTRY_OK) return status;
        gantry_event_release(queue->marker);
        queue->marker = next;
        queue->marked = queue->queued;
    }
    *marker = queue->marker;
    return GANTRY_OK;
}

static gantry_status resolve_pending_locked(ur_queue_handle_t queue) {
    if (queue->pending && queue->finished < queue->queued) {
        gantry_status status = mark_locked(queue, &queue->pending->end);
        if (status != GANTRY_OK) return status;
        gantry_event_retain(queue->pending->end);
    }
    queue->pending = NULL;
    return GANTRY_OK;
}

ur_result_t event_resolve(ur_event_handle_t event, gantry_event **end) {
    ur_queue_handle_t queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    gantry_status status = queue->pending == event ? resolve_pending_locked(queue) : GANTRY_OK;
    *end = event->number <= queue->finished ? NULL : event->end;
    pthread_mutex_unlock(&queue->lock);
    return check(status);
}

/* Recording an event makes a driver start the work that it holds. */
static ur_result_t flush(ur_queue_handle_t queue, uint32_t *is_empty) {
    gantry_event *marker = NULL;
    *is_empty = true;
    pthread_mutex_lock(&queue->lock);
    gantry_status status = queue->finished < queue->queued ? mark_locked(queue, &marker) : GANTRY_OK;
    if (marker) status = gantry_event_is_complete(marker, is_empty);
    pthread_mutex_unlock(&queue->lock);
    return check(status);
}

ur_result_t urQueueFlush(ur_queue_handle_t queue) {
    return flush(queue, &(uint32_t){0});
}

ur_result_t urQueueFinish(ur_queue_handle_t queue) {
    pthread_mutex_lock(&queue->lock);
    uint64_t last = queue->queued;
    pthread_mutex_unlock(&queue->lock);
    TRY(check(gantry_queue_wait(queue->handle)));
    pthread_mutex_lock(&queue->lock);
    if (queue->finished < last) queue->finished = last;
    pthread_mutex_unlock(&queue->lock);
    return UR_RESULT_SUCCESS;
}

ur_result_t urQueueGetInfo(ur_queue_handle_t queue, ur_queue_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    uint32_t is_empty;
    switch (query) {
    case UR_QUEUE_INFO_CONTEXT: return ANSWER(to, ur_context_handle_t, queue->context);
    case UR_QUEUE_INFO_DEVICE: return ANSWER(to, ur_device_handle_t, queue->context->device);
    case UR_QUEUE_INFO_FLAGS: return ANSWER(to, ur_queue_flags_t, queue->flags);
    case UR_QUEUE_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, queue->object.references);
    case UR_QUEUE_INFO_EMPTY: TRY(flush(queue, &is_empty)); return ANSWER(to, ur_bool_t, is_empty != 0);
    default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
}

/* ---- Commands ---------------------------------------------------------------------------------------------------- */

/* It comes before the queue's lock is taken, so no thread holds two. Holding back another thread's command is harmless,
 * since what it waits for was queued before. */
static ur_result_t follow_waits(const command *self) {
    for (uint32_t i = 0; i < self->wait_count; i++) {
        gantry_event *end = NULL;
        if (self->waits[i]->queue != self->queue) TRY(event_resolve(self->waits[i], &end));
        if (end) TRY(check(gantry_queue_follow_event(self->queue->handle, end)));
    }
    return UR_RESULT_SUCCESS;
}

static ur_result_t make_event_locked(command *self) {
    ur_event_handle_t made = self->made = object_create(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    urQueueRetain(made->queue = self->queue);
    made->type = self->type;
    made->number = self->queue->queued;
    if (!self->queue->epoch) return UR_RESULT_SUCCESS;
    made->submit_time = host_nanoseconds();
    return check(gantry_queue_record_event(self->queue->handle, &made->start));
}

/* A command that fails keeps its number, since part of it may have been queued. */
ur_result_t command_begin(command *self) {
    TRY(follow_waits(self));
    pthread_mutex_lock(&self->queue->lock);
    ur_result_t result = check(resolve_pending_locked(self->queue));
    if (result == UR_RESULT_SUCCESS) self->queue->queued++;
    if (result == UR_RESULT_SUCCESS && self->event) result = make_event_locked(self);
    return result == UR_RESULT_SUCCESS ? result : command_end(self, result);
}

ur_result_t command_end(command *self, ur_result_t result) {
    ur_queue_handle_t queue = self->queue;
    if (result == UR_RESULT_SUCCESS) {
        queue->pending = self->made;
        if (queue->epoch) result = check(resolve_pending_locked(queue));
    }
    pthread_mutex_unlock(&queue->lock);
    if (result == UR_RESULT_SUCCESS && self->blocking) result = urQueueFinish(queue);
    if (result == UR_RESULT_SUCCESS && self->event)
        *self->event = self->made;
    else if (self->made)
        urEventRelease(self->made);
    return result;
}

ur_result_t command_pass(command self) {
    TRY(command_begin(&self));
    return command_end(&self, UR_RESULT_SUCCESS);
}

ur_result_t urEnqueueEventsWait(ur_queue_handle_t queue, uint32_t wait_count, const ur_event_handle_t *waits,
                                ur_event_handle_t *event) {
    return command_pass((command){queue, UR_COMMAND_EVENTS_WAIT, wait_count, waits, event});
}

ur_result_t urEnqueueEventsWaitWithBarrier(ur_queue_handle_t queue, uint32_t wait_count, const ur_event_handle_t *waits,
                                           ur_event_handle_t *event) {
    return command_pass((command){queue, UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, wait_count, waits, event});
}

/* Its one property asks to save power, which is a hint. */
ur_result_t urEnqueueEventsWaitWithBarrierExt(ur_queue_handle_t queue,
                                              const ur_exp_enqueue_ext_properties_t *properties, uint32_t wait_count,
                                              const ur_event_handle_t *waits, ur_event_handle_t *event) {
    return urEnqueueEventsWaitWithBarrier(queue, wait_count, waits, event);
}
