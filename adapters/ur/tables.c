/* What the adapter exports: a function for each of the loader's tables, which fills it.
 *
 * The tables change from one loader to the next while the version stays the same, and a slot out of place is a crash.
 * So a loader must export exactly the functions that the adapter was built for, and its tables, which it keeps one
 * after another, must lie where the adapter's do. */
#include <stdio.h>
#include <string.h>

#include "adapter.h"
#include "exports.h"

typedef void (*function)(void);

/* The list is in the order of the slots, and ends with functions that only the loader has. */
enum {
#define _UR_API(name) INDEX_##name,
#include <ur_api_funcs.def>
#undef _UR_API
    FUNCTION_COUNT
};

static const struct {
    const char *name;
    function own;
} functions[] = {
#define _UR_API(name) {#name, (function)name},
#include <ur_api_funcs.def>
#undef _UR_API
};

/* Intel's loader has one slot that the list lacks, in the table before this function's. */
#define SLOT(index) ((index) + ((index) >= INDEX_urUSMHostAlloc))
#define SLOT_COUNT SLOT(INDEX_urLoaderConfigCreate)

/* Each table, its first function, and the next table's. */
#define TABLES(X)                                                                                  \
    X(Adapter, urAdapterGet, urPlatformGet)                                                        \
    X(Platform, urPlatformGet, urContextCreate)                                                    \
    X(Context, urContextCreate, urEventGetInfo)                                                    \
    X(Event, urEventGetInfo, urProgramCreateWithIL)                                                \
    X(Program, urProgramCreateWithIL, urProgramBuildExp)                                           \
    X(ProgramExp, urProgramBuildExp, urKernelCreate)                                               \
    X(Kernel, urKernelCreate, urQueueGetInfo)                                                      \
    X(Queue, urQueueGetInfo, urSamplerCreate)                                                      \
    X(Sampler, urSamplerCreate, urMemImageCreate)                                                  \
    X(Mem, urMemImageCreate, urPhysicalMemCreate)                                                  \
    X(PhysicalMem, urPhysicalMemCreate, urEnqueueKernelLaunch)                                     \
    X(Enqueue, urEnqueueKernelLaunch, urEnqueueUSMDeviceAllocExp)                                  \
    X(EnqueueExp, urEnqueueUSMDeviceAllocExp, urUSMHostAlloc)                                      \
    X(USM, urUSMHostAlloc, urUSMPoolCreateExp)                                                     \
    X(USMExp, urUSMPoolCreateExp, urBindlessImagesUnsampledImageHandleDestroyExp)                  \
    X(BindlessImagesExp, urBindlessImagesUnsampledImageHandleDestroyExp, urCommandBufferCreateExp) \
    X(CommandBufferExp, urCommandBufferCreateExp, urMemoryExportAllocExportableMemoryExp)          \
    X(MemoryExportExp, urMemoryExportAllocExportableMemoryExp, urUsmP2PEnablePeerAccessExp)        \
    X(UsmP2PExp, urUsmP2PEnablePeerAccessExp, urVirtualMemGranularityGetInfo)                      \
    X(VirtualMem, urVirtualMemGranularityGetInfo, urDeviceGet)                                     \
    X(Device, urDeviceGet, urLoaderConfigCreate)

static function slots[SLOT_COUNT];

/* The loader asks for its tables on one thread, before anything else. */
static function *loaders_slots;
static bool declined;

const void *adapter_tables(void) {
    return declined ? NULL : slots;
}

/* It stands for functions of every signature, which is sound wherever the caller clears away the arguments. */
static ur_result_t unsupported(void) {
    return UR_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

__attribute__((constructor)) static void fill_slots(void) {
    for (size_t i = 0; i < SLOT_COUNT; i++) slots[i] = (function)unsupported;
    for (size_t i = 0; i < INDEX_urLoaderConfigCreate; i++)
        if (functions[i].own) slots[SLOT(i)] = functions[i].own;
}

typedef struct census {
    bool found[FUNCTION_COUNT];
    const char *stranger;
} census;

static void count_export(const char *name, void *state) {
    census *seen = state;
    if (strncmp(name, "ur", 2) != 0 || strncmp(name, "urPrint", 7) == 0 || strstr(name, "ProcAddrTable") ||
        strcmp(name, "urDeviceGetSelected") == 0)
        return;
    size_t i = 0;
    while (i < FUNCTION_COUNT && strcmp(functions[i].name, name) != 0) i++;
    if (i < FUNCTION_COUNT)
        seen->found[i] = true;
    else
        seen->stranger = name;
}

static void decline(const char *problem, const char *detail) {
    fprintf(stderr, "gantry: this adapter is for the loader of DPC++ 2025.3, and declines one that %s%s\n", problem,
            detail);
    declined = true;
}

static void examine(const void *loader) {
    census seen = {0};
    bool was_read = exports_visit(loader, count_export, &seen);
    size_t missing = 0;
    while (missing < FUNCTION_COUNT && seen.found[missing]) missing++;
    if (!was_read)
        decline("can't be identified", "");
    else if (seen.stranger)
        decline("has ", seen.stranger);
    else if (missing < FUNCTION_COUNT)
        decline("lacks ", functions[missing].name);
}

static ur_result_t fill_table(const void *loader, ur_api_version_t version, function *table, size_t first, size_t end) {
    if (!declined && version != UR_API_VERSION_CURRENT) decline("has another version of the API", "");
    if (!declined && first == 0) {
        examine(loader);
        loaders_slots = table;
    }
    if (!declined && (uintptr_t)table != (uintptr_t)loaders_slots + first * sizeof *table)
        decline("lays out its tables differently", "");
    if (declined) return UR_RESULT_ERROR_UNSUPPORTED_VERSION;
    memcpy(table, slots + first, (end - first) * sizeof *table);
    return UR_RESULT_SUCCESS;
}

#define DEFINE_GETTER(Table, first, next)                                                                         \
    __attribute__((visibility("default"))) ur_result_t urGet##Table##ProcAddrTable(ur_api_version_t, function *); \
    ur_result_t urGet##Table##ProcAddrTable(ur_api_version_t version, function *table) {                          \
        return fill_table(__builtin_return_address(0), version, table, SLOT(INDEX_##first), SLOT(INDEX_##next));  \
    }
TABLES(DEFINE_GETTER)
