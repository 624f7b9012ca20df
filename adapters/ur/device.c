#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adapter.h"

enum { NVIDIA = 0x10DE, INTEL = 0x8086, ALIGNMENT_BITS = 8 * 256 };

#define INFO(name) UR_DEVICE_INFO_##name
#define FIXED(name, Type, value) \
    { INFO(name), sizeof(Type), value }
#define NO(name) FIXED(name, ur_bool_t, false)
#define YES(name) FIXED(name, ur_bool_t, true)
#define WIDTH(type) FIXED(PREFERRED_VECTOR_WIDTH_##type, uint32_t, 1), FIXED(NATIVE_VECTOR_WIDTH_##type, uint32_t, 1)
#define ORDER(name) UR_MEMORY_ORDER_CAPABILITY_FLAG_##name
#define SCOPE(name) UR_MEMORY_SCOPE_CAPABILITY_FLAG_##name
#define ORDERS (ORDER(RELAXED) | ORDER(ACQUIRE) | ORDER(RELEASE) | ORDER(ACQ_REL))
#define SCOPES (SCOPE(WORK_ITEM) | SCOPE(SUB_GROUP) | SCOPE(WORK_GROUP) | SCOPE(DEVICE))
#define QUEUE_FLAGS (UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE | UR_QUEUE_FLAG_PROFILING_ENABLE)

/* What is the same for every device: the adapter's own features, the least that any of these devices offers, and 0 for
 * figures that UR requires and Gantry doesn't know. Every host of DPC++ is little-endian. */
