/* Laying a launch out on the hardware's grid: coarsening, folding and passes. */
#ifndef GANTRY_PLAN_LAYOUT_H
#define GANTRY_PLAN_LAYOUT_H

#include "plan/request.h"

/* Completes a plan whose range, groups and group size are set, as are the items per thread in its header. */
gantry_status gantry_layout_make(const gantry_plan_context *context, const gantry_request *request,
                                 gantry_launch_plan *plan);

/* Why the launch can't be folded to run more groups than the hardware's grid holds, or NULL if it can. */
const char *gantry_layout_obstacle(const gantry_plan_context *context, const gantry_request *request);

/* The most groups in one dimension, folded or not. */
uint64_t gantry_layout_max_groups(const gantry_plan_context *context, const gantry_request *request, int dimension,
                                  uint32_t group_size);

/* Whether an offset is carried out by folding, and adding to the kernel's group ids. It must then be whole groups. */
static inline bool gantry_layout_offsets_in_groups(const gantry_plan_context *context) {
    return context->facts->kind == GANTRY_KERNEL_NATIVE && !context->limits->max_native_id;
}

#endif
