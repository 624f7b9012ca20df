/* How many groups can be resident together. Too high an answer hangs the device. */
#ifndef GANTRY_PLAN_RESIDENCY_H
#define GANTRY_PLAN_RESIDENCY_H

#include "plan/request.h"

enum { GANTRY_RESOURCE_COUNT = GANTRY_RESOURCE_CLUSTERS + 1 };

typedef struct gantry_residency {
    uint32_t groups;
    gantry_resource limited_by;
    uint32_t by_resource[GANTRY_RESOURCE_COUNT];
} gantry_residency;

/* The model alone: whole groups on each unit. */
gantry_residency gantry_residency_model(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]);

/* The lower of the model and the driver's answer. */
gantry_status gantry_residency_find(const gantry_plan_context *context, const gantry_request *request,
                                    const uint32_t group_size[3], gantry_residency *residency);

/* Refuses a cooperative launch of `groups`, naming the most that fit and what limits them. */
gantry_status gantry_residency_refuse(const gantry_plan_context *context, const gantry_request *request,
                                      const uint32_t group_size[3], const gantry_residency *residency, uint64_t groups);

/* Gives a kernel the worst resources of its entry points, since a group size is chosen before the entry point is. */
void gantry_residency_merge_entries(const gantry_kernel_facts entries[], gantry_kernel_facts *facts);

#endif
