#include "plan/residency.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "plan/group_limits.h"

const char *gantry_resource_name(uint32_t resource) {
    static const char *const names[GANTRY_RESOURCE_COUNT] = {"threads",      "groups",   "registers",
                                                             "local_memory", "barriers", "clusters"};
    return resource < GANTRY_RESOURCE_COUNT ? names[resource] : NULL;
}

/* How many groups a unit's `supply` of something is enough for. */
static uint32_t groups_by(uint32_t supply, uint64_t demand) {
    return supply && supply != GANTRY_UNLIMITED && demand ? (uint32_t)(supply / demand) : GANTRY_UNLIMITED;
}

static uint64_t allocated_local_bytes(const gantry_unit_limits *unit, uint64_t bytes) {
    bytes = gantry_saturating_add(bytes, unit->local_reserve);
    if (unit->local_step) return gantry_round_up(bytes, unit->local_step);
    for (size_t i = 0; bytes && i < GANTRY_COUNT_OF(unit->local_sizes); i++)
        if (bytes <= unit->local_sizes[i]) return unit->local_sizes[i];
    return bytes;
}

/* A group can't span units, so each of these rounds down for one unit. Intel's driver divides the whole device's
 * memory instead, and counts too many. */
static void count_groups_per_unit(const gantry_plan_context *context, const gantry_request *request, uint64_t items,
                                  uint32_t per_unit[GANTRY_RESOURCE_COUNT]) {
    const gantry_limits *limits = context->limits;
    const gantry_kernel_facts *facts = context->facts;
    const gantry_unit_limits *unit = &limits->unit;
    uint64_t threads = gantry_divide_up(items, gantry_sub_group_size_of(limits, facts));
    uint64_t local_bytes = gantry_saturating_add(gantry_request_other_local_bytes(context, request),
                                                 gantry_request_scratch(request, items));

    per_unit[GANTRY_RESOURCE_THREADS] = groups_by(unit->threads, threads);
    per_unit[GANTRY_RESOURCE_GROUPS] = groups_by(unit->groups, 1);
    per_unit[GANTRY_RESOURCE_REGISTERS] = groups_by(gantry_threads_by_registers(limits, facts), threads);
    per_unit[GANTRY_RESOURCE_LOCAL_MEMORY] = groups_by(unit->local_bytes, allocated_local_bytes(unit, local_bytes));
    per_unit[GANTRY_RESOURCE_BARRIERS] = groups_by(unit->barriers, facts->barriers);
    per_unit[GANTRY_RESOURCE_CLUSTERS] = groups_by(limits->clustered_groups_per_unit, request->clustered);

    /* Each part has its share, and rounds down for itself. */
    uint32_t parts = gantry_unit_parts(limits, facts);
    for (int resource = 0; parts > 1 && resource < GANTRY_RESOURCE_COUNT; resource++)
        if (per_unit[resource] != GANTRY_UNLIMITED) per_unit[resource] -= per_unit[resource] % parts;
}

/* A cluster's groups run on different units of one domain, so a small domain and each domain's remainder go unused. */
static uint32_t groups_in_whole_clusters(const gantry_plan_context *context, uint64_t cluster, uint32_t per_unit) {
    const gantry_limits *limits = context->limits;
    if (!limits->cluster_domains[0] || context->compute_units != limits->compute_units)
        return gantry_saturate_32((uint64_t)per_unit * context->compute_units / cluster * cluster);
    uint64_t groups = 0;
    for (size_t i = 0; i < GANTRY_COUNT_OF(limits->cluster_domains); i++)
        if (limits->cluster_domains[i] >= cluster)
            groups += (uint64_t)per_unit * limits->cluster_domains[i] / cluster * cluster;
    return gantry_saturate_32(groups);
}

static gantry_resource scarcest(const uint32_t groups[GANTRY_RESOURCE_COUNT]) {
    gantry_resource result = GANTRY_RESOURCE_THREADS;
    for (int resource = 0; resource < GANTRY_RESOURCE_COUNT; resource++)
        if (groups[resource] < groups[result]) result = (gantry_resource)resource;
    return result;
}

static uint32_t reliable_units(const gantry_plan_context *context) {
    uint32_t reliable = context->limits->cooperative_units;
    return reliable && reliable < context->compute_units ? reliable : context->compute_units;
}

gantry_residency gantry_residency_model(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]) {
    uint32_t per_unit[GANTRY_RESOURCE_COUNT];
    count_groups_per_unit(context, request, gantry_volume_32(group_size), per_unit);

    gantry_residency residency;
    for (int resource = 0; resource < GANTRY_RESOURCE_COUNT; resource++)
        residency.by_resource[resource] = gantry_saturate_32((uint64_t)per_unit[resource] * reliable_units(context));
    if (request->clustered)
        residency.by_resource[GANTRY_RESOURCE_CLUSTERS] =
            groups_in_whole_clusters(context, gantry_volume_32(request->cluster_size), per_unit[scarcest(per_unit)]);

    if (gantry_group_breaks_limit(context, request, group_size, &residency.limited_by))
        residency.by_resource[residency.limited_by] = 0;
    else
        residency.limited_by = scarcest(residency.by_resource);
    residency.groups = residency.by_resource[residency.limited_by];
    return residency;
}

static uint32_t lower_known(uint32_t a, uint32_t b) {
    return a && b ? (uint32_t)gantry_min(a, b) : a + b;
}

