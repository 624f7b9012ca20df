#include "base/heap.h"

#include <stdlib.h>

void *gantry_heap_allocate(size_t count, size_t size) {
    return calloc(count ? count : 1, size ? size : 1);
}

void *gantry_heap_resize(void *pointer, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) return NULL;
    return realloc(pointer, bytes ? bytes : 1);
}

void *gantry_heap_allocate_aligned(size_t bytes, size_t alignment) {
    void *pointer;
    return posix_memalign(&pointer, alignment, bytes) == 0 ? pointer : NULL;
}

void gantry_heap_free(void *pointer) {
    free(pointer);
}
