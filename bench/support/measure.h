/* Takes samples of several contenders in turn, so that a drift in clocks or load touches all of them alike. */
#ifndef BENCH_SUPPORT_MEASURE_H
#define BENCH_SUPPORT_MEASURE_H

#include <stddef.h>
#include <stdint.h>

typedef struct figure {
    double median;
    double low, high; /* the quartiles */
    uint32_t samples; /* 0 for a count or a derived figure, which has no quartiles */
} figure;

typedef struct contender {
    double (*sample)(void *state);
    void *state;
    figure result;
} contender;

/* Runs one round to warm up, then `rounds` more (at most 3 under --quick), each in another order. */
void measure(contender *contenders, size_t count, uint32_t rounds);

/* Sorts the samples. */
figure summarize(double *samples, uint32_t count);

/* The host's monotonic clock. */
double now_microseconds(void);

#endif
