/* The driver's pool, whose allocations and frees become nodes of the graph inside a caller's capture. It is not the
 * device's default pool, because the other libraries in the process share that one's settings. */

#include "backend/cuda/objects.h"
#include "base/heap.h"

enum { MARKED_STREAMS = 32 };

typedef struct cuda_pool {
    CUcontext context;
    CUmemoryPool handle;

    /* The driver counts a block as used until the host has waited for its stream, or for an event after its free; a
     * wait for the device doesn't count. So the latest free of each recent stream is marked. */
    pthread_mutex_t lock;
    uint32_t oldest;
    struct mark {
        CUstream stream;
        CUevent event;
    } marks[MARKED_STREAMS];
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
    if (result == CUDA_SUCCESS) pthread_mutex_init(&made->lock, NULL);
    return gantry_keep_or_free(gantry_cuda_check(result, "create a memory pool"), made, pool);
}

static gantry_status allocate(void *pool, void *queue, uint64_t bytes, void **pointer) {
    cuda_pool *self = pool;
    CUstream stream = ((gantry_cuda_queue *)queue)->stream;
    CUdeviceptr address = 0;
    CUresult result =
        GANTRY_CUDA_IN(self->context, gantry_cu.cuMemAllocFromPoolAsync(&address, bytes, self->handle, stream));
    *pointer = (void *)address;
    return result == CUDA_SUCCESS ? GANTRY_OK : gantry_cuda_check(result, gantry_action_allocate(bytes).text);
}

/* A mark that can't be made costs only that a trim may keep the block. */
static void mark_free(cuda_pool *self, CUstream stream) {
    pthread_mutex_lock(&self->lock);
    struct mark *mark = self->marks;
    while (mark < self->marks + MARKED_STREAMS && !(mark->event && mark->stream == stream)) mark++;
    if (mark == self->marks + MARKED_STREAMS) mark = &self->marks[self->oldest++ % MARKED_STREAMS];
    mark->stream = stream;
    if (!mark->event && gantry_cu.cuEventCreate(&mark->event, CU_EVENT_DISABLE_TIMING)) mark->event = NULL;
    if (mark->event) gantry_cu.cuEventRecord(mark->event, stream);
    pthread_mutex_unlock(&self->lock);
}

static CUresult free_and_mark(cuda_pool *self, gantry_cuda_queue *queue, void *pointer) {
    CUresult result = gantry_cu.cuMemFreeAsync((CUdeviceptr)pointer, queue->stream);
    if (!result && !gantry_cuda_queue_is_capturing(queue)) mark_free(self, queue->stream);
    return result;
}

static gantry_status free_in_order(void *pool, void *queue, void *pointer) {
    cuda_pool *self = pool;
    CUresult result = GANTRY_CUDA_IN(self->context, free_and_mark(self, queue, pointer));
    /* A driver that has shut down has freed everything. */
    if (result == CUDA_ERROR_DEINITIALIZED) return GANTRY_OK;
    if (result == CUDA_ERROR_INVALID_VALUE && gantry_cuda_queue_is_capturing(queue))
        return GANTRY_FAIL_WITH_CODE(INVALID_ARGUMENT, result,
                                     "cannot free %p: a stream capture frees only what a capture allocated", pointer);
    return gantry_cuda_check(result, "queue a free");
}

static CUresult wait_and_trim(cuda_pool *self) {
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; !result && i < MARKED_STREAMS; i++) {
        pthread_mutex_lock(&self->lock);
        CUevent event = self->marks[i].event;
        pthread_mutex_unlock(&self->lock);
        if (event) result = gantry_cu.cuEventSynchronize(event);
    }
    return result ? result : gantry_cu.cuMemPoolTrimTo(self->handle, 0);
}

static gantry_status trim(void *pool) {
    cuda_pool *self = pool;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->context, wait_and_trim(self)), "trim the memory pool");
}

static void destroy(void *pool) {
    cuda_pool *self = pool;
    for (int i = 0; i < MARKED_STREAMS; i++)
        if (self->marks[i].event) GANTRY_CUDA_IN(self->context, gantry_cu.cuEventDestroy_v2(self->marks[i].event));
    GANTRY_CUDA_IN(self->context, gantry_cu.cuMemPoolDestroy(self->handle));
    pthread_mutex_destroy(&self->lock);
    gantry_heap_free(self);
}

const gantry_pool_functions gantry_cuda_pool = {
    .create = create, .allocate = allocate, .free = free_in_order, .trim = trim, .destroy = destroy};
