#include "plan/group_limits.h"

#include <inttypes.h>

#include "base/numbers.h"

/* A thread can't span register files, so these round down for each file. */
uint32_t gantry_threads_by_scalar_registers(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    const gantry_unit_limits *unit = &limits->unit;
    if (!facts->scalar_registers || !unit->scalar_registers_per_file) return GANTRY_UNLIMITED;
    uint64_t taken =
        gantry_round_up(facts->scalar_registers, unit->scalar_register_step) + unit->scalar_register_reserve;
    return unit->register_files * (uint32_t)(unit->scalar_registers_per_file / taken);
}

/* A sub-group of twice the device's size takes twice the room. */
static uint32_t threads_by_vector_registers(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    const gantry_unit_limits *unit = &limits->unit;
    if (!facts->registers || !unit->register_files) return GANTRY_UNLIMITED;
    if (facts->registers > unit->max_registers) return 0;
    uint64_t width = gantry_divide_up(gantry_sub_group_size_of(limits, facts), limits->sub_group_size);
    return unit->register_files *
           (uint32_t)(unit->registers_per_file / gantry_round_up(facts->registers * width, unit->register_step));
}

uint32_t gantry_threads_by_registers(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    return (uint32_t)gantry_min(threads_by_vector_registers(limits, facts),
                                gantry_threads_by_scalar_registers(limits, facts));
}

uint32_t gantry_max_registers(const gantry_limits *limits, uint32_t group_items) {
    const gantry_unit_limits *unit = &limits->unit;
    uint32_t threads = (group_items - 1) / limits->sub_group_size / unit->register_files + 1;
    uint32_t registers = unit->registers_per_file / threads / unit->register_step * unit->register_step;
    return registers < unit->max_registers ? registers : unit->max_registers;
}

uint32_t gantry_unit_parts(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    return facts->keeps_to_part && limits->unit.parts ? limits->unit.parts : 1;
}

static uint64_t items_by_registers(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    uint64_t threads = gantry_threads_by_registers(limits, facts) / gantry_unit_parts(limits, facts);
    return threads * gantry_sub_group_size_of(limits, facts);
}

/* Small sub-groups run out of a unit's threads before they reach the device's largest group. */
static uint64_t items_by_threads(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    uint64_t unit_items = (uint64_t)limits->unit.threads * gantry_sub_group_size_of(limits, facts);
    return unit_items ? gantry_min(unit_items, limits->max_group_items) : limits->max_group_items;
}

static uint64_t items_by_private_bytes(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    return limits->max_private_bytes && facts->private_bytes ? limits->max_private_bytes / facts->private_bytes
                                                             : UINT64_MAX;
}

uint32_t gantry_max_group_items(const gantry_limits *limits, const gantry_kernel_facts *facts) {
    uint64_t items = gantry_min(items_by_threads(limits, facts), items_by_registers(limits, facts));
    items = gantry_min(items, items_by_private_bytes(limits, facts));
    if (facts->bound_group_items) items = gantry_min(items, facts->bound_group_items);
    if (facts->driver_group_items) items = gantry_min(items, facts->driver_group_items);
    return (uint32_t)items;
}

static uint32_t max_cluster_groups(const gantry_plan_context *context) {
    uint32_t device = context->limits->max_cluster_groups, kernel = context->facts->max_cluster_groups;
    return kernel && kernel < device ? kernel : device;
}

static int first_oversized_dimension(const gantry_limits *limits, const uint32_t group_size[3]) {
    for (int d = 0; d < 3; d++)
        if (group_size[d] > limits->max_group_size[d]) return d;
    return -1;
}

bool gantry_group_breaks_limit(const gantry_plan_context *context, const gantry_request *request,
                               const uint32_t group_size[3], gantry_resource *resource) {
    const gantry_limits *limits = context->limits;
    const gantry_kernel_facts *facts = context->facts;
    uint64_t items = gantry_volume_32(group_size);
    uint32_t max_items = request->max_group_items;
    if (items > max_items) {
        bool by_registers = items_by_registers(limits, facts) == max_items &&
                            max_items < items_by_threads(limits, facts) && max_items != facts->bound_group_items;
        *resource = by_registers || items_by_registers(limits, facts) == 0 ? GANTRY_RESOURCE_REGISTERS
                                                                           : GANTRY_RESOURCE_THREADS;
    } else if (first_oversized_dimension(limits, group_size) >= 0) {
        *resource = GANTRY_RESOURCE_THREADS;
    } else if (gantry_saturating_add(gantry_request_scratch(request, items),
                                     gantry_request_other_local_bytes(context, request)) > limits->max_local_bytes) {
        *resource = GANTRY_RESOURCE_LOCAL_MEMORY;
    } else if (request->clustered && gantry_volume_32(request->cluster_size) > max_cluster_groups(context)) {
        *resource = GANTRY_RESOURCE_CLUSTERS;
    } else {
        return false;
    }
    return true;
}

