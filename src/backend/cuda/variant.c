/* A native kernel's variant for large grids and offsets, which is made when a launch first needs it. The driver keeps
 * what it compiles in its own cache. */
#include <inttypes.h>

#include "backend/cuda/objects.h"
#include "plan/group_limits.h"
#include "ptx/variant.h"

static uint64_t find_variable(void *module, const char *name) {
    CUdeviceptr address = 0;
    return gantry_cu.cuModuleGetGlobal_v2(&address, NULL, module, name) ? 0 : address;
}

static gantry_status load(gantry_cuda_function *function, const gantry_buffer *text, unsigned max_registers) {
    const gantry_kernel_facts *original = function->facts;
    if (function->variant) gantry_cu.cuModuleUnload(function->variant);
    function->variant = NULL;
    GANTRY_TRY(gantry_cuda_image_load(function->device, function->module->artifact, text->data, max_registers,
                                      &function->variant));
    gantry_kernel_facts facts = *original;
    CUresult result = gantry_cuda_entry_open(function->device, function->variant, original->symbol, &facts,
                                             &function->entries[GANTRY_ENTRY_FOLDED]);
    function->variant_group_items = facts.driver_group_items;
    return gantry_cuda_check(result, "open a kernel for this grid");
}

static gantry_status make(gantry_cuda_function *function) {
    const gantry_cuda_module *module = function->module;
    gantry_buffer text = {0};
    gantry_status status =
        gantry_ptx_variant_make(&module->assembly, function->facts->symbol, find_variable, module->handle, &text);
    if (status == GANTRY_OK) status = load(function, &text, 0);
    /* The variant should take every group that the planner allows the original. */
    unsigned registers = gantry_max_registers(&module->device->facts.limits, function->facts->driver_group_items);
    if (status == GANTRY_OK && function->variant_group_items < function->facts->driver_group_items)
        status = load(function, &text, registers);
    gantry_buffer_free(&text);
    return status;
}

static gantry_status make_once(gantry_cuda_function *function) {
    gantry_cuda_scope scope;
    if (!gantry_cuda_enter(function->device->context, &scope))
        return gantry_cuda_check(scope.entered, "rewrite a kernel");
    pthread_mutex_lock(&function->variant_lock);
    gantry_status status = function->has_variant ? GANTRY_OK : make(function);
    function->has_variant = status == GANTRY_OK;
    pthread_mutex_unlock(&function->variant_lock);
    gantry_cuda_leave(&scope, CUDA_SUCCESS);
    return status;
}

gantry_status gantry_cuda_variant_prepare(gantry_cuda_function *function, const gantry_launch_plan *plan) {
    if (!function->has_variant) GANTRY_TRY(make_once(function));
    uint64_t items = gantry_volume_32(plan->shape.group_size);
    if (items <= function->variant_group_items) return GANTRY_OK;
    return GANTRY_FAIL(GROUP_TOO_LARGE,
                       "groups of %" PRIu64 ": rewritten for this grid or offset, kernel '%s' takes more registers, so "
                       "at most %" PRIu32 " items fit in a group",
                       items, function->facts->name, function->variant_group_items);
}
