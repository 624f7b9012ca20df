#include <alloca.h>

#include "backend/common/passes.h"
#include "backend/hip/objects.h"

static hipError_t make_grid_state(const gantry_hip_queue *queue, void **state) {
    size_t bytes = gantry_plan_grid_state_bytes(&queue->device->facts.limits);
    void *made = NULL;
    hipError_t result = gantry_hip.hipMalloc(&made, bytes);
    if (result) return result;
    result = gantry_hip.hipMemsetD8Async(made, 0, bytes, queue->stream);
    if (result)
        gantry_hip.hipFree(made);
    else
        *state = made;
    return result;
}

static hipError_t find_grid_state(gantry_hip_queue *queue, uint64_t *address) {
    pthread_mutex_lock(&queue->lock);
    hipError_t result = queue->grid_state ? hipSuccess : make_grid_state(queue, &queue->grid_state);
    *address = (uintptr_t)queue->grid_state;
    pthread_mutex_unlock(&queue->lock);
    return result;
}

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

static hipError_t submit(gantry_hip_queue *queue, const gantry_hip_function *function, const gantry_launch_plan *plan,
                         const gantry_arg *args, bool *is_captured) {
    hipError_t result = plan->cooperative ? gantry_hip_ask_capturing(queue->stream, is_captured) : hipSuccess;
    if (result || *is_captured) return result;
    uint64_t grid_state = 0;
    if (plan->needs_grid_state) result = find_grid_state(queue, &grid_state);
    if (result) return result;
    gantry_pass pass;
    gantry_pass_begin(&pass, function->facts, plan, (void *)grid_state);
    uint32_t count = function->facts->parameter_count;
    void **room = alloca((count + 1) * sizeof *room);
    void **arguments = gantry_pass_list_arguments(&pass, function->facts, args, count, room);
    do result = submit_pass(queue->stream, function->entries[plan->entry], plan, pass.groups, arguments);
    while (!result && gantry_pass_next(&pass, plan));
    return result;
}

/* ROCm 5 and 6.2 don't capture a cooperative launch: they run it at once, out of its order. */
gantry_status gantry_hip_queue_launch(void *queue, void *function, const gantry_launch_plan *plan,
                                      const gantry_arg *args) {
    gantry_hip_queue *self = queue;
    bool is_captured = false;
    hipError_t result = GANTRY_HIP_ON(self->device->index, submit(self, function, plan, args, &is_captured));
    if (is_captured) return GANTRY_FAIL(UNSUPPORTED, "a cooperative launch can't be captured in a HIP graph");
    return gantry_hip_check(result, "launch");
}
