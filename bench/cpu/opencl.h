/* Runs kernels on an OpenCL driver's CPU device, through the OpenCL API, in the caller's own arrays. */
#ifndef BENCH_CPU_OPENCL_H
#define BENCH_CPU_OPENCL_H

#include "cpu/call.h"

#define POCL_PLATFORM "Portable Computing Language"
#define INTEL_PLATFORM "Intel(R) OpenCL"

typedef struct opencl_cpu {
    char version[128]; /* the driver's */
    uint32_t threads;
    /* Launches so many times and waits, and gives the microseconds that this took. */
    double (*run)(const kernel_call *call, uint32_t count);
    void (*close)(void);
} opencl_cpu;

/* Builds the source for the named platform, or gives NULL if that is absent. One can be open at a time. */
const opencl_cpu *opencl_cpu_open(const char *platform, uint32_t threads, const char *source);

#endif
