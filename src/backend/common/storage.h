/* The block of static variables that model/storage.h describes, for a back end that compiles OpenCL C. */
#ifndef GANTRY_BACKEND_COMMON_STORAGE_H
#define GANTRY_BACKEND_COMMON_STORAGE_H

#include "backend/backend.h"

/* Leaves NULL if the artifact has none. Shared memory is filled with no wait for the device, so use that kind wherever
 * there is any. The back end's own memory_free frees it. */
gantry_status gantry_storage_create(const gantry_backend *backend, void *device, gantry_memory_kind kind,
                                    const gantry_artifact *artifact, char **storage);

static inline gantry_memory_kind gantry_storage_kind(const gantry_device_facts *facts) {
    return facts->shared_memory ? GANTRY_MEMORY_SHARED : GANTRY_MEMORY_DEVICE;
}

#endif
