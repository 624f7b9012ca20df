/* Every heap allocation of the library passes through here. None of these records an error. */
#ifndef GANTRY_BASE_HEAP_H
#define GANTRY_BASE_HEAP_H

#include <stddef.h>

/* Zeroed memory for `count` things of `size` bytes, or NULL. */
void *gantry_heap_allocate(size_t count, size_t size);

/* Like realloc, for `count` things of `size` bytes. */
void *gantry_heap_resize(void *pointer, size_t count, size_t size);

/* Uncleared memory at a multiple of `alignment`, a power of two, or NULL. */
void *gantry_heap_allocate_aligned(size_t bytes, size_t alignment);

void gantry_heap_free(void *pointer);

#endif
