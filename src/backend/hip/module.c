#include <inttypes.h>
#include <string.h>

#include "backend/common/entries.h"
#include "backend/hip/objects.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "formats/native.h"
#include "model/amd.h"
#include "plan/group_limits.h"

typedef struct hip_module {
    gantry_hip_device *device;
    hipModule_t handle;
    void *token;
    gantry_arena arena;           /* holds these: */
    gantry_program_facts entries; /* the code object's own kernels, which are a portable program's entry points */
} hip_module;

/* Unloading doesn't wait for the module's launches, and from ROCm 6.2 hipDeviceSynchronize fails during any capture,
 * and ruins it. A free waits for the device all the same, so each module has a byte to free. */
static hipError_t load_with_token(hip_module *module, const void *image) {
    hipError_t result = gantry_hip.hipMalloc(&module->token, 1);
    if (result) return result;
    result = gantry_hip.hipModuleLoadData(&module->handle, image);
    if (result) gantry_hip.hipFree(module->token);
    return result;
}

static hipError_t wait_and_unload(const hip_module *module) {
    gantry_hip.hipFree(module->token);
    return gantry_hip.hipModuleUnload(module->handle);
}

static gantry_status load(hip_module *module, const gantry_artifact *artifact) {
    const gantry_device_facts *device = &module->device->facts;
    gantry_source code = gantry_artifact_part(artifact, GANTRY_PART_CODE);
    GANTRY_TRY(gantry_code_object_read(&code, &module->arena, &module->entries));
    const char *target = module->entries.target;
    if (target && !gantry_amd_target_fit(target, device->architecture))
        return GANTRY_FAIL(UNSUPPORTED, "%s is for %s, but %s is %s", artifact->path, target, device->name,
                           device->architecture);

    hipError_t result = GANTRY_HIP_ON(module->device->index, load_with_token(module, code.data));
    gantry_status status = gantry_hip_check(result, "load the program");
    if (status != GANTRY_ERROR_PROGRAM) return status;
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s: %s, on %s, %s", artifact->path, device->driver,
                                 device->architecture, gantry_last_error()->message);
}

static void free_module(hip_module *module) {
    gantry_arena_free(&module->arena);
    gantry_heap_free(module);
}

gantry_status gantry_hip_module_load(void *device, const gantry_artifact *artifact, void **module) {
    hip_module *loaded = gantry_heap_allocate(1, sizeof *loaded);
    if (!loaded) return GANTRY_FAIL_MEMORY();
    loaded->device = device;
    gantry_status status = load(loaded, artifact);
    if (status == GANTRY_OK)
        *module = loaded;
    else
        free_module(loaded);
    return status;
}

void gantry_hip_module_unload(void *module) {
    hip_module *self = module;
    GANTRY_HIP_ON(self->device->index, wait_and_unload(self));
    free_module(self);
}

gantry_status gantry_hip_module_find_variable(void *module, const gantry_variable_facts *variable, void **address) {
    const hip_module *self = module;
    size_t bytes;
    return gantry_hip_check(GANTRY_HIP_ON(self->device->index, gantry_hip.hipModuleGetGlobal(
                                                                   address, &bytes, self->handle, variable->symbol)),
                            "find a variable");
}

/* The runtime reports no scalar registers, so resources are those that the code object declares. A native kernel's
 * facts were read from there. */
static gantry_status read_resources(const hip_module *module, const char *symbol, gantry_kernel_facts *found) {
    const gantry_kernel_facts *compiled = module->entries.kernels, *end = compiled + module->entries.kernel_count;
    while (compiled < end && strcmp(compiled->symbol, symbol) != 0) compiled++;
    if (compiled == end) return GANTRY_FAIL(INVALID_PROGRAM, "the compiler left out %s", symbol);
    uint32_t lanes = module->device->facts.limits.sub_group_size;
    if (compiled->sub_group_size != lanes)
        return GANTRY_FAIL(UNSUPPORTED, "portable kernel '%s' must be compiled for wavefronts of %" PRIu32, found->name,
                           lanes);
    *found = *compiled;
    found->driver_group_items = compiled->bound_group_items;
    return GANTRY_OK;
}

static gantry_status open_entry(void *function, gantry_entry entry, const char *symbol, gantry_kernel_facts *found) {
    gantry_hip_function *self = function;
    if (found->kind != GANTRY_KERNEL_NATIVE) GANTRY_TRY(read_resources(self->module, symbol, found));
    hipError_t result = GANTRY_HIP_ON(
        self->device->index, gantry_hip.hipModuleGetFunction(&self->entries[entry], self->module->handle, symbol));
    return gantry_hip_check(result, "open a kernel");
}

gantry_status gantry_hip_function_open(void *module, gantry_kernel_facts *facts, void **function) {
    if (facts->takes_local_pointers)
        return GANTRY_FAIL(UNSUPPORTED, "kernel '%s' has a local-pointer parameter, which HIP can't fill", facts->name);
    gantry_hip_function *opened = gantry_heap_allocate(1, sizeof *opened);
    if (!opened) return GANTRY_FAIL_MEMORY();
    *opened = (gantry_hip_function){((hip_module *)module)->device, module, facts, {0}};
    return gantry_keep_or_free(gantry_entries_open(facts, open_entry, opened), opened, function);
}

/* The runtime counts groups for as much of a unit as one of them can use. */
gantry_status gantry_hip_function_probe(void *function, void *queue, const gantry_probe *probe,
                                        gantry_probe_answer *answer) {
    (void)queue;
    gantry_hip_function *self = function;
    const gantry_limits *limits = &self->device->facts.limits;
    int count = 0, items = (int)gantry_volume_32(probe->group_size);
    hipError_t result =
        GANTRY_HIP_ON(self->device->index, gantry_hip.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                                               &count, self->entries[probe->entry], items, probe->scratch_bytes));
    uint64_t places = (uint64_t)limits->compute_units * gantry_unit_parts(limits, self->facts);
    answer->groups = count > 0 ? gantry_saturate_32((uint64_t)count * places) : 0;
    return gantry_hip_check(result, "find how many groups fit");
}

gantry_status gantry_hip_function_get_native(void *function, void **native) {
    *native = ((gantry_hip_function *)function)->entries[GANTRY_ENTRY_DIRECT];
    return GANTRY_OK;
}

void gantry_hip_function_close(void *function) {
    gantry_heap_free(function);
}
