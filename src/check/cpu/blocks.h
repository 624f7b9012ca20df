/* The memory that checked CUDA kernels have from malloc and new. It outlives their launch, and any program may use it.
 */
#ifndef GANTRY_CHECK_CPU_BLOCKS_H
#define GANTRY_CHECK_CPU_BLOCKS_H

#include <stdbool.h>
#include <stdint.h>

void gantry_cpu_blocks_add(const void *start, uint64_t bytes);
void gantry_cpu_blocks_remove(const void *start);

/* Whether one block holds all these bytes. */
bool gantry_cpu_blocks_hold(uint64_t address, uint64_t bytes);

#endif
