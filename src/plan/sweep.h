/* The shape of a range kernel that has reductions. Each thread ends with work that doesn't depend on how many items it
 * ran, so the device gets no more groups than it holds at once, and they sweep the range. */
#ifndef GANTRY_PLAN_SWEEP_H
#define GANTRY_PLAN_SWEEP_H

#include "plan/request.h"

/* Sets the plan's hardware groups, items per thread, entry point and index bits. */
gantry_status gantry_sweep_lay_out(const gantry_plan_context *context, const gantry_request *request, bool is_line,
                                   gantry_launch_plan *plan);

/* A CPU takes the items in blocks of this many, which nothing but their count decides. */
uint64_t gantry_sweep_block_items(const gantry_plan *shape);

#endif
