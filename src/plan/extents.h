/* The largest extents that the planner accepts. `dimensions` is 1, 2 or 3. */
#ifndef GANTRY_PLAN_EXTENTS_H
#define GANTRY_PLAN_EXTENTS_H

#include "plan/plan.h"

gantry_extent_limit gantry_extents_of_device(const gantry_limits *limits, uint32_t dimensions);

gantry_status gantry_extents_of_kernel(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                       uint32_t dimensions, gantry_extent_limit *groups, gantry_extent_limit *range);

#endif
