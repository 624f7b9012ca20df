/* The tuned shapes that one kernel holds, and which of them a launch brings to the planner. */
#ifndef GANTRY_TUNE_STORE_TUNINGS_H
#define GANTRY_TUNE_STORE_TUNINGS_H

#include <stdbool.h>

#include "base/error.h"
#include "plan/tuned.h"

typedef struct gantry_tuning {
    uint32_t units;  /* of a queue that has part of the device, else 0 */
    bool size_given; /* the group size was the caller's, so this says nothing of launches that leave it open */
    gantry_tuned_shape tuned;
} gantry_tuning;

/* Oldest first. A zeroed list is empty, and its owner frees `items`. */
typedef struct gantry_tunings {
    gantry_tuning *items;
    uint32_t count;
} gantry_tunings;

/* Replaces any that is for the same launches. */
gantry_status gantry_tunings_add(gantry_tunings *tunings, const gantry_tuning *added);

/* The latest that is for this launch, which need not have been checked, or NULL. */
const gantry_tuned_shape *gantry_tunings_find(const gantry_tunings *tunings, uint32_t units,
                                              const gantry_launch_desc *launch);

#endif
