/* Copies and fills, spread over a team when they are large. */
#ifndef GANTRY_BACKEND_CPU_TRANSFER_H
#define GANTRY_BACKEND_CPU_TRANSFER_H

#include "backend/cpu/pool.h"

typedef struct gantry_cpu_transfer {
    char *destination;
    const char *source; /* NULL for a fill */
    uint64_t bytes;
    char pattern[16]; /* a fill's, repeated to this length */
} gantry_cpu_transfer;

void gantry_cpu_transfer_run(gantry_cpu_transfer *transfer, gantry_cpu_team *team);

#endif
