#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <gantry.h>

#include <stdio.h>
#include <stdlib.h>

/* Ends the example if a call fails. */
#define CHECK(call) check_status(call)

static inline void check_status(gantry_status status) {
    if (status == GANTRY_OK) return;
    fprintf(stderr, "%s: %s\n", gantry_last_error()->reason, gantry_last_error()->message);
    exit(EXIT_FAILURE);
}

#endif
