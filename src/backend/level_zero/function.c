#include <inttypes.h>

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

static ze_result_t open_entry(gantry_level_zero_function *function, gantry_entry entry, ze_kernel_properties_t *found) {
    const gantry_kernel_facts *facts = function->facts;
    gantry_buffer symbol = {0};
    if (facts->kind != GANTRY_KERNEL_NATIVE) gantry_buffer_format(&symbol, "gantry_%s_", gantry_entry_name(entry));
    gantry_buffer_append_text(&symbol, facts->symbol);
    ze_result_t result = symbol.failed
                             ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                             : create_kernel(function->module, gantry_buffer_text(&symbol), &function->entries[entry]);
    gantry_buffer_free(&symbol);
    return result ? result : GANTRY_ZE(zeKernelGetProperties, function->entries[entry], found);
}

static uint32_t lower_known(uint32_t a, uint32_t b) {
    return a && b ? (uint32_t)gantry_min(a, b) : a + b;
}

static gantry_status open_entries(gantry_level_zero_function *function, gantry_kernel_facts *facts) {
    uint32_t parameters = gantry_kernel_facts_all_parameters(facts);
    uint32_t sub_group_size = 0, group_items = 0;
    uint64_t local_bytes = 0;
    for (gantry_entry entry = 0; entry < gantry_entry_count(facts->kind); entry++) {
        ze_kernel_properties_t found = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
        GANTRY_TRY(gantry_level_zero_check(open_entry(function, entry, &found), "open a kernel"));
        if (facts->kind == GANTRY_KERNEL_NATIVE && found.numKernelArgs != parameters)
            return GANTRY_FAIL(INVALID_PROGRAM, "kernel '%s' has %" PRIu32 " parameters, but the driver's has %" PRIu32,
                               facts->name, parameters, found.numKernelArgs);
        sub_group_size = lower_known(sub_group_size, found.maxSubgroupSize);
        group_items = lower_known(group_items, found.maxSubgroupSize * found.maxNumSubgroups);
        local_bytes = gantry_max(local_bytes, found.localMemSize);
    }
    /* Intel's driver rounds the arguments' local memory up to a step before it adds the kernel's own, and aborts if the
     * sum is too large. Its limits are whole steps, so rounding the kernel's own comes to the same. */
    bool has_local_arguments = facts->takes_local_pointers || function->places.scratch;
    facts->static_local_bytes = gantry_round_up(local_bytes, has_local_arguments ? LOCAL_ARGUMENT_STEP : 1);
    facts->sub_group_size = sub_group_size;
    facts->driver_group_items = group_items;
    if (facts->uses & GANTRY_USES_GROUP_BARRIER) facts->barriers = 1;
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
    gantry_status status = open_entries(opened, facts);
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
