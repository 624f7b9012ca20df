/* Launches, and the queries about them. Each describes its launch in the same way, and Gantry's planner does the rest.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

enum { MAX_ALIGNMENT = 128 };

typedef struct launch {
    gantry_kernel *kernel;
    gantry_launch_desc desc;
    uint32_t twins_offset[3];
} launch;

/* Any of the three lists may be NULL. */
static ur_result_t describe_shape(uint32_t dimensions, const size_t *offset, const size_t *range,
                                  const size_t *group_size, gantry_launch_desc *desc) {
    if (dimensions < 1 || dimensions > 3) return UR_RESULT_ERROR_INVALID_WORK_DIMENSION;
    *desc = (gantry_launch_desc)GANTRY_INIT(gantry_launch_desc);
    if (range) desc->extent = (gantry_extent){.kind = GANTRY_EXTENT_RANGE, .dimensions = dimensions};
    for (uint32_t d = 0; d < dimensions; d++) {
        if (group_size && !group_size[d]) return UR_RESULT_ERROR_INVALID_WORK_GROUP_SIZE;
        if (range) desc->extent.size[d] = range[d];
        if (offset) desc->offset[d] = offset[d];
        if (group_size) desc->group_size[d] = saturate_32(group_size[d]);
    }
    return UR_RESULT_SUCCESS;
}

static ur_result_t describe_property(const ur_kernel_launch_property_t *property, gantry_launch_desc *desc) {
    uint32_t dimensions = desc->extent.dimensions;
    switch (property->id) {
    case UR_KERNEL_LAUNCH_PROPERTY_ID_IGNORE: return UR_RESULT_SUCCESS;
    case UR_KERNEL_LAUNCH_PROPERTY_ID_COOPERATIVE:
        if (property->value.cooperative) desc->flags |= GANTRY_LAUNCH_COOPERATIVE;
        return UR_RESULT_SUCCESS;
    case UR_KERNEL_LAUNCH_PROPERTY_ID_CLUSTER_DIMENSION:
        /* Unlike the range, this comes in SYCL's order, where the last dimension varies fastest. */
        for (uint32_t d = 0; d < dimensions; d++)
            desc->cluster_size[d] = property->value.clusterDim[dimensions - 1 - d];
        return UR_RESULT_SUCCESS;
    case UR_KERNEL_LAUNCH_PROPERTY_ID_WORK_GROUP_MEMORY:
        desc->scratch_bytes = property->value.workgroup_mem_size;
        return UR_RESULT_SUCCESS;
    default: return fail(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "the launch property %d is not supported", property->id);
    }
}

/* On CUDA, local accessors share dynamic shared memory with the work-group scratch, which the compiler puts first. A
 * type's alignment divides its size. */
static void place_local_accessors(ur_kernel_handle_t kernel, gantry_launch_desc *desc) {
    if (!desc->scratch_bytes) desc->scratch_bytes = kernel->scratch_bytes;
    for (uint32_t i = 0; i < desc->arg_count; i++) {
        const parameter *each = &kernel->parameters[i];
        if (!each->local_bytes) continue;
        uint64_t bits = each->local_bytes | MAX_ALIGNMENT, alignment = bits & -bits;
        uint64_t offset = (saturate_32(desc->scratch_bytes) + alignment - 1) & -alignment;
        memcpy(each->value, &(uint32_t){saturate_32(offset)}, sizeof(uint32_t));
        desc->scratch_bytes = offset + each->local_bytes;
    }
}

static ur_result_t find_twin(ur_kernel_handle_t kernel) {
    if (kernel->knows_twin) return UR_RESULT_SUCCESS;
    char *name;
    if (asprintf(&name, "%s" TWIN_SUFFIX, kernel->name) < 0) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    gantry_status status = gantry_program_get_kernel(kernel->source, name, &kernel->twin);
    free(name);
    kernel->knows_twin = status == GANTRY_OK || status == GANTRY_ERROR_NOT_FOUND;
    return kernel->knows_twin ? UR_RESULT_SUCCESS : check(status);
}

/* Gantry would move the group ids too, which in SYCL start at 0. A kernel with no twin never reads its offset. */
static ur_result_t pass_offset_to_twin(ur_kernel_handle_t kernel, launch *self) {
    uint64_t *offset = self->desc.offset, bits = offset[0] | offset[1] | offset[2];
    if (!bits) return UR_RESULT_SUCCESS;
    if (bits > INT32_MAX) return fail(UR_RESULT_ERROR_INVALID_VALUE, "on CUDA, an offset must be below 2^31");
    TRY(find_twin(kernel));
    for (int d = 0; d < 3; d++) {
        self->twins_offset[d] = (uint32_t)offset[d];
        offset[d] = 0;
    }
    if (!kernel->twin) return UR_RESULT_SUCCESS;
    self->kernel = kernel->twin;
    kernel->args[self->desc.arg_count++] = (gantry_arg){.value = self->twins_offset, .size = sizeof self->twins_offset};
    return UR_RESULT_SUCCESS;
}

