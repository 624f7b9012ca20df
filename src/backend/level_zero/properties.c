/* What the driver says of a GPU. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "backend/level_zero/objects.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "model/intel.h"

enum { MAX_QUEUE_GROUPS = 16, MAX_MEMORIES = 8 };

static ze_result_t read_extensions(ze_driver_handle_t driver, gantry_level_zero_properties *properties) {
    uint32_t count = 0;
    GANTRY_ZE_TRY(GANTRY_ZE(zeDriverGetExtensionProperties, driver, &count, NULL));
    if (count == 0) return ZE_RESULT_SUCCESS;
    ze_driver_extension_properties_t *all = gantry_heap_allocate(count, sizeof *all);
    if (!all) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    ze_result_t result = GANTRY_ZE(zeDriverGetExtensionProperties, driver, &count, all);
    for (uint32_t i = 0; !result && i < count; i++) {
        properties->relaxes_limits |= strcmp(all[i].name, GANTRY_LEVEL_ZERO_LARGE_MEMORY_EXTENSION) == 0;
        if (strcmp(all[i].name, GANTRY_LEVEL_ZERO_OFFSET_EXTENSION) == 0 && gantry_ze.zeKernelSetGlobalOffsetExp)
            properties->facts.limits.max_native_id = UINT32_MAX;
    }
    gantry_heap_free(all);
    return result;
}

static ze_result_t read_driver(ze_driver_handle_t driver, gantry_level_zero_properties *properties,
                               ze_api_version_t *api) {
    ze_driver_properties_t found = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    GANTRY_ZE_TRY(GANTRY_ZE(zeDriverGetApiVersion, driver, api));
    GANTRY_ZE_TRY(GANTRY_ZE(zeDriverGetProperties, driver, &found));
    snprintf(properties->facts.driver, sizeof properties->facts.driver,
             "Level Zero %" PRIu32 ".%" PRIu32 ", build 0x%" PRIx32, *api >> 16, *api & 0xffff, found.driverVersion);
    properties->in_order_lists = *api >= ZE_API_VERSION_1_7;
    return read_extensions(driver, properties);
}

/* A unit is what Intel calls a core or a sub-slice. Slices may lack some, which only the count of EUs shows. */
static ze_result_t read_device(ze_device_handle_t device, ze_api_version_t api,
                               gantry_level_zero_properties *properties) {
    gantry_device_facts *facts = &properties->facts;
    bool gives_frequency = api >= ZE_API_VERSION_1_2;
    ze_eu_count_ext_t count = {.stype = ZE_STRUCTURE_TYPE_EU_COUNT_EXT};
    ze_device_properties_t found = {.stype = gives_frequency ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                             : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                    .pNext = &count};
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetProperties, device, &found));
    snprintf(facts->description, sizeof facts->description, "%.255s", found.name);
    snprintf(facts->architecture, sizeof facts->architecture, "0x%04" PRIx32, found.deviceId);
    facts->vendor_id = found.vendorId;
    facts->limits.compute_units = count.numTotalEUs && found.numEUsPerSubslice
                                      ? count.numTotalEUs / found.numEUsPerSubslice
                                      : found.numSlices * found.numSubslicesPerSlice;
    facts->limits.unit.threads = found.numEUsPerSubslice * found.numThreadsPerEU;
    properties->max_allocation_bytes = found.maxMemAllocSize;
    properties->timestamp_bits = found.timestampValidBits;
    double resolution = (double)found.timerResolution;
    properties->tick_nanoseconds = gives_frequency && found.timerResolution ? 1e9 / resolution : resolution;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t read_limits(ze_device_handle_t device, gantry_device_facts *facts) {
    gantry_limits *limits = &facts->limits;
    ze_device_compute_properties_t found = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetComputeProperties, device, &found));
    limits->max_group_items = found.maxTotalGroupSize;
    memcpy(limits->max_group_size, (uint32_t[]){found.maxGroupSizeX, found.maxGroupSizeY, found.maxGroupSizeZ},
           sizeof limits->max_group_size);
    memcpy(limits->max_groups, (uint64_t[]){found.maxGroupCountX, found.maxGroupCountY, found.maxGroupCountZ},
           sizeof limits->max_groups);
    limits->max_items_per_dimension = UINT32_MAX; /* the driver works out a kernel's global size in 32 bits */
    limits->max_local_bytes = found.maxSharedLocalMemory;
    for (uint32_t i = 0; i < gantry_min(found.numSubGroupSizes, GANTRY_COUNT_OF(found.subGroupSizes)); i++) {
        uint32_t size = found.subGroupSizes[i];
        facts->sub_group_sizes |= size;
        if (size > limits->sub_group_size) limits->sub_group_size = size;
        if (i == 0 || size < limits->min_sub_group_size) limits->min_sub_group_size = size;
    }
    limits->driver_pools_units = true;
    limits->local_argument_alignment = 16;
    gantry_intel_complete_unit(limits);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t read_formats(ze_device_handle_t device, gantry_level_zero_properties *properties) {
    ze_device_module_properties_t found = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetModuleProperties, device, &found));
    properties->facts.limits.max_argument_bytes = found.maxArgumentsSize;
    properties->facts.formats = 1 << GANTRY_FORMAT_ZEBIN;
    if (found.spirvVersionSupported)
        properties->facts.formats |= 1 << GANTRY_FORMAT_PORTABLE | 1 << GANTRY_FORMAT_OPENCL | 1 << GANTRY_FORMAT_SPIRV;
    properties->facts.limits.runs_device_barriers = true;
    properties->facts.lacks_float64 = !found.fp64flags;
    properties->facts.has_float16 = found.fp16flags;
    properties->rounds_division = found.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
    memcpy(properties->binary_kind, found.nativeKernelSupported, sizeof properties->binary_kind);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t read_memory(ze_device_handle_t device, gantry_device_facts *facts) {
    ze_device_memory_access_properties_t access = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    ze_device_memory_properties_t memories[MAX_MEMORIES] = {0};
    uint32_t count = MAX_MEMORIES;
    for (uint32_t i = 0; i < count; i++) memories[i].stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetMemoryProperties, device, &count, memories));
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetMemoryAccessProperties, device, &access));
    for (uint32_t i = 0; i < gantry_min(count, MAX_MEMORIES); i++) facts->memory_bytes += memories[i].totalSize;
    facts->reaches_host_memory = access.sharedSystemAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    facts->shared_memory = access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    facts->lacks_pinned_atomics = !(access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC);
    return ZE_RESULT_SUCCESS;
}

