#include <stdlib.h>

#include "adapter.h"

ur_result_t urEventRetain(ur_event_handle_t event) {
    return object_retain(&event->object);
}

ur_result_t urEventRelease(ur_event_handle_t event) {
    if (!object_release(&event->object)) return UR_RESULT_SUCCESS;
    ur_queue_handle_t queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    if (queue->pending == event) queue->pending = NULL;
    pthread_mutex_unlock(&queue->lock);
    gantry_event_release(event->start);
    gantry_event_release(event->end);
    free(event);
    return urQueueRelease(queue);
}

static ur_result_t wait_for(ur_event_handle_t event) {
    ur_queue_handle_t queue = event->queue;
    pthread_mutex_lock(&queue->lock);
    bool is_last = event->number == queue->queued && queue->finished < queue->queued;
    pthread_mutex_unlock(&queue->lock);
    if (is_last) return urQueueFinish(queue);
    gantry_event *end;
    TRY(event_resolve(event, &end));
    return end ? check(gantry_event_wait(end)) : UR_RESULT_SUCCESS;
}

ur_result_t urEventWait(uint32_t count, const ur_event_handle_t *events) {
    for (uint32_t i = 0; i < count; i++) TRY(wait_for(events[i]));
    return UR_RESULT_SUCCESS;
}

static ur_result_t answer_status(ur_event_handle_t event, answer to) {
    gantry_event *end;
    uint32_t complete = true;
    TRY(event_resolve(event, &end));
    if (end) TRY(check(gantry_event_is_complete(end, &complete)));
    return ANSWER(to, ur_event_status_t, complete ? UR_EVENT_STATUS_COMPLETE : UR_EVENT_STATUS_SUBMITTED);
}

ur_result_t urEventGetInfo(ur_event_handle_t event, ur_event_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    switch (query) {
    case UR_EVENT_INFO_COMMAND_QUEUE: return ANSWER(to, ur_queue_handle_t, event->queue);
    case UR_EVENT_INFO_CONTEXT: return ANSWER(to, ur_context_handle_t, event->queue->context);
    case UR_EVENT_INFO_COMMAND_TYPE: return ANSWER(to, ur_command_t, event->type);
    case UR_EVENT_INFO_COMMAND_EXECUTION_STATUS: return answer_status(event, to);
    case UR_EVENT_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, event->object.references);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}

/* The duration is measured by itself, since a driver's times lose precision as they grow. */
static ur_result_t answer_time(ur_event_handle_t event, bool of_end, answer to) {
    int64_t since_epoch, duration = 0;
    TRY(check(gantry_event_elapsed(event->queue->epoch, event->start, &since_epoch)));
    if (of_end) TRY(check(gantry_event_elapsed(event->start, event->end, &duration)));
    uint64_t start = event->queue->epoch_time + (uint64_t)since_epoch;
    return ANSWER(to, uint64_t, (start > event->submit_time ? start : event->submit_time) + (uint64_t)duration);
}

ur_result_t urEventGetProfilingInfo(ur_event_handle_t event, ur_profiling_info_t query, size_t room, void *value,
                                    size_t *size) {
    answer to = {room, value, size};
    if (!event->start) return UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE;
    switch (query) {
    case UR_PROFILING_INFO_COMMAND_QUEUED:
    case UR_PROFILING_INFO_COMMAND_SUBMIT: return ANSWER(to, uint64_t, event->submit_time);
    case UR_PROFILING_INFO_COMMAND_START: return answer_time(event, false, to);
    case UR_PROFILING_INFO_COMMAND_END:
    case UR_PROFILING_INFO_COMMAND_COMPLETE: return answer_time(event, true, to);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}