void gantry_residency_merge_entries(const gantry_kernel_facts entries[], gantry_kernel_facts *facts) {
    facts->registers = facts->scalar_registers = facts->driver_group_items = facts->sub_group_size = 0;
    facts->static_local_bytes = 0;
    facts->keeps_to_part = entries[GANTRY_ENTRY_DIRECT].keeps_to_part;
    if (facts->kind != GANTRY_KERNEL_NATIVE)
        facts->barriers = (facts->uses & (GANTRY_USES_GROUP_BARRIER | GANTRY_USES_RANGE_REDUCTION)) != 0;
    for (gantry_entry entry = 0; entry < gantry_entry_count(facts->kind); entry++) {
        const gantry_kernel_facts *found = &entries[entry];
        facts->static_local_bytes = gantry_max(facts->static_local_bytes, found->static_local_bytes);
        facts->driver_group_items = lower_known(facts->driver_group_items, found->driver_group_items);
        facts->sub_group_size = lower_known(facts->sub_group_size, found->sub_group_size);
        if (!gantry_entry_can_be_cooperative(facts->kind, entry)) continue;
        facts->registers = (uint32_t)gantry_max(facts->registers, found->registers);
        facts->scalar_registers = (uint32_t)gantry_max(facts->scalar_registers, found->scalar_registers);
    }
}

static gantry_status probe_entries(const gantry_plan_context *context, const gantry_request *request,
                                   const uint32_t group_size[3], gantry_probe_answer *worst) {
    uint64_t scratch = gantry_request_scratch(request, gantry_volume_32(group_size));
    gantry_probe probe = {.scratch_bytes = gantry_saturate_32(scratch + request->argument_local_bytes)};
    memcpy(probe.group_size, group_size, sizeof probe.group_size);
    if (request->clustered) memcpy(probe.cluster_size, request->cluster_size, sizeof probe.cluster_size);
    *worst = (gantry_probe_answer){GANTRY_UNLIMITED, true};
    for (; probe.entry < GANTRY_ENTRY_COUNT; probe.entry++) {
        if (!gantry_entry_can_be_cooperative(context->facts->kind, probe.entry)) continue;
        gantry_probe_answer answer = {0};
        GANTRY_TRY(context->probe(context->prober, &probe, &answer));
        worst->groups = (uint32_t)gantry_min(worst->groups, answer.groups);
        worst->takes_one_group &= answer.groups || answer.takes_one_group;
    }
    return GANTRY_OK;
}

gantry_status gantry_residency_find(const gantry_plan_context *context, const gantry_request *request,
                                    const uint32_t group_size[3], gantry_residency *residency) {
    *residency = gantry_residency_model(context, request, group_size);
    gantry_resource broken;
    if (!context->probe || gantry_group_breaks_limit(context, request, group_size, &broken)) return GANTRY_OK;

    gantry_probe_answer answer;
    GANTRY_TRY(probe_entries(context, request, group_size, &answer));
    /* The driver may know a limit that the model doesn't, such as a kernel's registers. */
    if (context->limits->driver_pools_units && answer.groups > context->compute_units)
        answer.groups -= answer.groups % context->compute_units;

    if (answer.groups == 0 && answer.takes_one_group && !request->clustered) {
        residency->groups = 1;
    } else if (answer.groups < residency->groups) {
        residency->groups = answer.groups - (uint32_t)(answer.groups % gantry_volume_32(request->cluster_size));
        if (request->clustered) residency->limited_by = GANTRY_RESOURCE_CLUSTERS;
    }
    residency->by_resource[residency->limited_by] = residency->groups;
    return GANTRY_OK;
}

gantry_status gantry_residency_refuse(const gantry_plan_context *context, const gantry_request *request,
                                      const uint32_t group_size[3], const gantry_residency *residency,
                                      uint64_t groups) {
    const gantry_kernel_facts *facts = context->facts;
    uint64_t items = gantry_volume_32(group_size), scratch = gantry_request_scratch(request, items);
    char cause[128];
    switch (residency->limited_by) {
    case GANTRY_RESOURCE_THREADS:
        snprintf(cause, sizeof cause, "threads, at %" PRIu64 " items per group", items);
        break;
    case GANTRY_RESOURCE_GROUPS:
        snprintf(cause, sizeof cause, "%" PRIu32 " groups per compute unit", context->limits->unit.groups);
        break;
    case GANTRY_RESOURCE_REGISTERS:
        if (gantry_threads_by_scalar_registers(context->limits, facts) ==
            gantry_threads_by_registers(context->limits, facts))
            snprintf(cause, sizeof cause, "%" PRIu32 " scalar registers per sub-group", facts->scalar_registers);
        else
            snprintf(cause, sizeof cause, "%" PRIu32 " registers per item", facts->registers);
        break;
    case GANTRY_RESOURCE_LOCAL_MEMORY:
        if (gantry_request_other_local_bytes(context, request))
            snprintf(cause, sizeof cause, "%" PRIu64 " bytes of scratch and %" PRIu64 " of %s local memory per group",
                     scratch, gantry_request_other_local_bytes(context, request),
                     request->argument_local_bytes ? "other" : "static");
        else
            snprintf(cause, sizeof cause, "%" PRIu64 " bytes of scratch per group", scratch);
        break;
    case GANTRY_RESOURCE_BARRIERS:
        snprintf(cause, sizeof cause, "%" PRIu32 " barriers per group", facts->barriers);
        break;
    default: snprintf(cause, sizeof cause, "clusters of %s groups", gantry_size_format_32(request->cluster_size).text);
    }
    return GANTRY_FAIL(TOO_MANY_COOPERATIVE_GROUPS,
                       "cooperative launch of %" PRIu64 " groups: only %" PRIu32 " fit, limited by %s", groups,
                       residency->groups, cause);
}
