/* Which group sizes the planner may choose for a kernel whose items work together. Such code mostly halves its group
 * down to one item, and has an array with an element for each, so a size that merely launches can give wrong results.
 * A size that the caller gives is the caller's own affair. */
#ifndef GANTRY_PLAN_SAFE_SIZES_H
#define GANTRY_PLAN_SAFE_SIZES_H

#include "plan/request.h"

typedef struct gantry_safe_sizes {
    bool powers_of_two; /* in each dimension */
    uint32_t max_items, max_size[3], min_size[3];
} gantry_safe_sizes;

gantry_safe_sizes gantry_safe_sizes_of(const gantry_plan_context *context, const gantry_request *request);
bool gantry_size_is_safe(const gantry_safe_sizes *safe, const uint32_t group_size[3]);

/* Whether local memory doesn't grow with the group, and so may have been sized for the automatic one. */
bool gantry_has_fixed_local_memory(const gantry_kernel_facts *facts, const gantry_request *request);

#endif
