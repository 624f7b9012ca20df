#include <stdlib.h>

#include "adapter.h"

ur_result_t urContextCreate(uint32_t count, const ur_device_handle_t *devices,
                            const ur_context_properties_t *properties, ur_context_handle_t *context) {
    if (count == 0) return UR_RESULT_ERROR_INVALID_VALUE;
    for (uint32_t i = 1; i < count; i++)
        if (devices[i] != devices[0]) return fail(UR_RESULT_ERROR_INVALID_DEVICE, "a context has only one device");
    ur_context_handle_t made = object_create(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    made->device = devices[0];
    pthread_mutex_init(&made->lock, NULL);
    ur_result_t result = check(gantry_queue_create(made->device->handle, &made->uploads));
    if (result == UR_RESULT_SUCCESS)
        *context = made;
    else
        urContextRelease(made);
    return result;
}

ur_result_t urContextRetain(ur_context_handle_t context) {
    return object_retain(&context->object);
}

ur_result_t urContextRelease(ur_context_handle_t context) {
    if (!object_release(&context->object)) return UR_RESULT_SUCCESS;
    context_free_allocations(context);
    gantry_queue_release(context->uploads);
    pthread_mutex_destroy(&context->lock);
    free(context);
    return UR_RESULT_SUCCESS;
}

ur_result_t urContextGetInfo(ur_context_handle_t context, ur_context_info_t query, size_t room, void *value,
                             size_t *size) {
    answer to = {room, value, size};
    switch (query) {
    case UR_CONTEXT_INFO_NUM_DEVICES: return ANSWER(to, uint32_t, 1);
    case UR_CONTEXT_INFO_DEVICES: return ANSWER(to, ur_device_handle_t, context->device);
    case UR_CONTEXT_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, context->object.references);
    /* SYCL then uses a kernel, which beats a copy for each row. */
    case UR_CONTEXT_INFO_USM_MEMCPY2D_SUPPORT:
    case UR_CONTEXT_INFO_USM_FILL2D_SUPPORT: return ANSWER(to, ur_bool_t, false);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}
