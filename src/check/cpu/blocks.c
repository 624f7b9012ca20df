#include "check/cpu/blocks.h"

#include <pthread.h>

#include "base/address_map.h"
#include "base/heap.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static gantry_address_map blocks;

void gantry_cpu_blocks_add(const void *start, uint64_t bytes) {
    gantry_address_range *block = start && bytes ? gantry_heap_allocate(1, sizeof *block) : NULL;
    if (!block) return;
    *block = (gantry_address_range){.start = (void *)start, .bytes = bytes};
    pthread_mutex_lock(&mutex);
    gantry_address_map_insert(&blocks, block);
    pthread_mutex_unlock(&mutex);
}

void gantry_cpu_blocks_remove(const void *start) {
    pthread_mutex_lock(&mutex);
    gantry_address_range *block = gantry_address_map_find(&blocks, start);
    if (block) gantry_address_map_remove(&blocks, block);
    pthread_mutex_unlock(&mutex);
    gantry_heap_free(block);
}

bool gantry_cpu_blocks_hold(uint64_t address, uint64_t bytes) {
    pthread_mutex_lock(&mutex);
    const gantry_address_range *block = gantry_address_map_find(&blocks, (const void *)address);
    bool holds = block && bytes <= block->bytes - (address - (uintptr_t)block->start);
    pthread_mutex_unlock(&mutex);
    return holds;
}
