#include <inttypes.h>

#include "backend/common/entries.h"
#include "backend/level_zero/objects.h"
#include "base/heap.h"
#include "base/numbers.h"

enum { LOCAL_ARGUMENT_STEP = 1024 };

/* The driver keeps in place only the memory that arguments point to, unless it is told that they may lead to more. */
static ze_result_t create_kernel(const gantry_level_zero_module *module, const char *symbol,
                                 ze_kernel_handle_t *kernel) {
    ze_kernel_desc_t description = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = symbol};
    ze_kernel_handle_t made;
    GANTRY_ZE_TRY(GANTRY_ZE(zeKernelCreate, module->handle, &description, &made));
    ze_result_t result = GANTRY_ZE(zeKernelSetIndirectAccess, made,
                                   ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                       ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
    if (result)
        GANTRY_ZE(zeKernelDestroy, made);
    else
        *kernel = made;
    return result;
}

static gantry_status open_entry(void *function, gantry_entry entry, const char *symbol, gantry_kernel_facts *found) {
    gantry_level_zero_function *self = function;
    ze_kernel_properties_t given = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    ze_result_t result = create_kernel(self->module, symbol, &self->entries[entry]);
    if (!result) result = GANTRY_ZE(zeKernelGetProperties, self->entries[entry], &given);
    GANTRY_TRY(gantry_level_zero_check(result, "open a kernel"));
    uint32_t parameters = gantry_kernel_facts_all_parameters(found);
    if (found->kind == GANTRY_KERNEL_NATIVE && given.numKernelArgs != parameters)
        return GANTRY_FAIL(INVALID_PROGRAM, "kernel '%s' has %" PRIu32 " parameters, but the driver's has %" PRIu32,
                           found->name, parameters, given.numKernelArgs);
    /* Intel's driver rounds the arguments' local memory up to a step before it adds the kernel's own, and aborts if the
     * sum is too large. Its limits are whole steps, so rounding the kernel's own comes to the same. */
    bool has_local_arguments = found->takes_local_pointers || self->places.scratch;
    found->static_local_bytes = gantry_round_up(given.localMemSize, has_local_arguments ? LOCAL_ARGUMENT_STEP : 1);
    found->sub_group_size = given.maxSubgroupSize;
    found->driver_group_items = given.maxSubgroupSize * given.maxNumSubgroups;
    return GANTRY_OK;
}

static void free_function(gantry_level_zero_function *function, bool idle) {
    for (gantry_entry entry = 0; idle && entry < GANTRY_ENTRY_COUNT; entry++)
        if (function->entries[entry]) GANTRY_ZE(zeKernelDestroy, function->entries[entry]);
    if (idle && function->lent) GANTRY_ZE(zeKernelDestroy, function->lent);
    pthread_mutex_destroy(&function->lock);
    gantry_heap_free(function);
}

gantry_status gantry_level_zero_function_open(void *module, gantry_kernel_facts *facts, void **function) {
    gantry_level_zero_function *opened = gantry_heap_allocate(1, sizeof *opened);
    if (!opened) return GANTRY_FAIL_MEMORY();
    opened->module = module;
    opened->facts = facts;
    if (facts->kind != GANTRY_KERNEL_NATIVE) opened->places = gantry_opencl_c_find_places(facts);
    pthread_mutex_init(&opened->lock, NULL);
    gantry_status status = gantry_entries_open(facts, open_entry, opened);
    if (status == GANTRY_OK)
        *function = opened;
    else
        free_function(opened, true);
    return status;
}

gantry_status gantry_level_zero_function_get_native(void *function, void **native) {
    gantry_level_zero_function *self = function;
    pthread_mutex_lock(&self->lock);
    ze_result_t result = self->lent ? ZE_RESULT_SUCCESS : create_kernel(self->module, self->facts->symbol, &self->lent);
    self->module->may_be_running = true;
    *native = self->lent;
    pthread_mutex_unlock(&self->lock);
    return gantry_level_zero_check(result, "open a kernel");
}

void gantry_level_zero_function_close(void *function) {
    gantry_level_zero_function *self = function;
    free_function(self, gantry_level_zero_module_wait(self->module));
}