/* clang-format off */
static const struct fixed_answer {
    ur_device_info_t query;
    uint32_t size;
    uint64_t value;
} fixed_answers[] = {
    YES(AVAILABLE), YES(ENDIAN_LITTLE), YES(COMPILER_AVAILABLE), YES(ATOMIC_64), YES(PREFERRED_INTEROP_USER_SYNC),
    YES(USE_NATIVE_ASSERT),
    WIDTH(CHAR), WIDTH(SHORT), WIDTH(INT), WIDTH(LONG), WIDTH(FLOAT),
    FIXED(REFERENCE_COUNT, uint32_t, 1), FIXED(MAX_WORK_ITEM_DIMENSIONS, uint32_t, 3),
    FIXED(ADDRESS_BITS, uint32_t, 64), FIXED(MEM_BASE_ADDR_ALIGN, uint32_t, ALIGNMENT_BITS),
    FIXED(MAX_COMPUTE_QUEUE_INDICES, uint32_t, 1), FIXED(PROFILING_TIMER_RESOLUTION, size_t, 1000),
    FIXED(EXECUTION_CAPABILITIES, uint32_t, UR_DEVICE_EXEC_CAPABILITY_FLAG_KERNEL),
    FIXED(QUEUE_PROPERTIES, uint32_t, QUEUE_FLAGS), FIXED(QUEUE_ON_HOST_PROPERTIES, uint32_t, QUEUE_FLAGS),
    FIXED(ATOMIC_MEMORY_ORDER_CAPABILITIES, uint32_t, ORDERS), FIXED(ATOMIC_FENCE_ORDER_CAPABILITIES, uint32_t, ORDERS),
    FIXED(ATOMIC_MEMORY_SCOPE_CAPABILITIES, uint32_t, SCOPES), FIXED(ATOMIC_FENCE_SCOPE_CAPABILITIES, uint32_t, SCOPES),
    FIXED(MAX_CONSTANT_BUFFER_SIZE, uint64_t, 65536), FIXED(MAX_CONSTANT_ARGS, uint32_t, 8),
    FIXED(PRINTF_BUFFER_SIZE, size_t, 1 << 20),

    FIXED(MAX_CLOCK_FREQUENCY, uint32_t, 0), FIXED(GLOBAL_MEM_CACHE_TYPE, uint32_t, UR_DEVICE_MEM_CACHE_TYPE_NONE),
    FIXED(GLOBAL_MEM_CACHELINE_SIZE, uint32_t, 0), FIXED(GLOBAL_MEM_CACHE_SIZE, uint64_t, 0),

    FIXED(PARENT_DEVICE, ur_device_handle_t, 0), FIXED(PARTITION_MAX_SUB_DEVICES, uint32_t, 0),
    FIXED(PARTITION_AFFINITY_DOMAIN, uint32_t, 0), {INFO(SUPPORTED_PARTITIONS), 0, 0}, {INFO(PARTITION_TYPE), 0, 0},
    FIXED(QUEUE_ON_DEVICE_PROPERTIES, uint32_t, 0), FIXED(USM_CROSS_SHARED_SUPPORT, uint32_t, 0),
    FIXED(USM_SYSTEM_SHARED_SUPPORT, uint32_t, 0), FIXED(COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP, uint32_t, 0),
    FIXED(2D_BLOCK_ARRAY_CAPABILITIES_EXP, uint32_t, 0),

    NO(IMAGE_SUPPORT), NO(IMAGE_SRGB), FIXED(MAX_SAMPLERS, uint32_t, 0), FIXED(MAX_READ_IMAGE_ARGS, uint32_t, 0),
    FIXED(MAX_WRITE_IMAGE_ARGS, uint32_t, 0), FIXED(MAX_READ_WRITE_IMAGE_ARGS, uint32_t, 0),
    FIXED(IMAGE2D_MAX_WIDTH, size_t, 0), FIXED(IMAGE2D_MAX_HEIGHT, size_t, 0), FIXED(IMAGE3D_MAX_WIDTH, size_t, 0),
    FIXED(IMAGE3D_MAX_HEIGHT, size_t, 0), FIXED(IMAGE3D_MAX_DEPTH, size_t, 0), FIXED(IMAGE_MAX_BUFFER_SIZE, size_t, 0),
    FIXED(IMAGE_MAX_ARRAY_SIZE, size_t, 0),

    NO(LINKER_AVAILABLE), NO(ERROR_CORRECTION_SUPPORT), NO(HOST_UNIFIED_MEMORY), NO(BUILD_ON_SUBDEVICE),
    NO(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), NO(KERNEL_SET_SPECIALIZATION_CONSTANTS),
    NO(PROGRAM_SET_SPECIALIZATION_CONSTANTS), NO(ASYNC_BARRIER), NO(MEM_CHANNEL_SUPPORT),
    NO(HOST_PIPE_READ_WRITE_SUPPORT), NO(VIRTUAL_MEMORY_SUPPORT), NO(ESIMD_SUPPORT), NO(GLOBAL_VARIABLE_SUPPORT),
    NO(USM_POOL_SUPPORT), NO(BFLOAT16_CONVERSIONS_NATIVE), NO(COMMAND_BUFFER_SUPPORT_EXP),
    NO(COMMAND_BUFFER_EVENT_SUPPORT_EXP), NO(COMMAND_BUFFER_SUBGRAPH_SUPPORT_EXP), NO(BINDLESS_IMAGES_SUPPORT_EXP),
    NO(TIMESTAMP_RECORDING_SUPPORT_EXP), NO(ENQUEUE_NATIVE_COMMAND_SUPPORT_EXP), NO(LOW_POWER_EVENTS_SUPPORT_EXP),
    NO(ASYNC_USM_ALLOCATIONS_SUPPORT_EXP), NO(USM_P2P_SUPPORT_EXP), NO(MULTI_DEVICE_COMPILE_SUPPORT_EXP),
    NO(USM_CONTEXT_MEMCPY_SUPPORT_EXP), NO(MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP),
};
/* clang-format on */

static bool has(ur_device_handle_t device, uint32_t flag) {
    return device->info.flags & flag;
}

static ur_device_type_t type_of(ur_device_handle_t device) {
    return has(device, GANTRY_DEVICE_ON_CPU) ? UR_DEVICE_TYPE_CPU : UR_DEVICE_TYPE_GPU;
}

/* SYCL takes a CUDA device's architecture from this, as "9.0" for sm_90. */
static ur_result_t answer_version(ur_device_handle_t device, answer to) {
    if (device->backend != UR_BACKEND_CUDA) return answer_text(to, device->info.driver);
    char text[48];
    long number = strtol(device->info.architecture + strlen("sm_"), NULL, 10);
    snprintf(text, sizeof text, "%ld.%ld", number / 10, number % 10);
    return answer_text(to, text);
}

static ur_result_t answer_extensions(ur_device_handle_t device, answer to) {
    char text[128];
    snprintf(text, sizeof text, "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics%s%s",
             has(device, GANTRY_DEVICE_FLOAT64) ? " cl_khr_fp64" : "",
             has(device, GANTRY_DEVICE_FLOAT16) ? " cl_khr_fp16" : "");
    return answer_text(to, text);
}