/* Whether a local parameter of SPIR-V has a size, or lacks one. */
static bool has_local(ur_kernel_handle_t kernel, bool sized) {
    for (uint32_t i = 0; i < kernel->info.parameter_count; i++)
        if (kernel->args[i].type == GANTRY_TYPE_LOCAL && (kernel->args[i].size != 0) == sized) return true;
    return false;
}

static ur_result_t describe_arguments_locked(ur_kernel_handle_t kernel, launch *self) {
    self->kernel = kernel->handle;
    self->desc.args = kernel->args;
    self->desc.arg_count = kernel->info.parameter_count;
    if (kernel->device->backend == UR_BACKEND_CUDA) {
        place_local_accessors(kernel, &self->desc);
        return pass_offset_to_twin(kernel, self);
    }
    /* SYCL gives SPIR-V its scratch as an argument, and sends the property only to a kernel that doesn't use it. */
    if (self->desc.scratch_bytes && has_local(kernel, true)) self->desc.scratch_bytes = 0;
    return UR_RESULT_SUCCESS;
}

static ur_result_t launch_locked(ur_queue_handle_t queue, ur_kernel_handle_t kernel, launch *self) {
    TRY(describe_arguments_locked(kernel, self));
    gantry_status status = gantry_launch(queue->handle, self->kernel, &self->desc);
    /* Beside a local accessor, missing scratch is to Gantry just an argument with no size. */
    if (status == GANTRY_ERROR_REFUSED && has_local(kernel, false) && has_local(kernel, true))
        return fail_with_gantrys_error(UR_RESULT_ERROR_MEM_OBJECT_ALLOCATION_FAILURE);
    return check(status);
}

ur_result_t urEnqueueKernelLaunch(ur_queue_handle_t queue, ur_kernel_handle_t kernel, uint32_t dimensions,
                                  const size_t *offset, const size_t *range, const size_t *group_size,
                                  uint32_t property_count, const ur_kernel_launch_property_t *properties,
                                  uint32_t wait_count, const ur_event_handle_t *waits, ur_event_handle_t *event) {
    launch described;
    TRY(describe_shape(dimensions, offset, range, group_size, &described.desc));
    for (uint32_t i = 0; i < property_count; i++) TRY(describe_property(&properties[i], &described.desc));
    command self = {queue, UR_COMMAND_KERNEL_LAUNCH, wait_count, waits, event};
    TRY(command_begin(&self));
    pthread_mutex_lock(&kernel->lock);
    ur_result_t result = launch_locked(queue, kernel, &described);
    pthread_mutex_unlock(&kernel->lock);
    return command_end(&self, result);
}

static ur_result_t suggest_locked(ur_queue_handle_t queue, ur_kernel_handle_t kernel, launch *self,
                                  uint32_t group_size[3]) {
    TRY(describe_arguments_locked(kernel, self));
    /* The question may come before the arguments. */
    for (uint32_t i = 0; i < kernel->info.parameter_count; i++)
        if (kernel->args[i].type == GANTRY_TYPE_LOCAL ? !kernel->args[i].size : !kernel->args[i].value) {
            self->desc.args = NULL;
            self->desc.arg_count = 0;
        }
    return check(gantry_kernel_suggest_group_size(queue->handle, self->kernel, &self->desc, group_size));
}

ur_result_t urKernelGetSuggestedLocalWorkSize(ur_kernel_handle_t kernel, ur_queue_handle_t queue, uint32_t dimensions,
                                              const size_t *offset, const size_t *range, size_t *suggested) {
    launch described;
    uint32_t group_size[3];
    TRY(describe_shape(dimensions, offset, range, NULL, &described.desc));
    pthread_mutex_lock(&kernel->lock);
    ur_result_t result = suggest_locked(queue, kernel, &described, group_size);
    pthread_mutex_unlock(&kernel->lock);
    for (uint32_t d = 0; result == UR_RESULT_SUCCESS && d < dimensions; d++) suggested[d] = group_size[d];
    return result;
}

/* `local_bytes` stands for all of the launch's local arguments and scratch. */
ur_result_t urKernelSuggestMaxCooperativeGroupCount(ur_kernel_handle_t kernel, ur_device_handle_t device,
                                                    uint32_t dimensions, const size_t *group_size, size_t local_bytes,
                                                    uint32_t *groups) {
    gantry_launch_desc desc;
    TRY(describe_shape(dimensions, NULL, NULL, group_size, &desc));
    desc.scratch_bytes = local_bytes;
    gantry_status status = gantry_kernel_max_cooperative_groups(NULL, kernel->handle, &desc, groups);
    if (status != GANTRY_ERROR_UNSUPPORTED) return check(status);
    /* SYCL would take an unsupported query for leave to launch one group. */
    *groups = 0;
    return UR_RESULT_SUCCESS;
}