static gantry_status refuse_threads(const gantry_plan_context *context, const uint32_t group_size[3]) {
    const gantry_kernel_facts *facts = context->facts;
    gantry_size_text size = gantry_size_format_32(group_size);
    uint32_t max_items = gantry_max_group_items(context->limits, facts);
    if (gantry_volume_32(group_size) <= max_items) {
        int d = first_oversized_dimension(context->limits, group_size);
        return GANTRY_FAIL(GROUP_TOO_LARGE, "groups of %s: the device allows at most %" PRIu32 " in dimension %d",
                           size.text, context->limits->max_group_size[d], d);
    }
    if (max_items == items_by_private_bytes(context->limits, facts))
        return GANTRY_FAIL(GROUP_TOO_LARGE,
                           "groups of %s: each item of kernel '%s' has %" PRIu64 " bytes of private variables, and a "
                           "group may have %" PRIu64 ", so at most %" PRIu32 " items fit",
                           size.text, facts->name, facts->private_bytes, context->limits->max_private_bytes, max_items);
    if (max_items == facts->bound_group_items)
        return GANTRY_FAIL(GROUP_TOO_LARGE, "groups of %s: kernel '%s' was compiled for at most %" PRIu32 " items",
                           size.text, facts->name, max_items);
    return GANTRY_FAIL(GROUP_TOO_LARGE,
                       "groups of %s: the device allows kernel '%s' at most %" PRIu32 " items in a group", size.text,
                       facts->name, max_items);
}

static gantry_status refuse_registers(const gantry_plan_context *context, const uint32_t group_size[3]) {
    const gantry_kernel_facts *facts = context->facts;
    uint32_t max_items = gantry_max_group_items(context->limits, facts);
    if (max_items == 0)
        return GANTRY_FAIL(GROUP_TOO_LARGE, "kernel '%s' uses %" PRIu32 " registers: the device allows %" PRIu32,
                           facts->name, facts->registers, context->limits->unit.max_registers);
    return GANTRY_FAIL(GROUP_TOO_LARGE,
                       "groups of %s: kernel '%s' uses %" PRIu32 " registers, so at most %" PRIu32
                       " items fit in a group",
                       gantry_size_format_32(group_size).text, facts->name, facts->registers, max_items);
}

static gantry_status refuse_scratch(const gantry_plan_context *context, const gantry_request *request,
                                    uint64_t scratch) {
    const gantry_limits *limits = context->limits;
    const gantry_kernel_facts *facts = context->facts;
    uint64_t other = gantry_request_other_local_bytes(context, request);
    if (!other)
        return GANTRY_FAIL(SCRATCH_TOO_LARGE, "%" PRIu64 " bytes of scratch per group: at most %" PRIu64 " fit",
                           scratch, limits->max_local_bytes);
    return GANTRY_FAIL(SCRATCH_TOO_LARGE,
                       "%" PRIu64 " bytes of scratch per group: at most %" PRIu64 " fit, since kernel '%s' "
                       "%s %" PRIu64 " of the device's %" PRIu64,
                       scratch, gantry_max_scratch(context, request), facts->name,
                       request->argument_local_bytes ? "and its local arguments take" : "itself takes", other,
                       limits->max_local_bytes);
}

gantry_status gantry_group_check_limits(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]) {
    gantry_resource resource;
    if (!gantry_group_breaks_limit(context, request, group_size, &resource)) return GANTRY_OK;
    switch (resource) {
    case GANTRY_RESOURCE_REGISTERS: return refuse_registers(context, group_size);
    case GANTRY_RESOURCE_LOCAL_MEMORY:
        return refuse_scratch(context, request, gantry_request_scratch(request, gantry_volume_32(group_size)));
    case GANTRY_RESOURCE_CLUSTERS:
        return GANTRY_FAIL(CLUSTER_TOO_LARGE, "clusters of %s groups: at most %" PRIu32 " fit in a cluster",
                           gantry_size_format_32(request->cluster_size).text, max_cluster_groups(context));
    default: return refuse_threads(context, group_size);
    }
}
