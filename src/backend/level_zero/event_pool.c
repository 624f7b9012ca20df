#include "backend/level_zero/event_pool.h"

#include "base/heap.h"

enum { BLOCK_EVENTS = 64, RETIRED_TRIES = 2, CACHE_LINE = 64 };

/* The driver's pools don't grow. */
typedef struct gantry_level_zero_event_block {
    struct gantry_level_zero_event_block *next;
    ze_event_pool_handle_t handle;
    void *timestamps;
    uint32_t count; /* of the events made so far */
    gantry_level_zero_event events[BLOCK_EVENTS];
} block;

void gantry_level_zero_event_pool_begin(gantry_level_zero_event_pool *pool, ze_context_handle_t context,
                                        ze_device_handle_t device) {
    *pool = (gantry_level_zero_event_pool){.context = context, .device = device};
    pthread_mutex_init(&pool->lock, NULL);
}

static void free_block(const gantry_level_zero_event_pool *pool, block *old) {
    for (uint32_t i = 0; i < old->count; i++) GANTRY_ZE(zeEventDestroy, old->events[i].handle);
    if (old->handle) GANTRY_ZE(zeEventPoolDestroy, old->handle);
    if (old->timestamps) GANTRY_ZE(zeMemFree, pool->context, old->timestamps);
    gantry_heap_free(old);
}

void gantry_level_zero_event_pool_end(gantry_level_zero_event_pool *pool) {
    for (block *old = pool->blocks, *next; old; old = next) {
        next = old->next;
        free_block(pool, old);
    }
    pthread_mutex_destroy(&pool->lock);
}

static ze_result_t add_block(gantry_level_zero_event_pool *pool) {
    ze_event_pool_desc_t events = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL, ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                   BLOCK_EVENTS};
    ze_host_mem_alloc_desc_t memory = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    block *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    ze_result_t result = GANTRY_ZE(zeEventPoolCreate, pool->context, &events, 1, &pool->device, &made->handle);
    if (!result)
        result = GANTRY_ZE(zeMemAllocHost, pool->context, &memory, (size_t)BLOCK_EVENTS * CACHE_LINE, CACHE_LINE,
                           &made->timestamps);
    if (result) {
        free_block(pool, made);
        return result;
    }
    made->next = pool->blocks;
    pool->blocks = made;
    return ZE_RESULT_SUCCESS;
}

static void make_ready(gantry_level_zero_event_pool *pool, gantry_level_zero_event *event) {
    event->next = pool->ready;
    pool->ready = event;
}

static ze_result_t add_event(gantry_level_zero_event_pool *pool) {
    if (!pool->blocks || pool->blocks->count == BLOCK_EVENTS) GANTRY_ZE_TRY(add_block(pool));
    block *latest = pool->blocks;
    gantry_level_zero_event *event = &latest->events[latest->count];
    ze_event_desc_t description = {ZE_STRUCTURE_TYPE_EVENT_DESC, NULL, latest->count, ZE_EVENT_SCOPE_FLAG_HOST,
                                   ZE_EVENT_SCOPE_FLAG_HOST};
    GANTRY_ZE_TRY(GANTRY_ZE(zeEventCreate, latest->handle, &description, &event->handle));
    event->pool = pool;
    event->timestamp = (uint64_t *)latest->timestamps + latest->count++ * (CACHE_LINE / sizeof(uint64_t));
    make_ready(pool, event);
    return ZE_RESULT_SUCCESS;
}

static void retire(gantry_level_zero_event_pool *pool, gantry_level_zero_event *event) {
    event->next = NULL;
    *(pool->oldest_retired ? &pool->newest_retired->next : &pool->oldest_retired) = event;
    pool->newest_retired = event;
}

static void release(gantry_level_zero_event *event) {
    if (!event || --event->references) return;
    (event->queued ? retire : make_ready)(event->pool, event);
}

/* One that is still pending goes to the back, so that a slow queue doesn't hold up the events of others. */
static ze_result_t check_oldest(gantry_level_zero_event_pool *pool) {
    gantry_level_zero_event *event = pool->oldest_retired;
    pool->oldest_retired = event->next;
    ze_result_t result = GANTRY_ZE(zeEventQueryStatus, event->handle);
    if (!result) result = GANTRY_ZE(zeEventHostReset, event->handle);
    if (result) {
        retire(pool, event);
        return result == ZE_RESULT_NOT_READY ? ZE_RESULT_SUCCESS : result;
    }
    release(event->awaited);
    event->awaited = NULL;
    event->queued = false;
    make_ready(pool, event);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t take(gantry_level_zero_event_pool *pool, gantry_level_zero_event **event) {
    for (int i = 0; i < RETIRED_TRIES && pool->oldest_retired; i++) GANTRY_ZE_TRY(check_oldest(pool));
    if (!pool->ready) GANTRY_ZE_TRY(add_event(pool));
    *event = pool->ready;
    pool->ready = (*event)->next;
    (*event)->references = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t gantry_level_zero_event_take(gantry_level_zero_event_pool *pool, gantry_level_zero_event **event) {
    pthread_mutex_lock(&pool->lock);
    ze_result_t result = take(pool, event);
    pthread_mutex_unlock(&pool->lock);
    return result;
}

gantry_level_zero_event *gantry_level_zero_event_retain(gantry_level_zero_event *event) {
    if (!event) return NULL;
    pthread_mutex_lock(&event->pool->lock);
    event->references++;
    pthread_mutex_unlock(&event->pool->lock);
    return event;
}

void gantry_level_zero_event_release(gantry_level_zero_event *event) {
    if (!event) return;
    pthread_mutex_lock(&event->pool->lock);
    release(event);
    pthread_mutex_unlock(&event->pool->lock);
}
