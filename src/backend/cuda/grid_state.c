/* States are cleared on no queue, because the queue's stream may be capturing. */
#include "backend/cuda/objects.h"

static CUresult hand_over(gantry_grid_state *state, CUgraph graph) {
    CUuserObject owner;
    CUresult result =
        gantry_cu.cuUserObjectCreate(&owner, state, gantry_grid_state_disown, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (result) return result;
    state->owners++;
    result = gantry_cu.cuGraphRetainUserObject(graph, owner, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (result) gantry_cu.cuUserObjectRelease(owner, 1);
    return result;
}

gantry_status gantry_cuda_grid_state_take(gantry_cuda_device *device, CUgraph graph, uint64_t *address) {
    gantry_grid_state *state = NULL;
    GANTRY_TRY(gantry_grid_state_borrow(&device->grid_states, NULL, &state));
    CUresult result = GANTRY_CUDA_IN(device->context, hand_over(state, graph));
    if (!result) *address = (uintptr_t)state->memory;
    gantry_grid_state_give_back(state);
    return gantry_cuda_check(result, "set up a grid barrier");
}

gantry_status gantry_cuda_grid_state_find(gantry_cuda_queue *queue, uint64_t *address) {
    gantry_cuda_device *device = queue->device;
    CUstreamCaptureStatus capturing = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t capture_id = 0;
    CUgraph graph = NULL;
    CUresult result =
        GANTRY_CUDA_IN(device->context,
                       gantry_cu.cuStreamGetCaptureInfo_v2(queue->stream, &capturing, &capture_id, &graph, NULL, NULL));
    GANTRY_TRY(gantry_cuda_check(result, "set up a grid barrier"));
    if (capturing != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        GANTRY_TRY(gantry_grid_state_borrow(&device->grid_states, NULL, &queue->grid_state));
        *address = (uintptr_t)queue->grid_state->memory;
        return GANTRY_OK;
    }
    gantry_status status = GANTRY_OK;
    pthread_mutex_lock(&device->capture_lock);
    if (!queue->captured_grid_state || queue->capture_id != capture_id)
        status = gantry_cuda_grid_state_take(device, graph, &queue->captured_grid_state);
    if (status == GANTRY_OK) queue->capture_id = capture_id;
    *address = queue->captured_grid_state;
    pthread_mutex_unlock(&device->capture_lock);
    return status;
}
