#include "backend/opencl/inventory.h"

#include <stdio.h>

#include "base/numbers.h"

static gantry_opencl_entry entries[GANTRY_OPENCL_MAX_DEVICES];
static uint32_t entry_count;

static int rank_of(const gantry_opencl_entry *entry) {
    if (entry->problem[0]) return 3;
    return entry->type & CL_DEVICE_TYPE_GPU ? 0 : entry->type & CL_DEVICE_TYPE_CPU ? 2 : 1;
}

static void add_entry(gantry_opencl_entry *entry, gantry_status status) {
    if (entry_count == GANTRY_OPENCL_MAX_DEVICES) return;
    if (status != GANTRY_OK) snprintf(entry->problem, sizeof entry->problem, "%s", gantry_last_error()->message);
    uint32_t place = entry_count++;
    for (; place > 0 && rank_of(&entries[place - 1]) > rank_of(entry); place--) entries[place] = entries[place - 1];
    entries[place] = *entry;
}

static void add_platform(cl_platform_id platform) {
    cl_device_id devices[GANTRY_OPENCL_MAX_DEVICES];
    cl_uint count = 0;
    cl_int result = gantry_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, GANTRY_COUNT_OF(devices), devices, &count);
    if (result == CL_DEVICE_NOT_FOUND) return;
    if (result) {
        char name[200] = "", action[256];
        gantry_cl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        snprintf(action, sizeof action, "list the devices of the platform '%s'", name);
        add_entry(&(gantry_opencl_entry){.platform = platform}, gantry_opencl_fail(result, action));
        return;
    }
    for (cl_uint i = 0; i < gantry_min(count, GANTRY_COUNT_OF(devices)); i++) {
        gantry_opencl_entry entry = {.platform = platform, .handle = devices[i]};
        add_entry(&entry, gantry_opencl_describe(&entry));
    }
}

static gantry_status add_platforms(void) {
    GANTRY_TRY(gantry_opencl_load());
    cl_platform_id platforms[GANTRY_OPENCL_MAX_DEVICES];
    cl_uint count = 0;
    cl_int result = gantry_cl.clGetPlatformIDs(GANTRY_COUNT_OF(platforms), platforms, &count);
    if (result == CL_PLATFORM_NOT_FOUND_KHR || (!result && count == 0))
        return GANTRY_FAIL(DEVICE_NOT_FOUND, "OpenCL's loader finds no driver that starts");
    GANTRY_TRY(gantry_opencl_check(result, "list OpenCL's platforms"));
    for (cl_uint i = 0; i < gantry_min(count, GANTRY_COUNT_OF(platforms)); i++) add_platform(platforms[i]);
    gantry_opencl_watch_exit();
    return entry_count ? GANTRY_OK : GANTRY_FAIL(DEVICE_NOT_FOUND, "no OpenCL driver finds a device");
}

gantry_status gantry_opencl_inventory(const gantry_opencl_entry **all, uint32_t *count) {
    static gantry_loader_step starting = {.take = add_platforms, .starts = "OpenCL", .once = PTHREAD_ONCE_INIT};
    GANTRY_TRY(gantry_loader_require(&starting));
    *all = entries;
    *count = entry_count;
    return GANTRY_OK;
}
