#include "core/pool.h"

#include "base/heap.h"

/* ---- Size classes ------------------------------------------------------------------------------------------------ */

/* Sizes are whole units, and each doubling has STEPS classes, so rounding up adds at most a unit or an eighth. */
enum { UNIT_BITS = 8, STEP_BITS = 3, STEPS = 1 << STEP_BITS, CLASS_COUNT = (64 - UNIT_BITS - STEP_BITS + 1) * STEPS };

/* The largest class that fits in `bytes`. */
static uint32_t class_within(uint64_t bytes) {
    uint64_t units = bytes >> UNIT_BITS;
    uint32_t shift = (uint32_t)(63 - __builtin_clzll(units | STEPS) - STEP_BITS);
    return shift * STEPS + (uint32_t)(units >> shift);
}

/* The smallest class that holds `bytes`. */
static uint32_t class_for(uint64_t bytes) {
    return class_within(bytes - 1) + 1;
}

static uint64_t class_bytes(uint32_t size_class) {
    uint32_t shift = size_class < STEPS ? 0 : size_class / STEPS - 1;
    return (uint64_t)(size_class - shift * STEPS) << (shift + UNIT_BITS);
}

/* ---- Lists of freed blocks --------------------------------------------------------------------------------------- */

/* A list is a ring through a link that has no block. Its `next` is the oldest. */
typedef struct block_link {
    struct block_link *next, *previous;
    struct pool_block *block;
} block_link;

typedef struct gantry_pool_lists {
    block_link by_class[CLASS_COUNT];
} gantry_pool_lists;

typedef struct pool_block {
    gantry_allocation allocation;
    uint32_t size_class;

    /* While it is freed, it is in the pool's list, and in that of the queue that freed it for as long as that lives. */
    block_link in_pool, in_queue;
    void *event; /* completes when the work that may use it is done */
} pool_block;

typedef struct gantry_pool {
    void *driver_pool;    /* NULL if there is none, and only then is the rest used */
    pthread_mutex_t lock; /* guards these lists and the queues'; nothing that can block happens under it */
    gantry_pool_lists freed_blocks;
} gantry_pool;

static void start_lists(gantry_pool_lists *lists) {
    for (block_link *list = lists->by_class; list < lists->by_class + CLASS_COUNT; list++)
        *list = (block_link){list, list, NULL};
}

static void append(block_link *list, block_link *link, pool_block *block) {
    *link = (block_link){list, list->previous, block};
    link->previous->next = link;
    list->previous = link;
}

/* It may be detached again. */
static void detach(block_link *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    link->next = link->previous = link;
}

static void detach_block(pool_block *block) {
    detach(&block->in_pool);
    detach(&block->in_queue);
}

/* `queue` may be NULL. Without memory for its lists, it gets its blocks back no sooner than the other queues do. */
static void keep_block(gantry_pool *pool, gantry_queue *queue, pool_block *block) {
    pthread_mutex_lock(&pool->lock);
    append(&pool->freed_blocks.by_class[block->size_class], &block->in_pool, block);
    if (queue && !queue->freed_blocks) {
        queue->freed_blocks = gantry_heap_allocate(1, sizeof *queue->freed_blocks);
        if (queue->freed_blocks) start_lists(queue->freed_blocks);
    }
    if (queue && queue->freed_blocks)
        append(&queue->freed_blocks->by_class[block->size_class], &block->in_queue, block);
    pthread_mutex_unlock(&pool->lock);
}

/* Gives the block that the queue freed last, else one that is idle, else, if enough are busy, the oldest of those. */
static gantry_status choose_block(gantry_pool *pool, gantry_queue *queue, uint32_t size_class, pool_block **chosen,
                                  bool *must_follow) {
    *chosen = queue->freed_blocks ? queue->freed_blocks->by_class[size_class].previous->block : NULL;
    if (*chosen) return GANTRY_OK;
    const block_link *oldest = pool->freed_blocks.by_class[size_class].next, *link = oldest;
    for (int busy = 0; busy < GANTRY_POOL_MAX_BUSY_BLOCKS; busy++, link = link->next) {
        bool idle = false;
        if (!link->block) return GANTRY_OK;
        GANTRY_TRY(queue->device->backend->event_is_complete(link->block->event, &idle));
        if (!idle) continue;
        *chosen = link->block;
        return GANTRY_OK;
    }
    *chosen = oldest->block;
    *must_follow = true;
    return GANTRY_OK;
}

