/* A native kernel's variant for large grids and offsets, which is made when a launch first needs it. The driver keeps
 * what it compiles in its own cache. */
#include "backend/cuda/variant.h"

#include "compile/ptx_variant.h"

static uint64_t find_variable(void *module, const char *name) {
    CUdeviceptr address = 0;
    return gantry_cu.cuModuleGetGlobal_v2(&address, NULL, module, name) ? 0 : address;
}

static gantry_status load(gantry_cuda_function *function, const gantry_buffer *text, unsigned max_registers,
                          bool *fits) {
    const gantry_kernel_facts *original = function->facts;
    gantry_module_image image = {function->module->path, GANTRY_FORMAT_PTX, text->data, text->size,
                                 .facts = function->module->facts};
    if (function->variant) gantry_cu.cuModuleUnload(function->variant);
    function->variant = NULL;
    GANTRY_TRY(gantry_cuda_image_load(function->device, &image, max_registers, &function->variant));
    gantry_kernel_facts facts = *original;
    CUresult result = gantry_cuda_entry_open(function->device, function->variant, original->symbol, GANTRY_ENTRY_FOLDED,
                                             &facts, &function->entries[GANTRY_ENTRY_FOLDED]);
    *fits = facts.driver_group_items == original->driver_group_items;
    return gantry_cuda_check(result, "open a kernel for this grid");
}

static gantry_status make(gantry_cuda_function *function) {
    const gantry_cuda_module *module = function->module;
    gantry_buffer text = {0};
    bool fits = true;
    gantry_status status =
        gantry_ptx_variant_make(&module->assembly, function->facts->symbol, find_variable, module->handle, &text);
    if (status == GANTRY_OK) status = load(function, &text, 0, &fits);
    /* The variant must take every group that the planner allows the original. */
    unsigned registers = gantry_cuda_registers_for(&module->device->facts.limits, function->facts->driver_group_items);
    if (status == GANTRY_OK && !fits) status = load(function, &text, registers, &fits);
    gantry_buffer_free(&text);
    return status;
}

gantry_status gantry_cuda_variant_make(gantry_cuda_function *function) {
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
