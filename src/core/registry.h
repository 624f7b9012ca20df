/* The back ends, and finding a device among them. */
#ifndef GANTRY_CORE_REGISTRY_H
#define GANTRY_CORE_REGISTRY_H

#include "backend/backend.h"

typedef struct gantry_device_address {
    const char *backend_name;
    const gantry_backend *backend;
    uint32_t index;
    gantry_device_facts facts;
} gantry_device_address;

/* Only the back end that the name begins with is started. */
gantry_status gantry_registry_find(const char *name, gantry_device_address *address);

/* `preferred` names a device, or a back end, or is NULL for the best that can be used. Among a back end's devices, the
 * process's local rank chooses. */
gantry_status gantry_registry_find_default(const char *preferred, gantry_device_address *address);

/* The compiler that reads a vendor's source with no device at hand, or NULL if the format needs none. */
const gantry_compiler *gantry_registry_compiler(const gantry_compile_request *request);

#endif