/* ---- Blocks ------------------------------------------------------------------------------------------------------ */

/* Gives NULL if the queue should have new memory. */
static gantry_status reuse_block(gantry_pool *pool, gantry_queue *queue, uint64_t bytes, pool_block **block) {
    const gantry_backend *backend = queue->device->backend;
    bool must_follow = false;
    pthread_mutex_lock(&pool->lock);
    gantry_status status = choose_block(pool, queue, class_for(bytes), block, &must_follow);
    if (*block) detach_block(*block);
    pthread_mutex_unlock(&pool->lock);
    if (!*block) return status;

    if (must_follow) status = backend->event_follow(queue->backend_queue, (*block)->event);
    if (status == GANTRY_OK)
        backend->event_destroy((*block)->event);
    else
        keep_block(pool, NULL, *block);
    return status;
}

static gantry_status provide_memory(gantry_device *device, uint64_t bytes, pool_block *block) {
    block->size_class = class_within(bytes);
    return device->backend->memory_allocate(device->backend_device, GANTRY_MEMORY_DEVICE, bytes,
                                            &block->allocation.range.start);
}

static gantry_status make_block(gantry_pool *pool, gantry_queue *queue, uint64_t bytes, pool_block **block) {
    gantry_device *device = queue->device;
    pool_block *made = gantry_heap_allocate(1, sizeof *made);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->allocation = (gantry_allocation){.kind = GANTRY_MEMORY_DEVICE, .pooled = true};
    made->in_queue = (block_link){&made->in_queue, &made->in_queue, made};
    gantry_status status;
    if (pool->driver_pool) {
        status = device->backend->pool->allocate(pool->driver_pool, queue->backend_queue, bytes,
                                                 &made->allocation.range.start);
    } else {
        status = provide_memory(device, class_bytes(class_for(bytes)), made);
        /* Rounding up must not be why an allocation fails. */
        if (status == GANTRY_ERROR_MEMORY) status = provide_memory(device, bytes, made);
    }
    if (status == GANTRY_OK)
        *block = made;
    else
        gantry_heap_free(made);
    return status;
}

/* Frees every block even if one fails. */
static gantry_status free_blocks(gantry_device *device, gantry_pool *pool) {
    block_link taken = {&taken, &taken, NULL};
    pthread_mutex_lock(&pool->lock);
    for (uint32_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
        for (pool_block *block; (block = pool->freed_blocks.by_class[size_class].next->block);) {
            detach_block(block);
            append(&taken, &block->in_pool, block);
        }
    }
    pthread_mutex_unlock(&pool->lock);

    gantry_status status = GANTRY_OK;
    for (pool_block *block = taken.next->block, *next; block; block = next) {
        next = block->in_pool.next->block;
        device->backend->event_destroy(block->event);
        gantry_status freed =
            device->backend->memory_free(device->backend_device, GANTRY_MEMORY_DEVICE, block->allocation.range.start);
        if (freed != GANTRY_OK) status = freed;
        gantry_heap_free(block);
    }
    return status;
}

/* ---- The pool ---------------------------------------------------------------------------------------------------- */

static gantry_status create_pool(gantry_device *device) {
    gantry_pool *pool = gantry_heap_allocate(1, sizeof *pool);
    if (!pool) return GANTRY_FAIL_MEMORY();
    const gantry_pool_functions *driver = device->backend->pool;
    gantry_status status = driver ? driver->create(device->backend_device, &pool->driver_pool) : GANTRY_OK;
    if (status != GANTRY_OK) {
        gantry_heap_free(pool);
        return status;
    }
    pthread_mutex_init(&pool->lock, NULL);
    start_lists(&pool->freed_blocks);
    device->pool = pool;
    return GANTRY_OK;
}

static gantry_status provide_pool(gantry_device *device) {
    if (device->pool) return GANTRY_OK;
    pthread_mutex_lock(&device->lock);
    gantry_status status = device->pool ? GANTRY_OK : create_pool(device);
    pthread_mutex_unlock(&device->lock);
    return status;
}

