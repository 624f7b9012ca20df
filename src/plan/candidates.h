/* The shapes that are worth timing for a launch. */
#ifndef GANTRY_PLAN_CANDIDATES_H
#define GANTRY_PLAN_CANDIDATES_H

#include "plan/plan.h"

enum { GANTRY_MAX_CANDIDATES = 1024 };

typedef struct gantry_candidates {
    uint32_t count;
    gantry_launch_shape shapes[GANTRY_MAX_CANDIDATES];
} gantry_candidates;

/* The untuned shape comes first. The rest are distinct, and the planner takes each as a tuned shape for this launch.
 * The context's own tuned shapes are ignored. Fails as the untuned launch does. */
gantry_status gantry_candidates_list(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                     gantry_candidates *candidates);

/* How unlike two shapes are: 1 if they are the same, and twice as much for each doubling of the items per thread,
 * and of the group's volume or of one of its sides, whichever differs most. */
double gantry_candidates_distance(const gantry_launch_shape *a, const gantry_launch_shape *b);

/* The shape that a plan has. */
gantry_launch_shape gantry_shape_of(const gantry_plan *plan);

/* The part of that which can be tuned. In a kernel with range reductions, the items per thread follow from the rest. */
gantry_launch_shape gantry_tunable_shape_of(const gantry_kernel_facts *facts, const gantry_plan *plan);

#endif
