/* Counts heap allocations, by standing in front of the C library's allocator for every library in the process. */
#ifndef BENCH_SUPPORT_ALLOCATIONS_H
#define BENCH_SUPPORT_ALLOCATIONS_H

#include <stdbool.h>
#include <stdint.h>

/* False under a sanitizer, which has an allocator of its own, and with any C library but GNU's. */
bool allocations_are_counted(void);

/* How many the calling thread has made. */
uint64_t allocations_count(void);

#endif
