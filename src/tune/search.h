/* Finding the fastest candidate that gives the right results, within a budget. */
#ifndef GANTRY_TUNE_SEARCH_H
#define GANTRY_TUNE_SEARCH_H

#include "core/kernel.h"
#include "core/queue.h"

typedef struct gantry_search_result {
    gantry_kernel *kernel; /* the one that was given, or it with other defines; the caller releases it */
    gantry_launch_shape shape;
    uint64_t nanoseconds, untuned_nanoseconds;
    uint32_t tried;
    bool stopped; /* by the callback */
} gantry_search_result;

/* The launch and the options have been checked, and the budget is set. `result` starts zeroed, and its kernel may be
 * set even on failure. */
gantry_status gantry_search_run(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch,
                                const gantry_tune_options *options, gantry_search_result *result);

/* The tuning that gives this launch this shape on this queue. */
gantry_tuning gantry_tuning_for(const gantry_queue *queue, const gantry_launch_desc *launch, gantry_launch_shape shape);

/* ---- choices.c ---- */
/* The combinations of a list of "NAME=A,B,C", which ends with NULL and may be NULL itself. */

/* Checks the list. An empty one has no combinations. */
gantry_status gantry_choices_count(const char *const *choices, uint32_t *count);

/* One combination of a list that was checked, as in "TILE=16 UNROLL=4". */
void gantry_choices_get(const char *const *choices, uint32_t index, char defines[GANTRY_TUNING_DEFINES_BYTES]);

#endif
