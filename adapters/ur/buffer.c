/* Buffers, which are device memory, and mapping them by copies. */
#include <stdlib.h>

#include "adapter.h"

enum { ACCESS_FLAGS = UR_MEM_FLAG_READ_WRITE | UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_WRITE_ONLY, HOST_ALIGNMENT = 256 };

typedef struct mapping {
    struct mapping *next;
    char *host;
    size_t offset, size;
    bool writes;
} mapping;

static ur_mem_handle_t make_buffer(ur_context_handle_t context, ur_mem_flags_t flags, size_t size) {
    ur_mem_handle_t made = object_create(sizeof *made);
    if (!made) return NULL;
    urContextRetain(made->context = context);
    made->flags = flags;
    made->size = size;
    return made;
}

static gantry_status provide_memory(ur_mem_handle_t buffer, const void *contents) {
    ur_context_handle_t context = buffer->context;
    gantry_status status =
        gantry_memory_allocate(context->device->handle, GANTRY_MEMORY_DEVICE, buffer->size, (void **)&buffer->data);
    if (status != GANTRY_OK || !contents) return status;
    status = gantry_queue_copy(context->uploads, buffer->data, contents, buffer->size);
    return status == GANTRY_OK ? gantry_queue_wait(context->uploads) : status;
}

ur_result_t urMemBufferCreate(ur_context_handle_t context, ur_mem_flags_t flags, size_t size,
                              const ur_buffer_properties_t *properties, ur_mem_handle_t *buffer) {
    void *host = properties ? properties->pHost : NULL;
    bool has_contents = flags & (UR_MEM_FLAG_USE_HOST_POINTER | UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER);
    if (size == 0) return UR_RESULT_ERROR_INVALID_BUFFER_SIZE;
    if (has_contents && !host) return UR_RESULT_ERROR_INVALID_HOST_PTR;
    ur_mem_handle_t made = make_buffer(context, flags, size);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (flags & UR_MEM_FLAG_USE_HOST_POINTER) made->host = host;
    ur_result_t result = check(provide_memory(made, has_contents ? host : NULL));
    if (result == UR_RESULT_SUCCESS)
        *buffer = made;
    else
        urMemRelease(made);
    return result;
}

ur_result_t urMemBufferPartition(ur_mem_handle_t whole, ur_mem_flags_t flags, ur_buffer_create_type_t type,
                                 const ur_buffer_region_t *region, ur_mem_handle_t *part) {
    ur_mem_flags_t restriction = whole->flags & (UR_MEM_FLAG_READ_ONLY | UR_MEM_FLAG_WRITE_ONLY);
    if (restriction && flags & ACCESS_FLAGS & ~restriction) return UR_RESULT_ERROR_INVALID_VALUE;
    if (region->size == 0 || !buffer_holds(whole, region->origin, region->size))
        return UR_RESULT_ERROR_INVALID_BUFFER_SIZE;
    ur_mem_handle_t made = make_buffer(whole->context, flags | restriction, region->size);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    urMemRetain(made->parent = whole);
    made->data = whole->data + region->origin;
    made->host = whole->host ? whole->host + region->origin : NULL;
    *part = made;
    return UR_RESULT_SUCCESS;
}

ur_result_t urMemRetain(ur_mem_handle_t buffer) {
    return object_retain(&buffer->object);
}

static void free_mapping(ur_mem_handle_t buffer, mapping *self) {
    if (!buffer->host) free(self->host);
    free(self);
}

ur_result_t urMemRelease(ur_mem_handle_t buffer) {
    if (!object_release(&buffer->object)) return UR_RESULT_SUCCESS;
    ur_result_t result = buffer->parent ? urMemRelease(buffer->parent)
                                        : check(gantry_memory_free(buffer->context->device->handle, buffer->data));
    for (mapping *left; (left = buffer->mappings); free_mapping(buffer, left)) buffer->mappings = left->next;
    urContextRelease(buffer->context);
    free(buffer);
    return result;
}

ur_result_t urMemGetInfo(ur_mem_handle_t buffer, ur_mem_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    switch (query) {
    case UR_MEM_INFO_SIZE: return ANSWER(to, size_t, buffer->size);
    case UR_MEM_INFO_CONTEXT: return ANSWER(to, ur_context_handle_t, buffer->context);
    case UR_MEM_INFO_REFERENCE_COUNT: return ANSWER(to, uint32_t, buffer->object.references);
    default: return UR_RESULT_ERROR_INVALID_ENUMERATION;
    }
}

/* Memory of the adapter's own is mapped and unmapped with a wait, so that no copy outlives it. */
ur_result_t urEnqueueMemBufferMap(ur_queue_handle_t queue, ur_mem_handle_t buffer, bool blocking, ur_map_flags_t flags,
                                  size_t offset, size_t size, uint32_t wait_count, const ur_event_handle_t *waits,
                                  ur_event_handle_t *event, void **pointer) {
    if (!buffer_holds(buffer, offset, size)) return UR_RESULT_ERROR_INVALID_SIZE;
    mapping *made = malloc(sizeof *made);
    if (!made) return UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *made = (mapping){.host = buffer->host ? buffer->host + offset
                                           : aligned_alloc(HOST_ALIGNMENT, (size | (HOST_ALIGNMENT - 1)) + 1),
                      .offset = offset,
                      .size = size,
                      .writes = flags & (UR_MAP_FLAG_WRITE | UR_MAP_FLAG_WRITE_INVALIDATE_REGION)};
    command read = {queue, UR_COMMAND_MEM_BUFFER_MAP, wait_count, waits, event, blocking || !buffer->host};
    size_t wanted = flags == UR_MAP_FLAG_WRITE_INVALIDATE_REGION ? 0 : size;
    ur_result_t result =
        made->host ? command_copy(read, made->host, buffer->data + offset, wanted) : UR_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (result != UR_RESULT_SUCCESS) {
        free_mapping(buffer, made);
        return result;
    }
    *pointer = made->host;
    pthread_mutex_lock(&buffer->context->lock);
    made->next = buffer->mappings;
    buffer->mappings = made;
    pthread_mutex_unlock(&buffer->context->lock);
    return UR_RESULT_SUCCESS;
}

ur_result_t urEnqueueMemUnmap(ur_queue_handle_t queue, ur_mem_handle_t buffer, void *pointer, uint32_t wait_count,
                              const ur_event_handle_t *waits, ur_event_handle_t *event) {
    pthread_mutex_lock(&buffer->context->lock);
    mapping **link = &buffer->mappings;
    while (*link && (*link)->host != pointer) link = &(*link)->next;
    mapping *found = *link;
    if (found) *link = found->next;
    pthread_mutex_unlock(&buffer->context->lock);
    if (!found) return UR_RESULT_ERROR_INVALID_VALUE;

    command write = {queue, UR_COMMAND_MEM_UNMAP, wait_count, waits, event, found->writes && !buffer->host};
    ur_result_t result = command_copy(write, buffer->data + found->offset, pointer, found->writes ? found->size : 0);
    free_mapping(buffer, found);
    return result;
}
