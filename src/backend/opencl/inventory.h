/* The devices of every platform, and what each can do. They are read once, and never change. */
#ifndef GANTRY_BACKEND_OPENCL_INVENTORY_H
#define GANTRY_BACKEND_OPENCL_INVENTORY_H

#include "backend/backend.h"
#include "base/hash.h"
#include "toolchain/opencl_c/opencl_c.h"
#include "vendor/opencl/driver.h"

enum { GANTRY_OPENCL_MAX_DEVICES = 64 };

/* The drivers whose ways Gantry knows. */
typedef enum gantry_opencl_family {
    GANTRY_OPENCL_OTHER,
    GANTRY_OPENCL_POCL_CPU,
    GANTRY_OPENCL_NVIDIA,
    GANTRY_OPENCL_INTEL_GPU
} gantry_opencl_family;

typedef struct gantry_opencl_entry {
    cl_platform_id platform;
    cl_device_id handle; /* NULL for a platform that can't list its devices */
    cl_bitfield type;
    char problem[400]; /* why it can't be used, if it can't */

    gantry_device_facts facts; /* but for the name */
    gantry_opencl_family family;
    gantry_opencl_c_dialect dialect;
    gantry_opencl_extensions extensions;
    bool has_compiler;
    bool uses_usm;
    cl_bitfield svm; /* CL_DEVICE_SVM_* */
    uint64_t max_allocation_bytes;
    gantry_digest compiler_identity;
} gantry_opencl_entry;

/* GPUs come first. Fails with "device_not_found" and the reason where there is none at all. */
gantry_status gantry_opencl_inventory(const gantry_opencl_entry **all, uint32_t *count);

/* Fills an entry from its first two fields, and fails with the reason why the device can't be used. */
gantry_status gantry_opencl_describe(gantry_opencl_entry *entry);

#endif
