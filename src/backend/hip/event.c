#include "backend/hip/objects.h"
#include "base/heap.h"

typedef struct hip_event {
    int device;
    hipEvent_t handle;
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
    hipError_t result = GANTRY_HIP_ON(made->device, record(on->stream, &made->handle));
    if (result == hipSuccess)
        *event = made;
    else
        gantry_heap_free(made);
    return gantry_hip_check(result, "record an event");
}

gantry_status gantry_hip_event_follow(void *queue, void *event) {
    gantry_hip_queue *on = queue;
    hipEvent_t handle = ((hip_event *)event)->handle;
    return gantry_hip_check(GANTRY_HIP_ON(on->device->index, gantry_hip.hipStreamWaitEvent(on->stream, handle, 0)),
                            "follow an event");
}

gantry_status gantry_hip_event_wait(void *event) {
    hip_event *self = event;
    return gantry_hip_check(GANTRY_HIP_ON(self->device, gantry_hip.hipEventSynchronize(self->handle)),
                            "wait for an event");
}

gantry_status gantry_hip_event_is_complete(void *event, bool *complete) {
    hip_event *self = event;
    hipError_t result = GANTRY_HIP_ON(self->device, gantry_hip.hipEventQuery(self->handle));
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