static ur_result_t answer_identity(ur_device_handle_t device, ur_device_info_t query, answer to) {
    uint32_t vendor = device->info.vendor_id;
    switch (query) {
    case INFO(TYPE): return ANSWER(to, ur_device_type_t, type_of(device));
    case INFO(PLATFORM): return ANSWER(to, ur_platform_handle_t, &device->platform);
    case INFO(NAME): return answer_text(to, device->info.description);
    case INFO(VENDOR_ID): return ANSWER(to, uint32_t, vendor);
    case INFO(VENDOR):
        return answer_text(to, vendor == NVIDIA  ? "NVIDIA Corporation"
                               : vendor == INTEL ? "Intel(R) Corporation"
                                                 : "unknown");
    case INFO(VERSION): return answer_version(device, to);
    case INFO(DRIVER_VERSION):
    case INFO(BACKEND_RUNTIME_VERSION): return answer_text(to, device->info.driver);
    case INFO(PROFILE): return answer_text(to, "FULL_PROFILE");
    case INFO(EXTENSIONS): return answer_extensions(device, to);
    case INFO(BUILT_IN_KERNELS): return answer_text(to, "");
    case INFO(IL_VERSION): return answer_text(to, device->backend == UR_BACKEND_CUDA ? "" : "SPIR-V_1.0");
    default: return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;
    }
}

static ur_result_t answer_max_groups(ur_device_handle_t device, answer to) {
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    TRY(check(gantry_device_max_groups(device->handle, 3, &limit)));
    return answer_bytes(to, limit.size, sizeof limit.size);
}

static ur_result_t answer_sub_group_sizes(ur_device_handle_t device, answer to) {
    uint32_t sizes[32], count = 0;
    for (uint32_t left = device->info.sub_group_sizes; left; left &= left - 1) sizes[count++] = left & -left;
    return answer_bytes(to, sizes, count * sizeof *sizes);
}

static ur_result_t answer_limit(ur_device_handle_t device, ur_device_info_t query, answer to) {
    const gantry_device_info *info = &device->info;
    const size_t group_size[] = {info->max_group_size[0], info->max_group_size[1], info->max_group_size[2]};
    switch (query) {
    case INFO(MAX_COMPUTE_UNITS):
    case INFO(NUM_COMPUTE_UNITS): return ANSWER(to, uint32_t, info->compute_units);
    case INFO(MAX_WORK_ITEM_SIZES): return answer_bytes(to, group_size, sizeof group_size);
    case INFO(MAX_WORK_GROUP_SIZE): return ANSWER(to, size_t, info->max_group_items);
    case INFO(MAX_WORK_GROUPS_3D): return answer_max_groups(device, to);
    case INFO(MAX_NUM_SUB_GROUPS): return ANSWER(to, uint32_t, info->max_group_items / info->sub_group_size);
    case INFO(SUB_GROUP_SIZES_INTEL): return answer_sub_group_sizes(device, to);
    case INFO(MAX_PARAMETER_SIZE): return ANSWER(to, size_t, info->max_argument_bytes);
    case INFO(MAX_MEM_ALLOC_SIZE):
    case INFO(GLOBAL_MEM_SIZE): return ANSWER(to, uint64_t, info->memory_bytes);
    case INFO(LOCAL_MEM_SIZE): return ANSWER(to, uint64_t, info->max_local_bytes);
    default: return answer_identity(device, query, to);
    }
}

static ur_result_t answer_flags(answer to, bool offered, uint32_t flags) {
    return ANSWER(to, uint32_t, offered ? flags : 0);
}

