#include <string.h>

#include "backend/common/passes.h"
#include "backend/level_zero/order.h"
#include "base/numbers.h"

/* The driver looks a pointer's value up among its allocations, so a null pointer goes as no value at all. */
static const void *value_of(const gantry_kernel_facts *facts, uint32_t index, const gantry_arg *arg) {
    bool is_pointer = index < facts->parameter_count && facts->parameters[index].type == GANTRY_TYPE_POINTER;
    return is_pointer && memcmp(arg->value, &(void *){NULL}, sizeof(void *)) == 0 ? NULL : arg->value;
}

static ze_result_t set_arguments(const gantry_level_zero_queue *queue, const gantry_level_zero_function *function,
                                 const gantry_launch_plan *plan, const gantry_arg *args) {
    ze_kernel_handle_t kernel = function->entries[plan->entry];
    gantry_opencl_c_places places = function->places;
    if (places.storage)
        GANTRY_ZE_TRY(
            GANTRY_ZE(zeKernelSetArgumentValue, kernel, places.storage, sizeof(void *), &function->module->storage));
    if (places.scratch)
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetArgumentValue, kernel, places.scratch,
                                gantry_max(plan->shape.scratch_bytes, 1), NULL));
    if (places.grid_state)
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetArgumentValue, kernel, places.grid_state, sizeof(void *),
                                plan->needs_grid_state ? &queue->grid_state->memory : NULL));
    for (uint32_t i = 0; i < gantry_kernel_facts_all_parameters(function->facts); i++)
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetArgumentValue, kernel, places.first_user + i, args[i].size,
                                value_of(function->facts, i, &args[i])));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_pass(gantry_level_zero_queue *queue, const gantry_level_zero_function *function,
                               const gantry_launch_plan *plan, const gantry_pass *pass) {
    ze_kernel_handle_t kernel = function->entries[plan->entry];
    if (function->facts->kind != GANTRY_KERNEL_NATIVE)
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetArgumentValue, kernel, 0, sizeof pass->header, &pass->header));

    ze_group_count_t count = {(uint32_t)pass->groups[0], (uint32_t)pass->groups[1], (uint32_t)pass->groups[2]};
    GANTRY_ZE_TRY(gantry_level_zero_order_before(queue));
    ze_result_t result =
        plan->cooperative
            ? GANTRY_ZE(zeCommandListAppendLaunchCooperativeKernel, queue->list, kernel, &count, NULL, 0, NULL)
            : GANTRY_ZE(zeCommandListAppendLaunchKernel, queue->list, kernel, &count, NULL, 0, NULL);
    return gantry_level_zero_order_after(queue, result);
}

static ze_result_t append_passes(gantry_level_zero_queue *queue, gantry_level_zero_function *function,
                                 const gantry_launch_plan *plan, const gantry_arg *args) {
    ze_kernel_handle_t kernel = function->entries[plan->entry];
    const uint32_t *size = plan->shape.group_size;
    const uint64_t *offset = plan->header.offset;
    GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetGroupSize, kernel, size[0], size[1], size[2]));
    if (function->facts->kind == GANTRY_KERNEL_NATIVE && queue->device->properties.facts.limits.max_native_id)
        GANTRY_ZE_TRY(GANTRY_ZE(zeKernelSetGlobalOffsetExp, kernel, (uint32_t)offset[0], (uint32_t)offset[1],
                                (uint32_t)offset[2]));
    GANTRY_ZE_TRY(set_arguments(queue, function, plan, args));
    if (!function->module->may_be_running) function->module->may_be_running = true;
    gantry_pass pass;
    gantry_pass_begin(&pass, function->facts, plan, NULL);
    do GANTRY_ZE_TRY(append_pass(queue, function, plan, &pass));
    while (gantry_pass_next(&pass, plan));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t launch(gantry_level_zero_queue *queue, gantry_level_zero_function *function,
                          const gantry_launch_plan *plan, const gantry_arg *args) {
    pthread_mutex_lock(&queue->lock);
    pthread_mutex_lock(&function->lock);
    ze_result_t result = append_passes(queue, function, plan, args);
    pthread_mutex_unlock(&function->lock);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

/* Two cooperative launches that each got part of the device would wait for the rest for ever, and the driver doesn't
 * keep them apart. So a queue first follows the one that had the last. */
static ze_result_t take_turn(gantry_level_zero_queue *queue) {
    gantry_level_zero_queue *previous = queue->device->last_cooperative;
    gantry_level_zero_event *event = NULL;
    if (previous && previous != queue) GANTRY_ZE_TRY(gantry_level_zero_order_mark(previous, false, &event));
    ze_result_t result = event ? gantry_level_zero_order_follow(queue, event) : ZE_RESULT_SUCCESS;
    gantry_level_zero_event_release(event);
    if (!result) queue->device->last_cooperative = queue;
    return result;
}

gantry_status gantry_level_zero_queue_launch(void *queue, void *function, const gantry_launch_plan *plan,
                                             const gantry_arg *args) {
    gantry_level_zero_queue *self = queue;
    if (plan->needs_grid_state)
        GANTRY_TRY(gantry_grid_state_borrow(&self->device->grid_states, self, &self->grid_state));
    if (!plan->cooperative) return gantry_level_zero_check(launch(self, function, plan, args), "launch");
    pthread_mutex_lock(&self->device->lock);
    ze_result_t result = take_turn(self);
    if (!result) result = launch(self, function, plan, args);
    pthread_mutex_unlock(&self->device->lock);
    return gantry_level_zero_check(result, "launch");
}