/* The first group that takes cooperative launches, or else the first that takes any. */
static ze_result_t choose_queue_group(ze_device_handle_t device, gantry_level_zero_properties *properties,
                                      bool *found) {
    ze_command_queue_group_properties_t groups[MAX_QUEUE_GROUPS] = {0};
    uint32_t count = MAX_QUEUE_GROUPS;
    for (uint32_t i = 0; i < count; i++) groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    GANTRY_ZE_TRY(GANTRY_ZE(zeDeviceGetCommandQueueGroupProperties, device, &count, groups));
    gantry_limits *limits = &properties->facts.limits;
    for (uint32_t i = 0; i < gantry_min(count, MAX_QUEUE_GROUPS) && !limits->cooperative; i++) {
        bool cooperative = groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS;
        if (!(groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) || (*found && !cooperative)) continue;
        *found = true;
        limits->cooperative = cooperative;
        properties->queue_group = i;
        properties->max_pattern_bytes = groups[i].maxMemoryFillPatternSize;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t read_all(gantry_level_zero_gpu gpu, gantry_level_zero_properties *properties, bool *computes) {
    ze_api_version_t api = 0;
    GANTRY_ZE_TRY(read_driver(gpu.driver, properties, &api));
    GANTRY_ZE_TRY(read_device(gpu.handle, api, properties));
    GANTRY_ZE_TRY(read_limits(gpu.handle, &properties->facts));
    GANTRY_ZE_TRY(read_formats(gpu.handle, properties));
    GANTRY_ZE_TRY(read_memory(gpu.handle, &properties->facts));
    return choose_queue_group(gpu.handle, properties, computes);
}

gantry_status gantry_level_zero_properties_read(uint32_t index, gantry_level_zero_properties *properties) {
    gantry_device_facts *facts = &properties->facts;
    const gantry_limits *limits = &facts->limits;
    snprintf(facts->name, sizeof facts->name, "level-zero:%" PRIu32, index);
    bool computes = false;
    GANTRY_TRY(gantry_level_zero_check(read_all(gantry_level_zero_get_gpu(index), properties, &computes),
                                       "read the GPU's limits"));
    if (!computes) return GANTRY_FAIL(UNSUPPORTED, "%s has no queue that runs kernels", facts->description);
    if (!limits->compute_units || !limits->unit.threads || !limits->min_sub_group_size || !limits->max_group_items)
        return GANTRY_FAIL(UNSUPPORTED, "the driver of %s reports no cores, threads or sub-groups", facts->description);
    return GANTRY_OK;
}
