#include "support/measure.h"

#include <stdlib.h>
#include <time.h>

#include "support/check.h"
#include "support/settings.h"

enum { QUICK_ROUNDS = 3 };

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

figure summarize(double *samples, uint32_t count) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    return (figure){median, samples[count / 4], samples[count - 1 - count / 4], count};
}

void measure(contender *contenders, size_t count, uint32_t rounds) {
    if (settings.quick && rounds > QUICK_ROUNDS) rounds = QUICK_ROUNDS;
    double *samples = checked_calloc(count * rounds, sizeof *samples);
    for (size_t i = 0; i < count; i++) contenders[i].sample(contenders[i].state);

    /* Rounds run forwards and backwards by turns, and each pair of them starts one place further on. */
    for (uint32_t round = 0; round < rounds; round++)
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (round / 2 + (round % 2 ? count - 1 - turn : turn)) % count;
            samples[i * rounds + round] = contenders[i].sample(contenders[i].state);
        }
    for (size_t i = 0; i < count; i++) contenders[i].result = summarize(&samples[i * rounds], rounds);
    free(samples);
}

double now_microseconds(void) {
    /* Counting from the first call keeps every nanosecond within a double's precision. */
    static time_t origin;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!origin) origin = now.tv_sec;
    return (double)(now.tv_sec - origin) * 1e6 + (double)now.tv_nsec / 1e3;
}