/* The graph would go on using a block after the pool had given it to others. */
static gantry_status refuse_capture(const gantry_queue *queue) {
    const gantry_backend *backend = queue->device->backend;
    if (!backend->queue_is_capturing || !backend->queue_is_capturing(queue->backend_queue)) return GANTRY_OK;
    if (queue->device->checked)
        return GANTRY_FAIL(UNSUPPORTED, "a stream capture can't allocate or free on a checked device");
    return GANTRY_FAIL(UNSUPPORTED, "the driver has no memory pool for %s, so a stream capture can't allocate or free",
                       queue->device->facts.name);
}

/* A block that can't be lent is freed. */
static gantry_status lend_block(gantry_queue *queue, pool_block *block, uint64_t bytes) {
    const gantry_device *device = queue->device;
    void *pointer = block->allocation.range.start;
    if (!device->backend->queue_lend || device->backend->queue_lend(queue->backend_queue, pointer, bytes) == GANTRY_OK)
        return GANTRY_OK;
    device->backend->memory_free(device->backend_device, GANTRY_MEMORY_DEVICE, pointer);
    gantry_heap_free(block);
    return (gantry_status)gantry_last_error()->status;
}

gantry_status gantry_pool_allocate(gantry_queue *queue, uint64_t bytes, gantry_allocation **allocation) {
    GANTRY_TRY(provide_pool(queue->device));
    gantry_pool *pool = queue->device->pool;
    pool_block *block = NULL;
    if (!pool->driver_pool) {
        GANTRY_TRY(refuse_capture(queue));
        GANTRY_TRY(reuse_block(pool, queue, bytes, &block));
    }
    gantry_status status = block ? GANTRY_OK : make_block(pool, queue, bytes, &block);
    if (status == GANTRY_ERROR_MEMORY) {
        GANTRY_TRY(gantry_pool_trim(queue->device));
        status = make_block(pool, queue, bytes, &block);
    }
    if (status == GANTRY_OK && !pool->driver_pool) status = lend_block(queue, block, bytes);
    if (status != GANTRY_OK) return status;
    block->allocation.range.bytes = bytes;
    *allocation = &block->allocation;
    return GANTRY_OK;
}

gantry_status gantry_pool_free(gantry_queue *queue, gantry_allocation *allocation) {
    const gantry_backend *backend = queue->device->backend;
    gantry_pool *pool = queue->device->pool;
    pool_block *block = (pool_block *)allocation;
    if (pool->driver_pool) {
        GANTRY_TRY(backend->pool->free(pool->driver_pool, queue->backend_queue, allocation->range.start));
        gantry_heap_free(block);
        return GANTRY_OK;
    }
    GANTRY_TRY(refuse_capture(queue));
    if (backend->queue_lend) GANTRY_TRY(backend->queue_lend(queue->backend_queue, allocation->range.start, 0));
    GANTRY_TRY(backend->event_record(queue->backend_queue, &block->event));
    keep_block(pool, queue, block);
    return GANTRY_OK;
}

gantry_status gantry_pool_trim(gantry_device *device) {
    gantry_pool *pool = device->pool;
    if (!pool) return GANTRY_OK;
    return pool->driver_pool ? device->backend->pool->trim(pool->driver_pool) : free_blocks(device, pool);
}

void gantry_pool_forget_queue(gantry_queue *queue) {
    if (!queue->freed_blocks) return;
    gantry_pool *pool = queue->device->pool;
    pthread_mutex_lock(&pool->lock);
    /* Each ring closes over the gap, so its blocks can still leave it one by one. */
    for (uint32_t size_class = 0; size_class < CLASS_COUNT; size_class++)
        detach(&queue->freed_blocks->by_class[size_class]);
    pthread_mutex_unlock(&pool->lock);
    gantry_heap_free(queue->freed_blocks);
}

void gantry_pool_destroy(gantry_device *device) {
    gantry_pool *pool = device->pool;
    if (!pool) return;
    if (pool->driver_pool) device->backend->pool->destroy(pool->driver_pool);
    free_blocks(device, pool);
    pthread_mutex_destroy(&pool->lock);
    gantry_heap_free(pool);
}
