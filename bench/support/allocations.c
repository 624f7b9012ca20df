#include "support/allocations.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local volatile uint64_t count;

uint64_t allocations_count(void) {
    return count;
}

bool allocations_are_counted(void) {
    /* The pointer keeps the compiler from dropping the call, whose allocation comes from another library. */
    char *(*volatile duplicate)(const char *) = strdup;
    uint64_t before = count;
    free(duplicate("probe"));
    return count > before;
}

#if defined(__GLIBC__) && !defined(BENCH_SANITIZED)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size) {
    count++;
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    count++;
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    count++;
    return __libc_realloc(ptr, size);
}

void *memalign(size_t alignment, size_t size) {
    count++;
    return __libc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    void *memory = memalign(alignment, size);
    if (memory) *memptr = memory;
    return memory ? 0 : ENOMEM;
}

#endif
