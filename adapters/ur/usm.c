/* Unified shared memory, and the record of it from which SYCL learns a pointer's kind. */
#include <search.h>
#include <stdlib.h>

#include "adapter.h"

enum { GANTRYS_ALIGNMENT = 256 };

typedef struct allocation {
    uintptr_t start;
    size_t size;
    ur_usm_type_t type;
    gantry_device *device;
    void *memory; /* as Gantry gave it, before any further alignment */
} allocation;

/* Ranges that overlap are equal, so a search for one byte finds the allocation that holds it. */
static int compare(const void *first, const void *second) {
    const allocation *a = first, *b = second;
    if (a->start < b->start) return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

static allocation *find_locked(ur_context_handle_t context, const void *pointer) {
    allocation **found = tfind(&(allocation){.start = (uintptr_t)pointer, .size = 1}, &context->allocations, compare);
    return found ? *found : NULL;
}

static void destroy(void *element) {
    allocation *self = element;
    gantry_memory_free(self->device, self->memory);
    free(self);
}

void context_free_allocations(ur_context_handle_t context) {
    tdestroy(context->allocations, destroy);
}

static ur_result_t allocate(ur_context_handle_t context, ur_usm_type_t type, gantry_memory_kind kind,
                            const ur_usm_desc_t *description, size_t size, void **pointer) {
    size_t alignment = description && description->align > GANTRYS_ALIGNMENT ? description->align : GANTRYS_ALIGNMENT;
    if (alignment & (alignment - 1)) return UR_RESULT_ERROR_INVALID_VALUE;
    if (size == 0 || size > context->device->info.memory_bytes) return UR_RESULT_ERROR_INVALID_USM_SIZE;
    allocation *made = malloc(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *made = (allocation){.size = size, .type = type, .device = context->device->handle};
    ur_result_t result =
        check(gantry_memory_allocate(made->device, kind, size + alignment - GANTRYS_ALIGNMENT, &made->memory));
    if (result == UR_RESULT_SUCCESS) {
        made->start = ((uintptr_t)made->memory + alignment - 1) & -alignment;
        *pointer = (void *)made->start;
        pthread_mutex_lock(&context->lock);
        if (!tsearch(made, &context->allocations, compare)) result = UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
        pthread_mutex_unlock(&context->lock);
    }
    if (result != UR_RESULT_SUCCESS) {
        *pointer = NULL;
        destroy(made);
    }
    return result;
}

ur_result_t urUSMHostAlloc(ur_context_handle_t context, const ur_usm_desc_t *description, ur_usm_pool_handle_t pool,
                           size_t size, void **pointer) {
    return allocate(context, UR_USM_TYPE_HOST, GANTRY_MEMORY_PINNED, description, size, pointer);
}

ur_result_t urUSMDeviceAlloc(ur_context_handle_t context, ur_device_handle_t device, const ur_usm_desc_t *description,
                             ur_usm_pool_handle_t pool, size_t size, void **pointer) {
    if (device != context->device) return UR_RESULT_ERROR_INVALID_DEVICE;
    return allocate(context, UR_USM_TYPE_DEVICE, GANTRY_MEMORY_DEVICE, description, size, pointer);
}

ur_result_t urUSMSharedAlloc(ur_context_handle_t context, ur_device_handle_t device, const ur_usm_desc_t *description,
                             ur_usm_pool_handle_t pool, size_t size, void **pointer) {
    if (device != context->device) return UR_RESULT_ERROR_INVALID_DEVICE;
    return allocate(context, UR_USM_TYPE_SHARED, GANTRY_MEMORY_SHARED, description, size, pointer);
}

ur_result_t urUSMFree(ur_context_handle_t context, void *pointer) {
    pthread_mutex_lock(&context->lock);
    allocation *found = find_locked(context, pointer);
    bool is_whole = found && found->start == (uintptr_t)pointer;
    if (is_whole) tdelete(found, &context->allocations, compare);
    pthread_mutex_unlock(&context->lock);
    if (!is_whole)
        return fail(UR_RESULT_ERROR_ADAPTER_SPECIFIC, "%p is not an allocation of this context, or was freed already",
                    pointer);
    gantry_status status = gantry_memory_free(found->device, found->memory);
    free(found);
    return check(status);
}

ur_result_t urUSMGetMemAllocInfo(ur_context_handle_t context, const void *pointer, ur_usm_alloc_info_t query,
                                 size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    pthread_mutex_lock(&context->lock);
    const allocation *kept = find_locked(context, pointer);
    allocation found = kept ? *kept : (allocation){.type = UR_USM_TYPE_UNKNOWN};
    pthread_mutex_unlock(&context->lock);
    if (!kept && query != UR_USM_ALLOC_INFO_TYPE) return UR_RESULT_ERROR_INVALID_VALUE;
    switch (query) {
    case UR_USM_ALLOC_INFO_TYPE: return ANSWER(to, ur_usm_type_t, found.type);
    case UR_USM_ALLOC_INFO_BASE_PTR: return ANSWER(to, uintptr_t, found.start);
    case UR_USM_ALLOC_INFO_SIZE: return ANSWER(to, size_t, found.size);
    case UR_USM_ALLOC_INFO_DEVICE: return ANSWER(to, ur_device_handle_t, context->device);
    default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
}
