/* The driver's pool, whose allocations and frees become nodes of the graph inside a caller's capture. It is not the
 * device's default pool, because the other libraries in the process share that one's settings. */
#include <inttypes.h>
#include <stdio.h>

#include "backend/cuda/memory.h"
#include "base/heap.h"

typedef struct cuda_pool {
    CUcontext context;
    CUmemoryPool handle;
} cuda_pool;

static bool has_pools(CUdevice device) {
    int supported = 0;
    return gantry_cu.cuMemPoolCreate && gantry_cu.cuMemPoolSetAttribute && gantry_cu.cuMemPoolTrimTo &&
           gantry_cu.cuMemPoolDestroy && gantry_cu.cuMemAllocFromPoolAsync && gantry_cu.cuMemFreeAsync &&
           !gantry_cu.cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, device) && supported;
}

static CUresult create_handle(CUdevice device, CUmemoryPool *handle) {
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    CUresult result = gantry_cu.cuMemPoolCreate(handle, &properties);
    if (result) return result;
    /* At the default of 0, every wait gives the unused memory back. */
    cuuint64_t kept_bytes = UINT64_MAX;
    result = gantry_cu.cuMemPoolSetAttribute(*handle, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes);
    if (result) gantry_cu.cuMemPoolDestroy(*handle);
    return result;
}

static gantry_status create(void *device, void **pool) {
    gantry_cuda_device *owner = device;
    *pool = NULL;
    if (!has_pools(owner->handle)) return GANTRY_OK;
    cuda_pool *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->context = owner->context;
    CUresult result = GANTRY_CUDA_IN(made->context, create_handle(owner->handle, &made->handle));
    if (result == CUDA_SUCCESS)
        *pool = made;
    else
        gantry_heap_free(made);
    return gantry_cuda_check(result, "create a memory pool");
}

static gantry_status allocate(void *pool, void *queue, uint64_t bytes, void **pointer) {
    cuda_pool *self = pool;
    CUstream stream = ((gantry_cuda_queue *)queue)->stream;
    CUdeviceptr address = 0;
    CUresult result =
        GANTRY_CUDA_IN(self->context, gantry_cu.cuMemAllocFromPoolAsync(&address, bytes, self->handle, stream));
    *pointer = (void *)address;
    if (result == CUDA_SUCCESS) return GANTRY_OK;
    char action[64];
    snprintf(action, sizeof action, "allocate %" PRIu64 " bytes", bytes);
    return gantry_cuda_check(result, action);
}

static gantry_status free_in_order(void *pool, void *queue, void *pointer) {
    cuda_pool *self = pool;
    CUstream stream = ((gantry_cuda_queue *)queue)->stream;
    CUresult result = GANTRY_CUDA_IN(self->context, gantry_cu.cuMemFreeAsync((CUdeviceptr)pointer, stream));
    /* A driver that has shut down has freed everything. */
    if (result == CUDA_ERROR_DEINITIALIZED) return GANTRY_OK;
    if (result == CUDA_ERROR_INVALID_VALUE && gantry_cuda_queue_is_capturing(queue))
        return GANTRY_FAIL_WITH_CODE(INVALID_ARGUMENT, result,
                                     "cannot free %p: a stream capture frees only what a capture allocated", pointer);
    return gantry_cuda_check(result, "queue a free");
}

/* The driver counts a block as used until the host has waited for its free. */
static CUresult wait_and_trim(CUmemoryPool handle) {
    CUresult result = gantry_cuda_wait_for_device();
    return result ? result : gantry_cu.cuMemPoolTrimTo(handle, 0);
}

static gantry_status trim(void *pool) {
    cuda_pool *self = pool;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->context, wait_and_trim(self->handle)), "trim the memory pool");
}

static void destroy(void *pool) {
    cuda_pool *self = pool;
    GANTRY_CUDA_IN(self->context, gantry_cu.cuMemPoolDestroy(self->handle));
    gantry_heap_free(self);
}

const gantry_pool_functions gantry_cuda_pool = {
    .create = create, .allocate = allocate, .free = free_in_order, .trim = trim, .destroy = destroy};
