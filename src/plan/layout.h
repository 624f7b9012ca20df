/* Laying a launch out on the hardware's grid: coarsening, folding and passes. */
#ifndef GANTRY_PLAN_LAYOUT_H
#define GANTRY_PLAN_LAYOUT_H

#include "plan/request.h"

/* Completes a plan whose range, groups and group size are set, as are the items per thread in its header. */
gantry_status gantry_layout_make(const gantry_plan_context *context, const gantry_request *request,
                                 gantry_launch_plan *plan);

/* Whether the launch can run with more groups than the hardware's grid holds. */
bool gantry_layout_can_fold(const gantry_plan_context *context, const gantry_request *request);

#endif
