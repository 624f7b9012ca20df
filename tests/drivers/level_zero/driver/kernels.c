/* Modules and kernels. This driver's native binary is the SPIR-V itself, whose parameters it checks arguments against.
 */
#include <stdio.h>

#include "base/numbers.h"
#include "formats/native.h"
#include "state.h"

typedef struct module {
    object base;
    gantry_arena arena;
    gantry_program_facts facts;
    gantry_source bytes;
} module;

typedef struct kernel {
    object base;
    const gantry_kernel_facts *facts;
    test_launch state;
    bool reaches_all_memory;
} kernel;

static const char log_text[] = "the test driver rejects this module";

static void finish_module(object *old) {
    gantry_arena_free(&((module *)old)->arena);
}

/* A module that mentions "unbuildable" fails, with a log. */
static ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_module_desc_t *description, ze_module_handle_t *handle,
                                 ze_module_build_log_handle_t *log) {
    ENTER(zeModuleCreate);
    size_t size = description->inputSize;
    RULE(object_is(context, CONTEXT) && device && description->stype == ZE_STRUCTURE_TYPE_MODULE_DESC);
    RULE(strstr(description->pBuildFlags, "-ze-opt-greater-than-4GB-buffer-required"));
    if (memmem(description->pInputModule, size, "unbuildable", strlen("unbuildable"))) {
        *log = object_create(LOG, sizeof(object), NULL);
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    module *made = object_create(MODULE, sizeof *made, context);
    made->base.finish = finish_module;
    made->bytes =
        (gantry_source){.path = "module",
                        .data = gantry_arena_copy(&made->arena, (const char *)description->pInputModule, size),
                        .size = size};
    *handle = (ze_module_handle_t)made;
    RULE(gantry_spirv_read(&made->bytes, &made->arena, &made->facts) == GANTRY_OK);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_module(ze_module_handle_t handle) {
    ENTER(zeModuleDestroy);
    return object_destroy(handle, MODULE, call);
}

static ze_result_t get_binary(ze_module_handle_t handle, size_t *size, uint8_t *bytes) {
    ENTER(zeModuleGetNativeBinary);
    RULE(object_is(handle, MODULE));
    *size = ((module *)handle)->bytes.size;
    if (bytes) memcpy(bytes, ((module *)handle)->bytes.data, *size);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_log(ze_module_build_log_handle_t handle, size_t *size, char *text) {
    ENTER(zeModuleBuildLogGetString);
    RULE(object_is(handle, LOG));
    *size = sizeof log_text;
    if (text) memcpy(text, log_text, sizeof log_text);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t handle) {
    ENTER(zeModuleBuildLogDestroy);
    return object_destroy(handle, LOG, call);
}

static ze_result_t create_kernel(ze_module_handle_t in, const ze_kernel_desc_t *description,
                                 ze_kernel_handle_t *handle) {
    ENTER(zeKernelCreate);
    RULE(object_is(in, MODULE) && description->stype == ZE_STRUCTURE_TYPE_KERNEL_DESC);
    const gantry_program_facts *facts = &((module *)in)->facts;
    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        if (strcmp(facts->kernels[i].symbol, description->pKernelName) != 0) continue;
        RULE(facts->kernels[i].parameter_count <= TEST_MAX_ARGUMENTS);
        kernel *made = object_create(KERNEL, sizeof *made, in);
        made->facts = &facts->kernels[i];
        snprintf(made->state.kernel, sizeof made->state.kernel, "%s", description->pKernelName);
        *handle = (ze_kernel_handle_t)made;
        return ZE_RESULT_SUCCESS;
    }
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
}

static ze_result_t destroy_kernel(ze_kernel_handle_t handle) {
    ENTER(zeKernelDestroy);
    return object_destroy(handle, KERNEL, call);
}

#define ENTER_KERNEL(name)           \
    ENTER(name);                     \
    kernel *self = (kernel *)handle; \
    RULE(object_is(self, KERNEL))

static ze_result_t get_properties(ze_kernel_handle_t handle, ze_kernel_properties_t *found) {
    ENTER_KERNEL(zeKernelGetProperties);
    RULE(found->stype == ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
    found->numKernelArgs = self->facts->parameter_count;
    found->maxSubgroupSize = SUB_GROUP;
    found->maxNumSubgroups = 1024 / SUB_GROUP;
    found->localMemSize = (uint32_t)self->facts->static_local_bytes;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_indirect_access(ze_kernel_handle_t handle, ze_kernel_indirect_access_flags_t flags) {
    ENTER_KERNEL(zeKernelSetIndirectAccess);
    self->reaches_all_memory = flags == (ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                         ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_size(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
    ENTER_KERNEL(zeKernelSetGroupSize);
    memcpy(self->state.group_size, (uint32_t[]){x, y, z}, sizeof self->state.group_size);
    RULE(gantry_volume_32(self->state.group_size) - 1 < 1024);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_offset(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z) {
    ENTER_KERNEL(zeKernelSetGlobalOffsetExp);
    RULE(test_driver.has_extensions);
    memcpy(self->state.offset, (uint32_t[]){x, y, z}, sizeof self->state.offset);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ze_kernel_handle_t handle, uint32_t index, size_t size, const void *value) {
    ENTER_KERNEL(zeKernelSetArgumentValue);
    RULE(index < self->facts->parameter_count);
    const gantry_parameter_facts *parameter = &self->facts->parameters[index];
    test_argument *argument = &self->state.arguments[index];
    RULE(parameter->type == GANTRY_TYPE_LOCAL ? size && !value
                                              : size == parameter->size && size <= sizeof argument->value);
    RULE(value || parameter->type == GANTRY_TYPE_LOCAL || parameter->type == GANTRY_TYPE_POINTER);
    RULE(!value || parameter->type != GANTRY_TYPE_POINTER || find_memory(*(void *const *)value));
    *argument = (test_argument){.size = size, .has_value = value != NULL};
    if (value) memcpy(argument->value, value, size);
    return ZE_RESULT_SUCCESS;
}

/* As Intel's driver counts it. */
static uint64_t local_bytes(const kernel *self) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < self->facts->parameter_count; i++)
        if (self->facts->parameters[i].type == GANTRY_TYPE_LOCAL)
            bytes = gantry_round_up(bytes, 16) + self->state.arguments[i].size;
    return gantry_round_up(bytes, 1024) + self->facts->static_local_bytes;
}

static ze_result_t count_resident(ze_kernel_handle_t handle, uint32_t *count) {
    ENTER_KERNEL(zeKernelSuggestMaxCooperativeGroupCount);
    RULE(self->state.group_size[0] && local_bytes(self) <= LOCAL_BYTES);
    uint64_t threads = gantry_divide_up(gantry_volume_32(self->state.group_size), SUB_GROUP);
    *count = (uint32_t)gantry_min((uint64_t)UNITS * UNIT_THREADS / threads,
                                  (uint64_t)UNITS * LOCAL_BYTES / gantry_max(local_bytes(self), 1));
    return ZE_RESULT_SUCCESS;
}

/* A size that Gantry wouldn't choose by itself. */
static ze_result_t suggest(ze_kernel_handle_t handle, uint32_t x, uint32_t y, uint32_t z, uint32_t *along_x,
                           uint32_t *along_y, uint32_t *along_z) {
    ENTER_KERNEL(zeKernelSuggestGroupSize);
    RULE(x && y && z && local_bytes(self) <= 1024 + self->facts->static_local_bytes);
    *along_x = x % 896 ? 1 : 128;
    *along_y = *along_z = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t kernel_capture(const char *call, ze_kernel_handle_t handle, test_launch *launch, object **used) {
    kernel *self = (kernel *)handle;
    RULE(object_is(self, KERNEL) && self->reaches_all_memory);
    RULE(self->state.group_size[0] && local_bytes(self) <= LOCAL_BYTES);
    memcpy(self->state.groups, launch->groups, sizeof launch->groups);
    self->state.cooperative = launch->cooperative;
    *launch = self->state;
    *used++ = &self->base;
    for (uint32_t i = 0; i < self->facts->parameter_count; i++) {
        void *pointer;
        RULE(launch->arguments[i].size);
        memcpy(&pointer, launch->arguments[i].value, sizeof pointer);
        if (self->facts->parameters[i].type == GANTRY_TYPE_POINTER) *used++ = find_memory(pointer);
    }
    return ZE_RESULT_SUCCESS;
}

TABLE(Module, ze_module_dditable_t, .pfnCreate = create_module, .pfnDestroy = destroy_module,
      .pfnGetNativeBinary = get_binary)
TABLE(ModuleBuildLog, ze_module_build_log_dditable_t, .pfnDestroy = destroy_log, .pfnGetString = get_log)
TABLE(Kernel, ze_kernel_dditable_t, .pfnCreate = create_kernel, .pfnDestroy = destroy_kernel,
      .pfnGetProperties = get_properties, .pfnSetIndirectAccess = set_indirect_access,
      .pfnSetGroupSize = set_group_size, .pfnSetArgumentValue = set_argument, .pfnSuggestGroupSize = suggest,
      .pfnSuggestMaxCooperativeGroupCount = count_resident)
TABLE(KernelExp, ze_kernel_exp_dditable_t, .pfnSetGlobalOffsetExp = set_offset)
