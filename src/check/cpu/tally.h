/* The findings of one running launch, which any of its threads adds to. */
#ifndef GANTRY_CHECK_CPU_TALLY_H
#define GANTRY_CHECK_CPU_TALLY_H

#include <pthread.h>

#include "check/full.h"

enum { GANTRY_CPU_TALLY_FINDINGS = 32 };

/* It starts zeroed, but for the mutex. */
typedef struct gantry_cpu_tally {
    pthread_mutex_t mutex;
    uint32_t count;
    gantry_finding findings[GANTRY_CPU_TALLY_FINDINGS];
} gantry_cpu_tally;

/* Counts a fault. Of those of one kind at one site it keeps the earliest item's, however the threads took turns. */
void gantry_cpu_tally_add(gantry_cpu_tally *tally, const gantry_finding *finding);

/* Writes the findings to the queue's log, once the launch has ended. */
void gantry_cpu_tally_publish(gantry_cpu_tally *tally, const gantry_launch_check *check);

#endif
