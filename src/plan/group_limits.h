/* The limits on one group and one cluster, whatever else is running. */
#ifndef GANTRY_PLAN_GROUP_LIMITS_H
#define GANTRY_PLAN_GROUP_LIMITS_H

#include "plan/request.h"

uint32_t gantry_sub_group_size_of(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* Hardware threads of this kernel that one unit's registers hold, or GANTRY_UNLIMITED. */
uint32_t gantry_threads_by_registers(const gantry_limits *limits, const gantry_kernel_facts *facts);
uint32_t gantry_threads_by_scalar_registers(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* How many parts a unit has, for this kernel's groups. */
uint32_t gantry_unit_parts(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* The largest group that the device, the kernel's bounds, its registers and the driver all allow. */
uint32_t gantry_max_group_items(const gantry_limits *limits, const gantry_kernel_facts *facts);

/* The most scratch that one group of this kernel can have. */
uint64_t gantry_max_scratch(const gantry_plan_context *context, const gantry_request *request);

/* Says whether a group breaks a limit, and of which resource. */
bool gantry_group_breaks_limit(const gantry_plan_context *context, const gantry_request *request,
                               const uint32_t group_size[3], gantry_resource *resource);

/* Refuses such a group, naming the limit and a value that fits. */
gantry_status gantry_group_check_limits(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]);

/* The most groups that one hardware launch has in a dimension. */
uint64_t gantry_max_hardware_groups(const gantry_limits *limits, int dimension, uint32_t group_size);

/* The same over all dimensions together. */
uint64_t gantry_max_launch_groups(const gantry_limits *limits);

#endif
