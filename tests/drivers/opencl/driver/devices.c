/* Two platforms: one whose devices are in the worst order, and one that can't list any. */
#include <string.h>

#include "test_driver.h"

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
    const char *name;
};

cl_icd_dispatch test_opencl_dispatch;

static struct _cl_platform_id platforms[] = {{&test_opencl_dispatch, "broken test driver"},
                                             {&test_opencl_dispatch, "test driver"}};

enum { COARSE = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, FINE = COARSE | CL_DEVICE_SVM_FINE_GRAIN_BUFFER };
static struct _cl_device_id devices[] = {
    {&test_opencl_dispatch, "no pointers", CL_DEVICE_TYPE_GPU, .svm = 0},
    {&test_opencl_dispatch, "narrow", CL_DEVICE_TYPE_GPU, FINE, .narrow = true},
    {&test_opencl_dispatch, "mute", CL_DEVICE_TYPE_GPU, FINE, .mute = true},
    {&test_opencl_dispatch, "fine", CL_DEVICE_TYPE_CPU, .svm = FINE},
    {&test_opencl_dispatch, "coarse", CL_DEVICE_TYPE_GPU, .svm = COARSE},
    {&test_opencl_dispatch, "usm", CL_DEVICE_TYPE_GPU, .usm = true, .fences_device = true}};

cl_int test_opencl_answer(const void *value, size_t size, size_t room, void *answer, size_t *answer_size) {
    if (answer && room < size) return CL_INVALID_VALUE;
    if (answer) memcpy(answer, value, size);
    if (answer_size) *answer_size = size;
    return CL_SUCCESS;
}

#define ANSWER(Type, ...) test_opencl_answer((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}), room, answer, size)
#define ANSWER_TEXT(text) test_opencl_answer(text, strlen(text) + 1, room, answer, size)

static cl_int get_platform_info(cl_platform_id platform, cl_uint query, size_t room, void *answer, size_t *size) {
    switch (query) {
    case CL_PLATFORM_NAME: return ANSWER_TEXT(platform->name);
    case CL_PLATFORM_EXTENSIONS: return ANSWER_TEXT("cl_khr_icd");
    case CL_PLATFORM_VERSION: return ANSWER_TEXT("OpenCL 3.0 test");
    default: return ANSWER_TEXT("test");
    }
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *found,
                             cl_uint *count) {
    if (platform == &platforms[0]) return CL_OUT_OF_RESOURCES;
    cl_uint matches = 0;
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (devices[i].type & type && matches++ < room) found[matches - 1] = &devices[i];
    if (count) *count = matches;
    return matches ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int get_device_info(cl_device_id device, cl_uint query, size_t room, void *answer, size_t *size) {
    switch (query) {
    case CL_DEVICE_NAME: return ANSWER_TEXT(device->name);
    case CL_DRIVER_VERSION: return ANSWER_TEXT("1.0");
    case CL_DEVICE_EXTENSIONS: return ANSWER_TEXT(device->usm ? "cl_intel_unified_shared_memory" : "");
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return ANSWER(cl_bitfield,
                      CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                          (device->fences_device ? CL_DEVICE_ATOMIC_SCOPE_DEVICE : CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP));
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, device->type);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE: return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_ADDRESS_BITS: return ANSWER(cl_uint, device->narrow ? 32 : 64);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return device->mute ? CL_OUT_OF_RESOURCES : ANSWER(cl_uint, 4);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return ANSWER(size_t, 256, 256, 256);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(size_t, 256);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return ANSWER(size_t, 1024);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(cl_ulong, 32 << 10);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(cl_ulong, 1 << 24);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(cl_ulong, 1 << 26);
    case CL_DEVICE_SINGLE_FP_CONFIG: return ANSWER(cl_device_fp_config, CL_FP_ROUND_TO_NEAREST);
    case CL_DEVICE_SVM_CAPABILITIES: return device->svm ? ANSWER(cl_bitfield, device->svm) : CL_INVALID_VALUE;
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL: return ANSWER(cl_bitfield, device->usm);
    default: return CL_INVALID_VALUE;
    }
}

static void *find_extension(cl_platform_id platform, const char *name) {
    return test_opencl_find_usm_call(name);
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *found, cl_uint *count) {
    test_opencl_dispatch.clGetPlatformInfo = get_platform_info;
    test_opencl_dispatch.clGetDeviceIDs = get_device_ids;
    test_opencl_dispatch.clGetDeviceInfo = get_device_info;
    test_opencl_dispatch.clGetExtensionFunctionAddressForPlatform = find_extension;
    test_opencl_add_object_calls(&test_opencl_dispatch);
    for (cl_uint i = 0; i < room && i < 2; i++) found[i] = &platforms[i];
    if (count) *count = 2;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *func_name) {
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0) return (void *)get_platform_ids;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? (void *)get_platform_info : NULL;
}
