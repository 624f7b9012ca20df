#include "plan/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "plan/arguments.h"
#include "plan/group_limits.h"

gantry_size_text gantry_size_format(const uint64_t size[3]) {
    gantry_size_text result;
    int dimensions = size[2] != 1 ? 3 : size[1] != 1 ? 2 : 1, length = 0;
    for (int d = 0; d < dimensions; d++)
        length +=
            snprintf(result.text + length, sizeof result.text - (size_t)length, "%s%" PRIu64, d ? "x" : "", size[d]);
    return result;
}

gantry_size_text gantry_size_format_32(const uint32_t size[3]) {
    return gantry_size_format((const uint64_t[]){size[0], size[1], size[2]});
}

static bool has_sizes(gantry_extent_kind kind) {
    return kind == GANTRY_EXTENT_RANGE || kind == GANTRY_EXTENT_GROUPS;
}

static gantry_status fail_unused(const char *field, uint32_t dimension, uint64_t value, uint32_t dimensions) {
    return GANTRY_FAIL(INVALID_ARGUMENT,
                       "%s[%" PRIu32 "] is %" PRIu64 ", but the launch's extent has %" PRIu32 " dimension%s", field,
                       dimension, value, dimensions, dimensions == 1 ? "" : "s");
}

static gantry_status read_extent(const gantry_launch_desc *launch, gantry_request *request) {
    const gantry_extent *extent = &launch->extent;
    if (extent->kind > GANTRY_EXTENT_MAX_GROUPS)
        return GANTRY_FAIL(INVALID_ARGUMENT, "unknown kind of extent %" PRIu32, extent->kind);
    request->kind = (gantry_extent_kind)extent->kind;
    if (has_sizes(request->kind) && (extent->dimensions < 1 || extent->dimensions > 3))
        return GANTRY_FAIL(INVALID_ARGUMENT, "an extent has 1, 2 or 3 dimensions, not %" PRIu32, extent->dimensions);
    if (!has_sizes(request->kind) && (extent->dimensions || extent->size[0] || extent->size[1] || extent->size[2]))
        return GANTRY_FAIL(INVALID_ARGUMENT, "the extent has sizes but is neither a range nor a group count; set it "
                                             "with GANTRY_RANGE or GANTRY_GROUPS");
    if (request->kind == GANTRY_EXTENT_MAX_GROUPS && !request->cooperative)
        return GANTRY_FAIL(MISSING_COOPERATIVE, "only a cooperative launch can ask for as many groups as fit");

    request->dimensions = has_sizes(request->kind) ? extent->dimensions : 1;
    for (uint32_t d = 0; d < 3; d++) {
        bool used = d < extent->dimensions;
        request->size[d] = used ? extent->size[d] : 1;
        request->offset[d] = launch->offset[d];
        request->empty |= request->size[d] == 0;
        if (used || !has_sizes(request->kind)) continue;
        if (extent->size[d] > 1) return fail_unused("extent.size", d, extent->size[d], extent->dimensions);
        if (launch->offset[d]) return fail_unused("offset", d, launch->offset[d], extent->dimensions);
    }
    return GANTRY_OK;
}

/* A group size or a cluster size: all zeros, as `shape` starts, or all positive. */
static inline gantry_status read_shape(const char *field, const uint32_t given[3], const gantry_request *request,
                                       uint32_t shape[3]) {
    if (!(given[0] | given[1] | given[2])) return GANTRY_OK;
    for (uint32_t d = 0; d < 3; d++) {
        if (d > 0 && given[d] && !given[d - 1])
            return GANTRY_FAIL(INVALID_ARGUMENT, "%s[%" PRIu32 "] is set, but the size before it is 0", field, d);
        if (has_sizes(request->kind) && d >= request->dimensions && given[d] > 1)
            return fail_unused(field, d, given[d], request->dimensions);
        shape[d] = given[0] && !given[d] ? 1 : given[d];
    }
    return GANTRY_OK;
}

/* Takes the required shape if none was given, and says whether the two agree. */
static bool meet_requirement(const uint32_t required[3], uint32_t shape[3]) {
    if (!required[0]) return true;
    if (!shape[0]) memcpy(shape, required, 3 * sizeof *shape);
    return memcmp(shape, required, 3 * sizeof *shape) == 0;
}

