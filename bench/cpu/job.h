/* One kernel of kernels/cpu.c with its arguments, as every contender on the CPU takes it. */
#ifndef BENCH_CPU_JOB_H
#define BENCH_CPU_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct job {
    const char *kernel;
    void (*loop)(const struct job *self); /* the same work, as OpenMP does it */
    float factor;
    size_t width, height;
    size_t in_count, out_count;
    float *in, *out;
} job;

/* Gives false if the loops were built without OpenMP. */
bool loops_use_threads(uint32_t threads);

void loop_saxpy(const job *self);
void loop_stencil(const job *self);
void loop_series(const job *self);
void loop_dot(const job *self);

#endif
