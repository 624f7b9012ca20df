#include <time.h>

#include "backend/hip/objects.h"
#include "base/heap.h"

typedef struct hip_event {
    int device;
    hipEvent_t handle;
    hipStream_t stream; /* lives for as long as the event is pending: destroying one waits for its work */
} hip_event;

static hipError_t record(hipStream_t stream, hipEvent_t *event) {
    hipError_t result = gantry_hip.hipEventCreate(event);
    if (result) return result;
    result = gantry_hip.hipEventRecord(*event, stream);
    if (result) gantry_hip.hipEventDestroy(*event);
    return result;
}

gantry_status gantry_hip_event_record(void *queue, void **event) {
    gantry_hip_queue *on = queue;
    hip_event *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->device = on->device->index;
    made->stream = on->stream;
    hipError_t result = GANTRY_HIP_ON(made->device, record(on->stream, &made->handle));
    return gantry_keep_or_free(gantry_hip_check(result, "record an event"), made, event);
}

gantry_status gantry_hip_event_follow(void *queue, void *event, bool takes_fault) {
    (void)takes_fault;
    gantry_hip_queue *on = queue;
    hipEvent_t handle = ((hip_event *)event)->handle;
    return gantry_hip_check(GANTRY_HIP_ON(on->device->index, gantry_hip.hipStreamWaitEvent(on->stream, handle, 0)),
                            "follow an event");
}

/* From ROCm 6.2, hipEventQuery and hipEventSynchronize look at the event's stream, even one that is destroyed, and ruin
 * its capture, even one that began after the event. The time from an event to itself tells the same, and does neither.
 */
static hipError_t query(const hip_event *event) {
    float milliseconds;
    return gantry_hip.hipEventElapsedTime(&milliseconds, event->handle, event->handle);
}

static hipError_t await(const hip_event *event) {
    hipError_t result;
    while ((result = query(event)) == hipErrorNotReady) {
        bool capturing = false;
        gantry_hip_ask_capturing(event->stream, &capturing);
        if (!capturing) return gantry_hip.hipEventSynchronize(event->handle);
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    }
    return result;
}

gantry_status gantry_hip_event_wait(void *event) {
    hip_event *self = event;
    return gantry_hip_check(GANTRY_HIP_ON(self->device, await(self)), "wait for an event");
}

gantry_status gantry_hip_event_is_complete(void *event, bool *complete) {
    hip_event *self = event;
    hipError_t result = GANTRY_HIP_ON(self->device, query(self));
    *complete = result == hipSuccess;
    return result == hipErrorNotReady ? GANTRY_OK : gantry_hip_check(result, "query an event");
}

gantry_status gantry_hip_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    hip_event *first = start, *last = end;
    float milliseconds = 0;
    hipError_t result =
        GANTRY_HIP_ON(first->device, gantry_hip.hipEventElapsedTime(&milliseconds, first->handle, last->handle));
    *nanoseconds = (int64_t)((double)milliseconds * 1e6);
    return gantry_hip_check(result, "time two events");
}

gantry_status gantry_hip_event_get_native(void *event, void **native) {
    *native = ((hip_event *)event)->handle;
    return GANTRY_OK;
}

void gantry_hip_event_destroy(void *event) {
    hip_event *self = event;
    GANTRY_HIP_ON(self->device, gantry_hip.hipEventDestroy(self->handle));
    gantry_heap_free(self);
}
