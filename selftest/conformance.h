/* The conformance suite: one set of checks, on the public API alone, that every device must pass. It carries its own
 * kernels, so `gantry selftest` can run it anywhere. */
#ifndef TESTS_CONFORMANCE_CONFORMANCE_H
#define TESTS_CONFORMANCE_CONFORMANCE_H

#include <gantry.h>

typedef enum conformance_outcome { CONFORMANCE_PASSED, CONFORMANCE_FAILED, CONFORMANCE_SKIPPED } conformance_outcome;

typedef struct conformance_result {
    conformance_outcome outcome;
    char message[1024]; /* why it failed or was skipped */
} conformance_result;

uint32_t conformance_count(void);

/* Such as "grid.tall_range". */
const char *conformance_name(uint32_t index);

/* Runs one check, and releases all that it made. Call from one thread at a time. */
conformance_result conformance_run(uint32_t index, gantry_device *device);

#endif