static gantry_status read_group_size(const gantry_kernel_facts *facts, const gantry_launch_desc *launch,
                                     gantry_request *request) {
    GANTRY_TRY(read_shape("group_size", launch->group_size, request, request->group_size));
    if (meet_requirement(facts->required_group_size, request->group_size)) return GANTRY_OK;
    return GANTRY_FAIL(GROUP_SIZE_MISMATCH, "kernel '%s' requires groups of %s, not %s", facts->name,
                       gantry_size_format_32(facts->required_group_size).text,
                       gantry_size_format_32(request->group_size).text);
}

static gantry_status read_cluster_size(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                       gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    uint32_t *cluster = request->cluster_size;
    GANTRY_TRY(read_shape("cluster_size", launch->cluster_size, request, cluster));
    if (!meet_requirement(facts->required_cluster_size, cluster))
        return GANTRY_FAIL(CLUSTER_MISMATCH, "kernel '%s' was compiled for clusters of %s, not %s", facts->name,
                           gantry_size_format_32(facts->required_cluster_size).text,
                           gantry_size_format_32(cluster).text);
    if (facts->needs_cluster && !cluster[0])
        return GANTRY_FAIL(CLUSTER_MISMATCH, "kernel '%s' was compiled for clusters; give a cluster size", facts->name);

    request->clustered = gantry_volume_32(cluster) > 1 || facts->needs_cluster || facts->required_cluster_size[0];
    if (!cluster[0]) cluster[0] = cluster[1] = cluster[2] = 1;
    if (request->clustered && !context->limits->max_cluster_groups)
        return GANTRY_FAIL(UNSUPPORTED, "clusters of %s groups: this device has no clusters",
                           gantry_size_format_32(cluster).text);
    return GANTRY_OK;
}

static gantry_status read_local_arguments(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                          gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    if (!facts->takes_local_pointers) return GANTRY_OK;
    if (launch->args) GANTRY_TRY(gantry_arguments_check(facts, launch->args, launch->arg_count));
    gantry_local_arguments given =
        gantry_arguments_measure(context->limits, facts, launch->args, launch->args ? launch->arg_count : 0);
    if (given.scratch_bytes && (request->scratch_bytes || request->scratch_bytes_per_item))
        return GANTRY_FAIL(ARGUMENT_MISMATCH,
                           "argument %" PRIu32
                           " of kernel '%s' is its scratch, and the launch gives a size for both; give one",
                           facts->scratch_parameter - 1, facts->name);
    request->scratch_bytes += given.scratch_bytes;
    request->argument_local_bytes = given.other_bytes;
    return GANTRY_OK;
}

gantry_status gantry_request_read(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                  gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    uint32_t unknown_flags = launch->flags & ~(uint32_t)(GANTRY_LAUNCH_COOPERATIVE | GANTRY_LAUNCH_CHECKS_BOUNDS);
    if (unknown_flags) return GANTRY_FAIL(INVALID_ARGUMENT, "unknown launch flags 0x%" PRIx32, unknown_flags);

    bool checks_bounds = launch->flags & GANTRY_LAUNCH_CHECKS_BOUNDS;
    if (checks_bounds && facts->kind == GANTRY_KERNEL_GROUP)
        return GANTRY_FAIL(UNSUPPORTED,
                           "group kernel '%s' runs in whole groups, so its range can't be rounded up; "
                           "give a group count instead",
                           facts->name);
    *request = (gantry_request){.scratch_bytes = launch->scratch_bytes,
                                .scratch_bytes_per_item = launch->scratch_bytes_per_item,
                                .max_group_items = gantry_max_group_items(context->limits, facts),
                                .cooperative = launch->flags & GANTRY_LAUNCH_COOPERATIVE,
                                .padded = checks_bounds || facts->kind == GANTRY_KERNEL_RANGE};
    if (request->cooperative && !context->limits->cooperative)
        return GANTRY_FAIL(UNSUPPORTED, "this device has no cooperative launch");
    if (request->cooperative && facts->has_device_barrier && facts->uses_grid_barrier == GANTRY_FACT_YES &&
        !context->limits->runs_device_barriers)
        return GANTRY_FAIL(UNSUPPORTED,
                           "kernel '%s' has a barrier of device scope, at which this driver stops only a group",
                           facts->name);

    GANTRY_TRY(read_extent(launch, request));
    GANTRY_TRY(read_local_arguments(context, launch, request));
    GANTRY_TRY(read_group_size(facts, launch, request));
    GANTRY_TRY(read_cluster_size(context, launch, request));
    for (uint32_t d = request->dimensions; d < 3; d++)
        if (request->group_size[d] > 1 || request->cluster_size[d] > 1 || request->offset[d])
            request->dimensions = d + 1;
    return GANTRY_OK;
}
