#include <inttypes.h>
#include <string.h>

#include "backend/hip/objects.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "formats/amd/code_object.h"
#include "formats/amd/offload_bundle.h"
#include "plan/group_limits.h"

typedef struct hip_module {
    gantry_hip_device *device;
    hipModule_t handle;
    void *token;
    gantry_arena arena;           /* holds the image, which the runtime doesn't copy, and these: */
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

static gantry_status load(hip_module *module, const gantry_module_image *image) {
    const gantry_device_facts *device = &module->device->facts;
    gantry_source copy = {image->path, gantry_arena_copy(&module->arena, image->data, image->size),
                          .size = image->size};
    if (!copy.data) return GANTRY_FAIL_MEMORY();
    GANTRY_TRY(gantry_code_object_read(&copy, &module->arena, &module->entries));
    const char *target = module->entries.target;
    if (target && !gantry_amd_target_fit(target, device->architecture))
        return GANTRY_FAIL(UNSUPPORTED, "%s is for %s, but %s is %s", image->path, target, device->name,
                           device->architecture);

    hipError_t result = GANTRY_HIP_ON(module->device->index, load_with_token(module, copy.data));
    gantry_status status = gantry_hip_check(result, "load the program");
    if (status != GANTRY_ERROR_PROGRAM) return status;
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, result, "%s: %s, on %s, %s", image->path, device->driver,
                                 device->architecture, gantry_last_error()->message);
}

static void free_module(hip_module *module) {
    gantry_arena_free(&module->arena);
    gantry_heap_free(module);
}

gantry_status gantry_hip_module_load(void *device, const gantry_module_image *image, void **module) {
    hip_module *loaded = gantry_heap_allocate(1, sizeof *loaded);
    if (!loaded) return GANTRY_FAIL_MEMORY();
    loaded->device = device;
    gantry_status status = load(loaded, image);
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

static gantry_status find_function(const hip_module *module, const char *symbol, hipFunction_t *function) {
    return gantry_hip_check(
        GANTRY_HIP_ON(module->device->index, gantry_hip.hipModuleGetFunction(function, module->handle, symbol)),
        "open a kernel");
}

/* The runtime reports no scalar registers, so resources are those that the code object declares. */
static void take_resources(gantry_entry entry, const gantry_kernel_facts *compiled, gantry_kernel_facts *facts) {
    if (entry == GANTRY_ENTRY_DIRECT) {
        facts->driver_group_items = compiled->bound_group_items;
        facts->keeps_to_part = compiled->keeps_to_part;
    }
    facts->driver_group_items = (uint32_t)gantry_min(facts->driver_group_items, compiled->bound_group_items);
    facts->static_local_bytes = gantry_max(facts->static_local_bytes, compiled->static_local_bytes);
    if (!gantry_entry_can_be_cooperative(facts->kind, entry)) return;
    facts->registers = (uint32_t)gantry_max(facts->registers, compiled->registers);
    facts->scalar_registers = (uint32_t)gantry_max(facts->scalar_registers, compiled->scalar_registers);
}

static gantry_status open_entry(const hip_module *module, gantry_entry entry, const char *symbol,
                                gantry_kernel_facts *facts, hipFunction_t *function) {
    const gantry_kernel_facts *compiled = module->entries.kernels, *end = compiled + module->entries.kernel_count;
    while (compiled < end && strcmp(compiled->symbol, symbol) != 0) compiled++;
    if (compiled == end) return GANTRY_FAIL(INVALID_PROGRAM, "the compiler left out %s", symbol);
    uint32_t lanes = module->device->facts.limits.sub_group_size;
    if (compiled->sub_group_size != lanes)
        return GANTRY_FAIL(UNSUPPORTED, "portable kernel '%s' must be compiled for wavefronts of %" PRIu32, facts->name,
                           lanes);
    take_resources(entry, compiled, facts);
    return find_function(module, symbol, function);
}

static gantry_status open_entries(const hip_module *module, gantry_kernel_facts *facts, hipFunction_t *entries) {
    if (facts->takes_local_pointers)
        return GANTRY_FAIL(UNSUPPORTED, "kernel '%s' has a local-pointer parameter, which HIP can't fill", facts->name);
    if (facts->kind == GANTRY_KERNEL_NATIVE) return find_function(module, facts->symbol, entries);
    gantry_status status = GANTRY_OK;
    for (gantry_entry entry = 0; status == GANTRY_OK && entry < gantry_entry_count(facts->kind); entry++) {
        gantry_buffer symbol = {0};
        gantry_buffer_format(&symbol, "gantry_%s_%s", gantry_entry_name(entry), facts->symbol);
        status = symbol.failed ? GANTRY_FAIL_MEMORY() : open_entry(module, entry, symbol.data, facts, &entries[entry]);
        gantry_buffer_free(&symbol);
    }
    return status;
}

gantry_status gantry_hip_function_open(void *module, gantry_kernel_facts *facts, void **function) {
    gantry_hip_function found = {((hip_module *)module)->device, facts, {0}};
    GANTRY_TRY(open_entries(module, facts, found.entries));
    gantry_hip_function *opened = gantry_heap_allocate(1, sizeof *opened);
    if (!opened) return GANTRY_FAIL_MEMORY();
    *opened = found;
    *function = opened;
    return GANTRY_OK;
}

/* The runtime counts groups for as much of a unit as one of them can use. */
static hipError_t count_resident(const gantry_hip_function *function, const gantry_probe *probe, uint32_t *groups) {
    const gantry_kernel_facts *facts = function->facts;
    const gantry_limits *limits = &function->device->facts.limits;
    uint64_t places = (uint64_t)limits->compute_units * gantry_unit_parts(limits, facts);
    hipError_t result = hipSuccess;
    for (gantry_entry entry = 0; !result && entry < gantry_entry_count(facts->kind); entry++) {
        if (!gantry_entry_can_be_cooperative(facts->kind, entry)) continue;
        int count = 0;
        result = gantry_hip.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
            &count, function->entries[entry], (int)gantry_volume_32(probe->group_size), probe->scratch_bytes);
        *groups = (uint32_t)gantry_min(*groups, count > 0 ? (uint64_t)count * places : 0);
    }
    return result;
}

gantry_status gantry_hip_function_probe(void *function, void *queue, const gantry_probe *probe,
                                        gantry_probe_answer *answer) {
    (void)queue;
    gantry_hip_function *self = function;
    *answer = (gantry_probe_answer){.groups = GANTRY_UNLIMITED};
    return gantry_hip_check(GANTRY_HIP_ON(self->device->index, count_resident(self, probe, &answer->groups)),
                            "find how many groups fit");
}

gantry_status gantry_hip_function_get_native(void *function, void **native) {
    *native = ((gantry_hip_function *)function)->entries[GANTRY_ENTRY_DIRECT];
    return GANTRY_OK;
}

void gantry_hip_function_close(void *function) {
    gantry_heap_free(function);
}
