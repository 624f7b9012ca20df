#include <string.h>

#include "backend/common/storage.h"
#include "backend/level_zero/order.h"
#include "base/heap.h"

static void take_log(ze_module_build_log_handle_t handle, gantry_buffer *log) {
    size_t size = 0, start = log->size;
    char *room = GANTRY_ZE(zeModuleBuildLogGetString, handle, &size, NULL) ? NULL : gantry_buffer_extend(log, size);
    if (room) {
        bool filled = GANTRY_ZE(zeModuleBuildLogGetString, handle, &size, room) == ZE_RESULT_SUCCESS;
        gantry_buffer_truncate(log, start + (filled ? strlen(room) : 0));
    }
    GANTRY_ZE(zeModuleBuildLogDestroy, handle);
}

gantry_status gantry_level_zero_module_create(const gantry_level_zero_device *device, const gantry_artifact *artifact,
                                              gantry_buffer *log, ze_module_handle_t *module) {
    /* Without it, a kernel reaches only the first 4 GiB of each argument. It also serves a driver that has to compile a
     * native module anew, from the SPIR-V inside it. */
    gantry_buffer options = {0};
    gantry_buffer_append_text(&options, "-ze-opt-greater-than-4GB-buffer-required ");
    if (artifact->facts.variable_count && artifact->format != GANTRY_FORMAT_PORTABLE)
        gantry_buffer_append_text(&options, "-ze-take-global-address ");
    gantry_spirv_write_options(artifact, device->properties.rounds_division, &options);
    gantry_source code = gantry_artifact_part(artifact, GANTRY_PART_CODE);
    ze_module_desc_t description = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                    .format = artifact->code == GANTRY_CODE_SPIRV ? ZE_MODULE_FORMAT_IL_SPIRV
                                                                                  : ZE_MODULE_FORMAT_NATIVE,
                                    .inputSize = code.size,
                                    .pInputModule = (const uint8_t *)code.data,
                                    .pBuildFlags = options.data};
    ze_module_build_log_handle_t log_handle = NULL;
    ze_result_t result =
        options.failed ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                       : GANTRY_ZE(zeModuleCreate, device->context, device->handle, &description, module, &log_handle);
    gantry_buffer_free(&options);
    if (log_handle) take_log(log_handle, log);
    gantry_status status = gantry_level_zero_check(result, "load a program");
    if (status != GANTRY_ERROR_PROGRAM) return status;
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, (int32_t)result, "%s: the driver of %s %s%s%s", artifact->path,
                                 device->properties.facts.description, gantry_last_error()->message,
                                 log->size ? "\n" : "", gantry_buffer_text(log));
}

gantry_status gantry_level_zero_module_load(void *device, const gantry_artifact *artifact, void **module) {
    gantry_level_zero_module *loaded = gantry_heap_allocate(1, sizeof *loaded);
    if (!loaded) return GANTRY_FAIL_MEMORY();
    loaded->device = device;
    gantry_buffer log = {0};
    gantry_status status = gantry_level_zero_module_create(device, artifact, &log, &loaded->handle);
    gantry_buffer_free(&log);
    if (status == GANTRY_OK) {
        status =
            gantry_storage_create(&gantry_level_zero_backend, device,
                                  gantry_storage_kind(&loaded->device->properties.facts), artifact, &loaded->storage);
        if (status != GANTRY_OK) GANTRY_ZE(zeModuleDestroy, loaded->handle);
    }
    return gantry_keep_or_free(status, loaded, module);
}

/* A native module has no addresses to give unless it too was built with -ze-take-global-address. */
gantry_status gantry_level_zero_module_find_variable(void *module, const gantry_variable_facts *variable,
                                                     void **address) {
    gantry_level_zero_module *self = module;
    if (self->storage) {
        *address = self->storage + variable->offset;
        return GANTRY_OK;
    }
    size_t bytes;
    ze_result_t result = GANTRY_ZE(zeModuleGetGlobalPointer, self->handle, variable->symbol, &bytes, address);
    if (result) *address = NULL;
    self->may_be_copied = true;
    bool is_absent = result == ZE_RESULT_ERROR_INVALID_GLOBAL_NAME || result == ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return is_absent ? GANTRY_OK : gantry_level_zero_check(result, "find a variable");
}

bool gantry_level_zero_module_wait(gantry_level_zero_module *module) {
    if (module->may_be_running)
        module->may_be_running = !gantry_level_zero_is_idle(gantry_level_zero_order_wait_for_device(module->device));
    return !module->may_be_running;
}

void gantry_level_zero_module_unload(void *module) {
    gantry_level_zero_module *self = module;
    if (self->storage)
        gantry_level_zero_memory_free(self->device, gantry_storage_kind(&self->device->properties.facts),
                                      self->storage);
    if (self->may_be_copied) self->may_be_running = true;
    if (gantry_level_zero_module_wait(self)) GANTRY_ZE(zeModuleDestroy, self->handle);
    gantry_heap_free(self);
}