static ur_result_t answer_feature(ur_device_handle_t device, ur_device_info_t query, answer to) {
    const uint32_t floats = UR_DEVICE_FP_CAPABILITY_FLAG_ROUND_TO_NEAREST | UR_DEVICE_FP_CAPABILITY_FLAG_INF_NAN;
    const uint32_t doubles = floats | UR_DEVICE_FP_CAPABILITY_FLAG_DENORM | UR_DEVICE_FP_CAPABILITY_FLAG_FMA;
    const uint32_t access = UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ACCESS;
    switch (query) {
    case INFO(SINGLE_FP_CONFIG): return answer_flags(to, true, floats);
    case INFO(HALF_FP_CONFIG): return answer_flags(to, has(device, GANTRY_DEVICE_FLOAT16), floats);
    case INFO(DOUBLE_FP_CONFIG): return answer_flags(to, has(device, GANTRY_DEVICE_FLOAT64), doubles);
    case INFO(PREFERRED_VECTOR_WIDTH_HALF):
    case INFO(NATIVE_VECTOR_WIDTH_HALF): return ANSWER(to, uint32_t, has(device, GANTRY_DEVICE_FLOAT16));
    case INFO(PREFERRED_VECTOR_WIDTH_DOUBLE):
    case INFO(NATIVE_VECTOR_WIDTH_DOUBLE): return ANSWER(to, uint32_t, has(device, GANTRY_DEVICE_FLOAT64));
    case INFO(USM_DEVICE_SUPPORT):
        return answer_flags(to, true, access | UR_DEVICE_USM_ACCESS_CAPABILITY_FLAG_ATOMIC_ACCESS);
    case INFO(USM_HOST_SUPPORT): return answer_flags(to, has(device, GANTRY_DEVICE_PINNED_MEMORY), access);
    case INFO(USM_SINGLE_SHARED_SUPPORT): return answer_flags(to, has(device, GANTRY_DEVICE_SHARED_MEMORY), access);
    case INFO(LOCAL_MEM_TYPE):
        return ANSWER(to, ur_device_local_mem_type_t,
                      has(device, GANTRY_DEVICE_ON_CPU) ? UR_DEVICE_LOCAL_MEM_TYPE_GLOBAL
                                                        : UR_DEVICE_LOCAL_MEM_TYPE_LOCAL);
    case INFO(KERNEL_LAUNCH_CAPABILITIES):
        return ANSWER(to, uint32_t,
                      UR_KERNEL_LAUNCH_PROPERTIES_FLAG_WORK_GROUP_MEMORY |
                          (has(device, GANTRY_DEVICE_COOPERATIVE) ? UR_KERNEL_LAUNCH_PROPERTIES_FLAG_COOPERATIVE : 0) |
                          (device->info.max_cluster_groups ? UR_KERNEL_LAUNCH_PROPERTIES_FLAG_CLUSTER_DIMENSION : 0));
    default: return answer_limit(device, query, to);
    }
}

ur_result_t urDeviceGetInfo(ur_device_handle_t device, ur_device_info_t query, size_t room, void *value, size_t *size) {
    answer to = {room, value, size};
    ur_result_t result = answer_feature(device, query, to);
    for (size_t i = 0; result == UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION && i < COUNT_OF(fixed_answers); i++)
        if (fixed_answers[i].query == query) result = answer_bytes(to, &fixed_answers[i].value, fixed_answers[i].size);
    return result;
}

ur_result_t urDeviceGet(ur_platform_handle_t platform, ur_device_type_t type, uint32_t room,
                        ur_device_handle_t *devices, uint32_t *count) {
    bool matches = type == UR_DEVICE_TYPE_ALL || type == UR_DEVICE_TYPE_DEFAULT || type == type_of(platform->device);
    if (matches && room && devices) *devices = platform->device;
    if (count) *count = matches;
    return UR_RESULT_SUCCESS;
}

ur_result_t urDeviceRetain(ur_device_handle_t device) {
    return UR_RESULT_SUCCESS;
}

ur_result_t urDeviceRelease(ur_device_handle_t device) {
    return UR_RESULT_SUCCESS;
}

ur_result_t urDeviceSelectBinary(ur_device_handle_t device, const ur_device_binary_t *binaries, uint32_t count,
                                 uint32_t *selected) {
    const char *target =
        device->backend == UR_BACKEND_CUDA ? UR_DEVICE_BINARY_TARGET_NVPTX64 : UR_DEVICE_BINARY_TARGET_SPIRV64;
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(binaries[i].pDeviceTargetSpec, target) != 0) continue;
        *selected = i;
        return UR_RESULT_SUCCESS;
    }
    return UR_RESULT_ERROR_INVALID_BINARY;
}

/* Events give their times on the host's clock. */
ur_result_t urDeviceGetGlobalTimestamps(ur_device_handle_t device, uint64_t *on_device, uint64_t *on_host) {
    uint64_t now = host_nanoseconds();
    if (on_device) *on_device = now;
    if (on_host) *on_host = now;
    return UR_RESULT_SUCCESS;
}
