#include "core/memory.h"

#include "base/heap.h"

typedef struct allocation {
    gantry_address_range range;
    gantry_memory_kind kind;
} allocation;

bool gantry_memory_find(gantry_device *device, const void *pointer, gantry_memory_span *span) {
    pthread_mutex_lock(&device->lock);
    const allocation *found = (allocation *)gantry_address_map_find(&device->allocations, pointer);
    if (found) *span = (gantry_memory_span){found->range.start, found->range.bytes};
    pthread_mutex_unlock(&device->lock);
    return found != NULL;
}

gantry_status gantry_memory_allocate(gantry_device *device, gantry_memory_kind kind, uint64_t bytes, void **pointer) {
    GANTRY_REQUIRE_OUTPUT(pointer);
    GANTRY_REQUIRE_HANDLE(device);
    if ((uint32_t)kind > GANTRY_MEMORY_SHARED) return GANTRY_FAIL(INVALID_ARGUMENT, "unknown kind of memory %d", kind);
    if (kind == GANTRY_MEMORY_SHARED && !device->facts.shared_memory)
        return GANTRY_FAIL(UNSUPPORTED, "%s has no shared memory; use device or pinned memory", device->facts.name);
    if (bytes == 0) return GANTRY_OK;

    allocation *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    *made = (allocation){.range.bytes = bytes, .kind = kind};
    gantry_status status = device->backend->memory_allocate(device->backend_device, kind, bytes, &made->range.start);
    if (status != GANTRY_OK) {
        gantry_heap_free(made);
        return status;
    }
    *pointer = made->range.start;
    gantry_device_retain(device);
    pthread_mutex_lock(&device->lock);
    gantry_address_map_insert(&device->allocations, &made->range);
    pthread_mutex_unlock(&device->lock);
    return GANTRY_OK;
}

gantry_status gantry_memory_free(gantry_device *device, void *pointer) {
    GANTRY_REQUIRE(device);
    /* Freeing is a release, so in a forked child it does nothing. */
    if (!pointer || device->object.generation != gantry_fork_generation) return GANTRY_OK;
    pthread_mutex_lock(&device->lock);
    allocation *found = (allocation *)gantry_address_map_find(&device->allocations, pointer);
    bool listed = found && found->range.start == pointer;
    if (listed) gantry_address_map_remove(&device->allocations, &found->range);
    pthread_mutex_unlock(&device->lock);
    if (!listed)
        return GANTRY_FAIL(INVALID_ARGUMENT, "%p is not the start of a live allocation from this handle of %s", pointer,
                           device->facts.name);

    gantry_status status = device->backend->memory_free(device->backend_device, found->kind, pointer);
    gantry_heap_free(found);
    gantry_device_release(device);
    return status;
}
