/* Compiled programs, loaded into the process. */
#ifndef GANTRY_BACKEND_CPU_MODULE_H
#define GANTRY_BACKEND_CPU_MODULE_H

#include "model/facts.h"

#include "language/dialects/cpu/abi.h"

/* A copy stays valid until the module is unloaded, so a queued launch doesn't need the original. */
typedef struct gantry_cpu_function {
    const gantry_cpu_entry *entry;
    const gantry_kernel_facts *facts;
    const struct gantry_cpu_checked_program *checked; /* NULL unless it checks every access */
    uint32_t frame_bytes;
    /* CUDA source: the kernel itself, and the room for all the program's __shared__ variables. */
    uint32_t shared_bytes;
    void (*kernel)(void);
} gantry_cpu_function;

#endif
