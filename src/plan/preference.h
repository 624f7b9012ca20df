/* What suits a kind of kernel on a kind of device, limits aside. docs/performance.md has the measurements behind it. */
#ifndef GANTRY_PLAN_PREFERENCE_H
#define GANTRY_PLAN_PREFERENCE_H

#include "plan/request.h"

typedef struct gantry_preference {
    uint32_t group_items;
    uint32_t width; /* of a group of two or three dimensions */
} gantry_preference;

/* Both are powers of two. */
gantry_preference gantry_prefer_group(const gantry_plan_context *context, const gantry_request *request);

/* Whether a thread may run more than one item. */
bool gantry_shape_can_coarsen(const gantry_plan_context *context, const gantry_request *request);

uint32_t gantry_prefer_items_per_thread(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]);

/* Whether the next launch should start as soon as this one of `groups` has. */
bool gantry_prefer_early_successor(const gantry_plan_context *context, uint64_t groups);

uint8_t gantry_prefer_barrier_method(uint64_t groups);

#endif
