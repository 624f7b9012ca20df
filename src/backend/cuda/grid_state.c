#include "backend/cuda/grid_state.h"

#include <stdatomic.h>

#include "base/heap.h"

/* The device owns each state, and so may one graph. A graph can outlive the device, and lets go on a
 * thread of the driver's, so whichever owner is last frees this record. */
struct gantry_cuda_grid_state {
    gantry_cuda_grid_state *next;
    CUdeviceptr address;
    atomic_uint owners;
    bool held_by_queue; /* guarded by the device's lock */
};

static void let_go(void *state) {
    if (atomic_fetch_sub(&((gantry_cuda_grid_state *)state)->owners, 1) == 1) gantry_heap_free(state);
}

/* On a stream of its own, because the queue's may be capturing. */
static CUresult clear(CUdeviceptr address, size_t bytes) {
    CUstream stream;
    CUresult result = gantry_cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    if (result) return result;
    result = gantry_cu.cuMemsetD8Async(address, 0, bytes, stream);
    if (!result) result = gantry_cu.cuStreamSynchronize(stream);
    gantry_cu.cuStreamDestroy_v2(stream);
    return result;
}

static CUresult take(gantry_cuda_device *device, gantry_cuda_grid_state **taken) {
    gantry_cuda_grid_state *state = device->grid_states;
    while (state && (state->held_by_queue || atomic_load(&state->owners) > 1)) state = state->next;
    if (!state) {
        state = gantry_heap_allocate(1, sizeof *state);
        if (!state) return CUDA_ERROR_OUT_OF_MEMORY;
        size_t bytes = gantry_plan_grid_state_bytes(&device->facts.limits);
        CUresult result = gantry_cu.cuMemAlloc_v2(&state->address, bytes);
        if (!result) result = clear(state->address, bytes);
        if (result) {
            if (state->address) gantry_cu.cuMemFree_v2(state->address);
            gantry_heap_free(state);
            return result;
        }
        atomic_init(&state->owners, 1);
        state->next = device->grid_states;
        device->grid_states = state;
    }
    *taken = state;
    return CUDA_SUCCESS;
}

static CUresult take_for_graph(gantry_cuda_device *device, CUgraph graph, CUdeviceptr *address) {
    gantry_cuda_grid_state *state;
    CUresult result = take(device, &state);
    if (result) return result;
    CUuserObject owner;
    result = gantry_cu.cuUserObjectCreate(&owner, state, let_go, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (result) return result;
    atomic_store(&state->owners, 2);
    result = gantry_cu.cuGraphRetainUserObject(graph, owner, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (result)
        gantry_cu.cuUserObjectRelease(owner, 1);
    else
        *address = state->address;
    return result;
}

CUresult gantry_cuda_grid_state_take(gantry_cuda_device *device, CUgraph graph, CUdeviceptr *address) {
    pthread_mutex_lock(&device->lock);
    CUresult result = take_for_graph(device, graph, address);
    pthread_mutex_unlock(&device->lock);
    return result;
}

static CUresult find(gantry_cuda_queue *queue, uint64_t *address) {
    CUstreamCaptureStatus capturing;
    cuuint64_t capture_id = 0;
    CUgraph graph = NULL;
    CUresult result = gantry_cu.cuStreamGetCaptureInfo_v2(queue->stream, &capturing, &capture_id, &graph, NULL, NULL);
    if (result) return result;

    if (capturing != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        if (!queue->grid_state) result = take(queue->device, &queue->grid_state);
        if (result) return result;
        queue->grid_state->held_by_queue = true;
        *address = queue->grid_state->address;
        return CUDA_SUCCESS;
    }
    if (!queue->captured_grid_state || queue->capture_id != capture_id)
        result = take_for_graph(queue->device, graph, &queue->captured_grid_state);
    if (result) return result;
    queue->capture_id = capture_id;
    *address = queue->captured_grid_state;
    return CUDA_SUCCESS;
}

gantry_status gantry_cuda_grid_state_find(gantry_cuda_queue *queue, uint64_t *address) {
    gantry_cuda_device *device = queue->device;
    pthread_mutex_lock(&device->lock);
    CUresult result = GANTRY_CUDA_IN(device->context, find(queue, address));
    pthread_mutex_unlock(&device->lock);
    return gantry_cuda_check(result, "set up a grid barrier");
}

static CUresult wait_unless_capturing(CUstream stream) {
    CUstreamCaptureStatus capturing;
    CUresult result = gantry_cu.cuStreamGetCaptureInfo_v2(stream, &capturing, NULL, NULL, NULL, NULL);
    if (result) return result;
    return capturing == CU_STREAM_CAPTURE_STATUS_ACTIVE ? CUDA_ERROR_NOT_READY : gantry_cu.cuStreamSynchronize(stream);
}

/* Waiting would spoil a capture; the state then stays held until the device closes. */
void gantry_cuda_grid_state_give_back(gantry_cuda_queue *queue) {
    gantry_cuda_device *device = queue->device;
    if (!queue->grid_state || GANTRY_CUDA_IN(device->context, wait_unless_capturing(queue->stream))) return;
    pthread_mutex_lock(&device->lock);
    queue->grid_state->held_by_queue = false;
    pthread_mutex_unlock(&device->lock);
}

void gantry_cuda_grid_states_free(gantry_cuda_device *device) {
    for (gantry_cuda_grid_state *state = device->grid_states, *next; state; state = next) {
        next = state->next;
        GANTRY_CUDA_IN(device->context, gantry_cu.cuMemFree_v2(state->address));
        let_go(state);
    }
}
