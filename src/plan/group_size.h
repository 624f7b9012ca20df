/* Choosing a group size. */
#ifndef GANTRY_PLAN_GROUP_SIZE_H
#define GANTRY_PLAN_GROUP_SIZE_H

#include "plan/request.h"

/* The request's own size, or else the best with which it launches. Where none does, it gives the best of the rest, so
 * that the refusal names the real obstacle. Without a range, the choice doesn't depend on the number of groups. */
gantry_status gantry_group_size_choose(const gantry_plan_context *context, const gantry_request *request,
                                       uint32_t group_size[3]);

/* Whether a range's groups of this size are within the limits on groups, grids, clusters and residency. */
gantry_status gantry_group_size_launches(const gantry_plan_context *context, const gantry_request *request,
                                         const uint32_t size[3], bool *launches);

#endif
