#include <inttypes.h>

#include "core/device.h"

gantry_status gantry_memory_allocate(gantry_device *device, gantry_memory_kind kind, uint64_t bytes, void **pointer) {
    GANTRY_REQUIRE_OUTPUT(pointer);
    GANTRY_REQUIRE_HANDLE(device);
    if ((uint32_t)kind > GANTRY_MEMORY_SHARED) return GANTRY_FAIL(INVALID_ARGUMENT, "unknown kind of memory %d", kind);
    if (kind == GANTRY_MEMORY_SHARED && !device->facts.shared_memory)
        return GANTRY_FAIL(UNSUPPORTED, "%s has no shared memory; use device or pinned memory", device->facts.name);
    if (bytes == 0) return GANTRY_OK;

    void *allocation;
    GANTRY_TRY(device->backend->memory_allocate(device->backend_device, kind, bytes, &allocation));
    pthread_mutex_lock(&device->lock);
    bool listed = gantry_address_map_insert(&device->allocations, allocation, kind);
    pthread_mutex_unlock(&device->lock);
    if (!listed) {
        device->backend->memory_free(device->backend_device, kind, allocation);
        return GANTRY_FAIL_MEMORY();
    }
    gantry_device_retain(device);
    *pointer = allocation;
    return GANTRY_OK;
}

gantry_status gantry_memory_free(gantry_device *device, void *pointer) {
    GANTRY_REQUIRE(device);
    /* Freeing is a release, so in a forked child it does nothing. */
    if (!pointer || device->object.generation != gantry_fork_generation) return GANTRY_OK;
    uint64_t kind;
    pthread_mutex_lock(&device->lock);
    bool listed = gantry_address_map_remove(&device->allocations, pointer, &kind);
    pthread_mutex_unlock(&device->lock);
    if (!listed)
        return GANTRY_FAIL(INVALID_ARGUMENT, "%p is not the start of a live allocation from this handle of %s", pointer,
                           device->facts.name);

    gantry_status status = device->backend->memory_free(device->backend_device, (gantry_memory_kind)kind, pointer);
    gantry_device_release(device);
    return status;
}
