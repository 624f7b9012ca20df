/* A device's pool of memory that is allocated and freed in a queue's order: the driver's own where it has one, and else
 * blocks from memory_allocate, kept by size. The first allocation makes it. Any thread may call these. */
#ifndef GANTRY_CORE_POOL_H
#define GANTRY_CORE_POOL_H

#include "core/memory.h"
#include "core/queue.h"

/* A queue waits for another's block, rather than take new memory, once this many of the size are freed but still in
 * use. That bounds the pool when the host runs ahead of a queue that frees what another allocates. */
enum { GANTRY_POOL_MAX_BUSY_BLOCKS = 8 };

/* The pool holds at most twice the most that was in use at once, or this if it is more. */
enum { GANTRY_POOL_FREE_REIN_BYTES = 32 << 20 };

/* `bytes` is neither 0 nor more than the device has. Trims the pool before it gives up for lack of memory. The result
 * goes back through gantry_pool_free, or is forgotten and then freed as a plain allocation is. */
gantry_status gantry_pool_allocate(gantry_queue *queue, uint64_t bytes, gantry_allocation **allocation);

/* If it fails, the allocation is still the caller's. */
gantry_status gantry_pool_free(gantry_queue *queue, gantry_allocation *allocation);

void gantry_pool_forget_block(gantry_device *device, gantry_allocation *allocation);

gantry_status gantry_pool_trim(gantry_device *device);

/* For a queue, and a device, that nothing else refers to any more. The queue's blocks stay in the pool. */
void gantry_pool_forget_queue(gantry_queue *queue);
void gantry_pool_destroy(gantry_device *device);

#endif
