#include "state.h"

static char the_driver, the_device;

static ze_result_t start(ze_init_flags_t flags) {
    (void)flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers) {
    if (drivers) *drivers = (ze_driver_handle_t)&the_driver;
    *count = 1;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_devices(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices) {
    ENTER(zeDeviceGet);
    RULE((char *)driver == &the_driver);
    if (devices) *devices = (ze_device_handle_t)&the_device;
    *count = 1;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_version(ze_driver_handle_t driver, ze_api_version_t *version) {
    ENTER(zeDriverGetApiVersion);
    RULE((char *)driver == &the_driver);
    *version = test_driver.api_version;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_driver_properties(ze_driver_handle_t driver, ze_driver_properties_t *found) {
    ENTER(zeDriverGetProperties);
    RULE((char *)driver == &the_driver && found->stype == ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    found->driverVersion = 0x7e57;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(ze_driver_handle_t driver, uint32_t *count, ze_driver_extension_properties_t *found) {
    static const ze_driver_extension_properties_t all[] = {{ZE_GLOBAL_OFFSET_EXP_NAME, 1},
                                                           {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, 1}};
    ENTER(zeDriverGetExtensionProperties);
    RULE((char *)driver == &the_driver && *count <= 2);
    if (*count) memcpy(found, all, *count * sizeof *all);
    if (!*count) *count = test_driver.has_extensions ? 2 : 0;
    return ZE_RESULT_SUCCESS;
}

#define ENTER_QUERY(name, type) \
    ENTER(name);                \
    RULE((char *)device == &the_device && found->stype == ZE_STRUCTURE_TYPE_##type)

/* Its slices have room for 24 cores, and 20 are there. The compiler knows the id. */
static ze_result_t get_properties(ze_device_handle_t device, ze_device_properties_t *found) {
    ENTER(zeDeviceGetProperties);
    RULE((char *)device == &the_device);
    ze_eu_count_ext_t *count = found->pNext;
    if (count && count->stype == ZE_STRUCTURE_TYPE_EU_COUNT_EXT) count->numTotalEUs = UNITS * 8;
    *found =
        (ze_device_properties_t){.stype = found->stype,
                                 .pNext = count,
                                 .type = ZE_DEVICE_TYPE_GPU,
                                 .deviceId = 0x0bd5,
                                 .maxMemAllocSize = TEST_MAX_ALLOCATION,
                                 .numThreadsPerEU = 8,
                                 .numEUsPerSubslice = 8,
                                 .numSubslicesPerSlice = 4,
                                 .numSlices = 6,
                                 .timerResolution = found->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES ? 80 : 12500000,
                                 .timestampValidBits = 36,
                                 .name = TEST_DRIVER_NAME};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_compute(ze_device_handle_t device, ze_device_compute_properties_t *found) {
    ENTER_QUERY(zeDeviceGetComputeProperties, DEVICE_COMPUTE_PROPERTIES);
    uint32_t most = test_driver.max_groups;
    *found = (ze_device_compute_properties_t){found->stype, NULL, 1024, 1024,        1024, 1024,
                                              most,         most, most, LOCAL_BYTES, 2,    {16, SUB_GROUP}};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module_properties(ze_device_handle_t device, ze_device_module_properties_t *found) {
    ENTER_QUERY(zeDeviceGetModuleProperties, DEVICE_MODULE_PROPERTIES);
    found->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
    found->maxArgumentsSize = 2048;
    return ZE_RESULT_SUCCESS;
}

/* The group that can do everything comes last. */
static ze_result_t get_groups(ze_device_handle_t device, uint32_t *count, ze_command_queue_group_properties_t *found) {
    ENTER_QUERY(zeDeviceGetCommandQueueGroupProperties, COMMAND_QUEUE_GROUP_PROPERTIES);
    RULE(*count > COMPUTE_GROUP);
    *count = COMPUTE_GROUP + 1;
    for (uint32_t i = 0; i < *count; i++) {
        found[i].flags =
            ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY | (i ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        found[i].maxMemoryFillPatternSize = i ? 16 : 1;
    }
    if (test_driver.takes_cooperative)
        found[COMPUTE_GROUP].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memories(ze_device_handle_t device, uint32_t *count, ze_device_memory_properties_t *found) {
    ENTER_QUERY(zeDeviceGetMemoryProperties, DEVICE_MEMORY_PROPERTIES);
    *count = 1;
    found->totalSize = 1 << 30;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_access(ze_device_handle_t device, ze_device_memory_access_properties_t *found) {
    ENTER_QUERY(zeDeviceGetMemoryAccessProperties, DEVICE_MEMORY_ACCESS_PROPERTIES);
    found->hostAllocCapabilities =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | (test_driver.has_pinned_atomics ? ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC : 0);
    found->sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_context(ze_driver_handle_t driver, const ze_context_desc_t *description,
                                  ze_context_handle_t *context) {
    ENTER(zeContextCreate);
    RULE((char *)driver == &the_driver && description->stype == ZE_STRUCTURE_TYPE_CONTEXT_DESC);
    *context = object_create(CONTEXT, sizeof(object), NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_context(ze_context_handle_t context) {
    ENTER(zeContextDestroy);
    return object_destroy(context, CONTEXT, call);
}

TABLE(Global, ze_global_dditable_t, .pfnInit = start)
TABLE(Driver, ze_driver_dditable_t, .pfnGet = get_drivers, .pfnGetApiVersion = get_version,
      .pfnGetProperties = get_driver_properties, .pfnGetExtensionProperties = get_extensions)
TABLE(Device, ze_device_dditable_t, .pfnGet = get_devices, .pfnGetProperties = get_properties,
      .pfnGetComputeProperties = get_compute, .pfnGetModuleProperties = get_module_properties,
      .pfnGetCommandQueueGroupProperties = get_groups, .pfnGetMemoryProperties = get_memories,
      .pfnGetMemoryAccessProperties = get_access)
TABLE(Context, ze_context_dditable_t, .pfnCreate = create_context, .pfnDestroy = destroy_context)
