/* Runs jobs on PoCL's CPU device, through the OpenCL API, in the job's own arrays. */
#ifndef BENCH_CPU_POCL_H
#define BENCH_CPU_POCL_H

#include "cpu/job.h"

typedef struct pocl {
    /* Launches the job so many times and waits, and gives the microseconds that this took. */
    double (*run)(const job *work, uint32_t count);
    void (*close)(void);
} pocl;

/* Reports a skip and gives NULL if PoCL is absent. */
const pocl *pocl_open(uint32_t threads);

#endif
