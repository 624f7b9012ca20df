#include <alloca.h>

#include "backend/common/passes.h"
#include "backend/hip/objects.h"

static hipError_t submit_pass(hipStream_t stream, hipFunction_t entry, const gantry_launch_plan *plan,
                              const uint64_t groups[3], void **arguments) {
    const uint32_t *size = plan->shape.group_size;
    unsigned x = (unsigned)groups[0], y = (unsigned)groups[1], z = (unsigned)groups[2];
    unsigned scratch = (unsigned)plan->shape.scratch_bytes;
    if (plan->cooperative)
        return gantry_hip.hipModuleLaunchCooperativeKernel(entry, x, y, z, size[0], size[1], size[2], scratch, stream,
                                                           arguments);
    return gantry_hip.hipModuleLaunchKernel(entry, x, y, z, size[0], size[1], size[2], scratch, stream, arguments,
                                            NULL);
}

/* A graph may be replayed on any stream, so each capture has a state of its own. Nothing tells when the graph is gone,
 * so that stays lent until the device closes. */
static gantry_status find_captured_state(gantry_hip_queue *queue, void **memory) {
    hipStreamCaptureStatus capturing;
    unsigned long long id = 0;
    GANTRY_TRY(gantry_hip_check(gantry_hip.hipStreamGetCaptureInfo(queue->stream, &capturing, &id), "launch"));
    pthread_mutex_lock(&queue->device->capture_lock);
    if (queue->capture_id != id) queue->captured_grid_state = NULL;
    queue->capture_id = id;
    gantry_status status = gantry_grid_state_borrow(&queue->device->grid_states, NULL, &queue->captured_grid_state);
    if (status == GANTRY_OK) *memory = queue->captured_grid_state->memory;
    pthread_mutex_unlock(&queue->device->capture_lock);
    return status;
}

/* ROCm 5 and 6.2 don't capture a cooperative launch: they run it at once, out of its order. */
static gantry_status prepare(gantry_hip_queue *queue, const gantry_launch_plan *plan, void **grid_state) {
    bool is_captured = false;
    GANTRY_TRY(gantry_hip_check(gantry_hip_ask_capturing(queue->stream, &is_captured), "launch"));
    if (is_captured && plan->cooperative)
        return GANTRY_FAIL(UNSUPPORTED, "a cooperative launch can't be captured in a HIP graph");
    if (!plan->needs_grid_state) return GANTRY_OK;
    if (is_captured) return find_captured_state(queue, grid_state);
    GANTRY_TRY(gantry_grid_state_borrow(&queue->device->grid_states, queue, &queue->grid_state));
    *grid_state = queue->grid_state->memory;
    return GANTRY_OK;
}

static hipError_t submit(gantry_hip_queue *queue, const gantry_hip_function *function, const gantry_launch_plan *plan,
                         const gantry_arg *args, gantry_status *prepared) {
    void *grid_state = NULL;
    if (plan->cooperative || plan->needs_grid_state) *prepared = prepare(queue, plan, &grid_state);
    if (*prepared != GANTRY_OK) return hipSuccess;
    gantry_pass pass;
    gantry_pass_begin(&pass, function->facts, plan, grid_state);
    uint32_t count = function->facts->parameter_count;
    void **room = alloca((count + 1) * sizeof *room);
    void **arguments = gantry_pass_list_arguments(&pass, function->facts, args, count, room);
    hipError_t result;
    do result = submit_pass(queue->stream, function->entries[plan->entry], plan, pass.groups, arguments);
    while (!result && gantry_pass_next(&pass, plan));
    return result;
}

gantry_status gantry_hip_queue_launch(void *queue, void *function, const gantry_launch_plan *plan,
                                      const gantry_arg *args) {
    gantry_hip_queue *self = queue;
    gantry_status prepared = GANTRY_OK;
    hipError_t result = GANTRY_HIP_ON(self->device->index, submit(self, function, plan, args, &prepared));
    return prepared != GANTRY_OK ? prepared : gantry_hip_check(result, "launch");
}
