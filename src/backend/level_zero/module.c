#include <string.h>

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

gantry_status gantry_level_zero_module_create(const gantry_level_zero_device *device, const char *path,
                                              ze_module_desc_t description, gantry_buffer *log,
                                              ze_module_handle_t *module) {
    ze_module_build_log_handle_t log_handle = NULL;
    description.stype = ZE_STRUCTURE_TYPE_MODULE_DESC;
    ze_result_t result = GANTRY_ZE(zeModuleCreate, device->context, device->handle, &description, module, &log_handle);
    if (log_handle) take_log(log_handle, log);
    gantry_status status = gantry_level_zero_check(result, "load a program");
    if (status != GANTRY_ERROR_PROGRAM) return status;
    return GANTRY_FAIL_WITH_CODE(INVALID_PROGRAM, (int32_t)result, "%s: the driver of %s %s%s%s", path,
                                 device->properties.facts.description, gantry_last_error()->message,
                                 log->size ? "\n" : "", gantry_buffer_text(log));
}

/* Source was compiled all the way to a native module. The option also serves a driver that has to compile such a module
 * anew, from the SPIR-V inside it. */
gantry_status gantry_level_zero_module_load(void *device, const gantry_module_image *image, void **module) {
    gantry_level_zero_module *loaded = gantry_heap_allocate(1, sizeof *loaded);
    if (!loaded) return GANTRY_FAIL_MEMORY();
    loaded->device = device;
    ze_module_desc_t description = {.format = image->format == GANTRY_FORMAT_SPIRV ? ZE_MODULE_FORMAT_IL_SPIRV
                                                                                   : ZE_MODULE_FORMAT_NATIVE,
                                    .inputSize = image->size,
                                    .pInputModule = image->data,
                                    .pBuildFlags = GANTRY_LEVEL_ZERO_LARGE_MEMORY_OPTION};
    gantry_buffer log = {0};
    gantry_status status = gantry_level_zero_module_create(device, image->path, description, &log, &loaded->handle);
    gantry_buffer_free(&log);
    if (status == GANTRY_OK)
        *module = loaded;
    else
        gantry_heap_free(loaded);
    return status;
}

bool gantry_level_zero_module_wait(gantry_level_zero_module *module) {
    if (module->may_be_running)
        module->may_be_running = !gantry_level_zero_is_idle(gantry_level_zero_order_wait_for_device(module->device));
    return !module->may_be_running;
}

void gantry_level_zero_module_unload(void *module) {
    gantry_level_zero_module *self = module;
    if (gantry_level_zero_module_wait(self)) GANTRY_ZE(zeModuleDestroy, self->handle);
    gantry_heap_free(self);
}
