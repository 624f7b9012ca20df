/* What this machine is. */
#ifndef GANTRY_BASE_HOST_H
#define GANTRY_BASE_HOST_H

#include "base/error.h"

typedef struct gantry_cpu_host {
    char model[128];
    char architecture[65];
    char identity[8192]; /* all that decides which code a compiler makes for "this processor" */
    uint64_t memory_bytes;
} gantry_cpu_host;

const gantry_cpu_host *gantry_cpu_host_get(void);

/* $GANTRY_CPU_THREADS, else the processors that the calling thread may run on. */
gantry_status gantry_cpu_host_count_threads(uint32_t *threads);

#endif
