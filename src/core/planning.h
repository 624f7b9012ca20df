/* Bringing a queue, a kernel and a description to the planner. */
#ifndef GANTRY_CORE_PLANNING_H
#define GANTRY_CORE_PLANNING_H

#include "core/kernel.h"
#include "core/queue.h"

typedef struct gantry_planning {
    gantry_plan_context context; /* points back here, so the struct stays where it was begun */
    gantry_launch_desc launch;   /* the caller's, at this library's size */
    gantry_kernel *kernel;
    gantry_queue *queue;
} gantry_planning;

/* How tunings know a queue: by its compute units, or 0 if it has the whole device or is NULL. */
static inline uint32_t gantry_partial_units(const gantry_queue *queue) {
    return queue && queue->share ? queue->compute_units : 0;
}

/* Checks all three. `queue` may be NULL. */
gantry_status gantry_planning_begin(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch,
                                    gantry_planning *planning);

#endif
