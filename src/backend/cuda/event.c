#include "backend/cuda/objects.h"
#include "base/heap.h"

typedef struct cuda_event {
    CUcontext context;
    CUevent handle;
} cuda_event;

static CUresult record(CUstream stream, CUevent *event) {
    CUresult result = gantry_cu.cuEventCreate(event, CU_EVENT_DEFAULT);
    if (result) return result;
    result = gantry_cu.cuEventRecord(*event, stream);
    if (result) gantry_cu.cuEventDestroy_v2(*event);
    return result;
}

gantry_status gantry_cuda_event_record(void *queue, void **event) {
    gantry_cuda_queue *on = queue;
    cuda_event *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->context = on->device->context;
    CUresult result = GANTRY_CUDA_IN(made->context, record(on->stream, &made->handle));
    return gantry_keep_or_free(gantry_cuda_check(result, "record an event"), made, event);
}

gantry_status gantry_cuda_event_follow(void *queue, void *event, bool takes_fault) {
    (void)takes_fault;
    cuda_event *self = event;
    CUstream stream = ((gantry_cuda_queue *)queue)->stream;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->context, gantry_cu.cuStreamWaitEvent(stream, self->handle, 0)),
                             "follow an event");
}

gantry_status gantry_cuda_event_wait(void *event) {
    cuda_event *self = event;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->context, gantry_cu.cuEventSynchronize(self->handle)),
                             "wait for an event");
}

gantry_status gantry_cuda_event_is_complete(void *event, bool *complete) {
    cuda_event *self = event;
    CUresult result = GANTRY_CUDA_IN(self->context, gantry_cu.cuEventQuery(self->handle));
    *complete = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? GANTRY_OK : gantry_cuda_check(result, "query an event");
}

gantry_status gantry_cuda_event_elapsed(void *start, void *end, int64_t *nanoseconds) {
    cuda_event *first = start, *last = end;
    float milliseconds = 0;
    CUresult result =
        GANTRY_CUDA_IN(first->context, gantry_cu.cuEventElapsedTime(&milliseconds, first->handle, last->handle));
    *nanoseconds = (int64_t)((double)milliseconds * 1e6);
    return gantry_cuda_check(result, "time two events");
}

gantry_status gantry_cuda_event_get_native(void *event, void **native) {
    *native = ((cuda_event *)event)->handle;
    return GANTRY_OK;
}

void gantry_cuda_event_destroy(void *event) {
    cuda_event *self = event;
    GANTRY_CUDA_IN(self->context, gantry_cu.cuEventDestroy_v2(self->handle));
    gantry_heap_free(self);
}
