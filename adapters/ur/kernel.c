/* Kernels, and the arguments that UR keeps with them between launches. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

/* An argument that was never set has no value, or no size, and Gantry refuses its launch. */
static ur_result_t read_parameters(ur_kernel_handle_t kernel) {
    uint32_t count = kernel->info.parameter_count;
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    kernel->args = calloc(count + 1, sizeof *kernel->args);
    if (!kernel->parameters || !kernel->args) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        gantry_parameter_info info = GANTRY_INIT(gantry_parameter_info);
        TRY(check(gantry_kernel_get_parameter(kernel->handle, i, &info)));
        bool is_local = info.type == GANTRY_TYPE_LOCAL;
        kernel->args[i] = is_local ? (gantry_arg)GANTRY_ARG_LOCAL(0) : (gantry_arg){.size = info.size};
        kernel->parameters[i].value = malloc((size_t)info.size + 1);
        if (!kernel->parameters[i].value) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    return UR_RESULT_SUCCESS;
}

static ur_result_t open_kernel(ur_kernel_handle_t kernel, const char *name) {
    pthread_mutex_lock(&kernel->program->lock);
    kernel->source = kernel->program->built;
    pthread_mutex_unlock(&kernel->program->lock);
    if (!kernel->source) return UR_RESULT_ERROR_INVALID_PROGRAM_EXECUTABLE;
    TRY(check(gantry_program_get_kernel(kernel->source, name, &kernel->handle)));
    TRY(check(gantry_kernel_get_info(kernel->handle, &kernel->info)));
    kernel->name = strdup(name);
    return kernel->name ? read_parameters(kernel) : UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

ur_result_t urKernelCreate(ur_program_handle_t program, const char *name, ur_kernel_handle_t *kernel) {
    ur_kernel_handle_t made = object_create(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    urProgramRetain(made->program = program);
    made->device = program->context->device;
    made->info.struct_size = sizeof made->info;
    pthread_mutex_init(&made->lock, NULL);
    ur_result_t result = open_kernel(made, name);
    if (result == UR_RESULT_SUCCESS)
        *kernel = made;
    else
        urKernelRelease(made);
    return result;
}

ur_result_t urKernelRetain(ur_kernel_handle_t kernel) {
    return object_retain(&kernel->object);
}

ur_result_t urKernelRelease(ur_kernel_handle_t kernel) {
    if (!object_release(&kernel->object)) return UR_RESULT_SUCCESS;
    for (uint32_t i = 0; kernel->parameters && i < kernel->info.parameter_count; i++) free(kernel->parameters[i].value);
    gantry_kernel_release(kernel->twin);
    gantry_kernel_release(kernel->handle);
    pthread_mutex_destroy(&kernel->lock);
    urProgramRelease(kernel->program);
    free(kernel->parameters);
    free(kernel->args);
    free(kernel->name);
    free(kernel);
    return UR_RESULT_SUCCESS;
}

/* ---- Arguments --------------------------------------------------------------------------------------------------- */

static ur_result_t set_value(ur_kernel_handle_t kernel, uint32_t index, const void *value, size_t size,
                             uint32_t local_bytes) {
    if (index >= kernel->info.parameter_count) return UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
    gantry_arg *arg = &kernel->args[index];
    if (arg->type == GANTRY_TYPE_LOCAL || size != arg->size)
        return fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
                    "parameter %" PRIu32 " of kernel '%s' doesn't take a value of %zu bytes", index, kernel->name,
                    size);
    pthread_mutex_lock(&kernel->lock);
    arg->value = memcpy(kernel->parameters[index].value, value, size);
    kernel->parameters[index].local_bytes = local_bytes;
    pthread_mutex_unlock(&kernel->lock);
    return UR_RESULT_SUCCESS;
}

ur_result_t urKernelSetArgValue(ur_kernel_handle_t kernel, uint32_t index, size_t size,
                                const ur_kernel_arg_value_properties_t *properties, const void *value) {
    return set_value(kernel, index, value, size, 0);
}

ur_result_t urKernelSetArgPointer(ur_kernel_handle_t kernel, uint32_t index,
                                  const ur_kernel_arg_pointer_properties_t *properties, const void *pointer) {
    return set_value(kernel, index, &pointer, sizeof pointer, 0);
}

ur_result_t urKernelSetArgMemObj(ur_kernel_handle_t kernel, uint32_t index,
                                 const ur_kernel_arg_mem_obj_properties_t *properties, ur_mem_handle_t buffer) {
    return urKernelSetArgPointer(kernel, index, NULL, buffer ? buffer->data : NULL);
}

/* In a program that holds SPIR-V too, SYCL gives the scratch as it would there, as one more argument. */
static ur_result_t set_local_on_cuda(ur_kernel_handle_t kernel, uint32_t index, uint32_t bytes) {
    if (index != kernel->info.parameter_count) return set_value(kernel, index, &(uint32_t){0}, sizeof(uint32_t), bytes);
    pthread_mutex_lock(&kernel->lock);
    kernel->scratch_bytes = bytes;
    pthread_mutex_unlock(&kernel->lock);
    return UR_RESULT_SUCCESS;
}

/* SYCL gives a size of 0 where the launch lacks its scratch property. That is refused at the launch, where SYCL gives
 * the refusal its proper code. */
ur_result_t urKernelSetArgLocal(ur_kernel_handle_t kernel, uint32_t index, size_t size,
                                const ur_kernel_arg_local_properties_t *properties) {
    uint32_t bytes = saturate_32(size);
    if (kernel->device->backend == UR_BACKEND_CUDA) return set_local_on_cuda(kernel, index, bytes);
    if (index >= kernel->info.parameter_count) return UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
    if (kernel->args[index].type != GANTRY_TYPE_LOCAL)
        return fail(UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
                    "parameter %" PRIu32 " of kernel '%s' is not local memory", index, kernel->name);
    pthread_mutex_lock(&kernel->lock);
    kernel->args[index].size = bytes;
    pthread_mutex_unlock(&kernel->lock);
    return UR_RESULT_SUCCESS;
}

/* Gantry lets a kernel reach every allocation, and the split of the cache is a hint. */
ur_result_t urKernelSetExecInfo(ur_kernel_handle_t kernel, ur_kernel_exec_info_t property, size_t size,
                                const ur_kernel_exec_info_properties_t *properties, const void *value) {
    return UR_RESULT_SUCCESS;
}

/* ---- Information ------------------------------------------------------------------------------------------------- */

ur_result_t urKernelGetInfo(ur_kernel_handle_t kernel, ur_kernel_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    switch (query) {
    case UR_KERNEL_INFO_FUNCTION_NAME: return answer_text(to, kernel->name);
    case UR_KERNEL_INFO_NUM_ARGS: return ANSWER(to, uint32_t, kernel->info.parameter_count);
    case UR_KERNEL_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, kernel->object.references);
    case UR_KERNEL_INFO_CONTEXT: return ANSWER(to, ur_context_handle_t, kernel->program->context);
    case UR_KERNEL_INFO_PROGRAM: return ANSWER(to, ur_program_handle_t, kernel->program);
    case UR_KERNEL_INFO_ATTRIBUTES: return answer_text(to, "");
    case UR_KERNEL_INFO_NUM_REGS: return ANSWER(to, uint32_t, kernel->info.registers);
    default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
}

static ur_result_t answer_max_range(ur_kernel_handle_t kernel, answer to) {
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    TRY(check(gantry_kernel_max_range(NULL, kernel->handle, &(gantry_launch_desc)GANTRY_INIT(gantry_launch_desc), 3,
                                      &limit)));
    return answer_bytes(to, limit.size, sizeof limit.size);
}

ur_result_t urKernelGetGroupInfo(ur_kernel_handle_t kernel, ur_device_handle_t device, ur_kernel_group_info_t query,
                                 size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    const gantry_kernel_info *info = &kernel->info;
    const size_t required[] = {info->required_group_size[0], info->required_group_size[1],
                               info->required_group_size[2]};
    switch (query) {
    case UR_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE: return answer_max_range(kernel, to);
    case UR_KERNEL_GROUP_INFO_WORK_GROUP_SIZE: return ANSWER(to, size_t, info->max_group_items);
    case UR_KERNEL_GROUP_INFO_COMPILE_WORK_GROUP_SIZE: return answer_bytes(to, required, sizeof required);
    case UR_KERNEL_GROUP_INFO_LOCAL_MEM_SIZE: return ANSWER(to, size_t, info->static_local_bytes);
    case UR_KERNEL_GROUP_INFO_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(to, size_t, info->sub_group_size);
    case UR_KERNEL_GROUP_INFO_PRIVATE_MEM_SIZE: return ANSWER(to, size_t, 0);
    default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
}

ur_result_t urKernelGetSubGroupInfo(ur_kernel_handle_t kernel, ur_device_handle_t device,
                                    ur_kernel_sub_group_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    uint32_t items = kernel->info.sub_group_size;
    switch (query) {
    case UR_KERNEL_SUB_GROUP_INFO_MAX_SUB_GROUP_SIZE: return ANSWER(to, uint32_t, items);
    case UR_KERNEL_SUB_GROUP_INFO_MAX_NUM_SUB_GROUPS:
        return ANSWER(to, uint32_t, (kernel->info.max_group_items + items - 1) / items);
    case UR_KERNEL_SUB_GROUP_INFO_COMPILE_NUM_SUB_GROUPS:
    case UR_KERNEL_SUB_GROUP_INFO_SUB_GROUP_SIZE_INTEL: return ANSWER(to, uint32_t, 0);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}
