/* The limits on one group and one cluster, whatever else is running. */
#ifndef GANTRY_PLAN_GROUP_LIMITS_H
#define GANTRY_PLAN_GROUP_LIMITS_H

#include "plan/request.h"

static inline uint32_t gantry_sub_group_size_of(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    return facts->sub_group_size ? facts->sub_group_size : limits->sub_group_size;
}

/* Hardware threads of this kernel that one unit's registers hold, or GANTRY_UNLIMITED. */
uint32_t gantry_threads_by_registers(const gantry_limits *limits, const gantry_kernel_facts *facts);
uint32_t gantry_threads_by_scalar_registers(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* The most registers for each item with which a group of so many items still launches. */
uint32_t gantry_max_registers(const gantry_limits *limits, uint32_t group_items);

/* How many parts a unit has, for this kernel's groups. */
uint32_t gantry_unit_parts(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* The largest group that the device, the kernel's bounds, its registers and the driver all allow. */
uint32_t gantry_max_group_items(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* The most scratch that one group of this kernel can have. */
static inline uint64_t gantry_max_scratch(const gantry_plan_context *context, const gantry_request *request) {
    uint64_t most = context->limits->max_local_bytes;
    return most - gantry_min(gantry_request_other_local_bytes(context, request), most);
}

/* Says whether a group breaks a limit, and of which resource. */
bool gantry_group_breaks_limit(const gantry_plan_context *context, const gantry_request *request,
                               const uint32_t group_size[3], gantry_resource *resource);

/* Refuses such a group, naming the limit and a value that fits. */
gantry_status gantry_group_check_limits(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]);

/* The most groups that one hardware launch has in a dimension. */
static inline uint64_t gantry_max_hardware_groups(const gantry_limits *limits, int dimension, uint32_t group_size) {
    if (!limits->max_items_per_dimension) return limits->max_groups[dimension];
    return gantry_min(limits->max_groups[dimension], limits->max_items_per_dimension / group_size);
}

/* The same over all dimensions together. */
static inline uint64_t gantry_max_launch_groups(const gantry_limits *limits) {
    return limits->max_launch_groups ? limits->max_launch_groups : UINT64_MAX;
}

#endif
