#include "plan/layout.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/preference.h"
#include "plan/sweep.h"

/* Parameters of more than this need a later PTX than a kernel may be written in. */
enum { MAX_VARIANT_ARGUMENT_BYTES = 4096 };

const char *gantry_layout_obstacle(const gantry_plan_context *context, const gantry_request *request) {
    static const char *const causes[] = {
        [GANTRY_GRID_NO_PTX] = "it is a binary with no PTX to rewrite. Give its source or its PTX",
        [GANTRY_GRID_UNSEEN_CALLS] = "it calls through a pointer or into another file, where it can't be rewritten",
        [GANTRY_GRID_COMPILED_IN] = "its compiler may have built the device's limits into its PTX",
        [GANTRY_GRID_TOO_NEW] = "its PTX is too new for the driver to compile"};
    const gantry_kernel_facts *facts = context->facts;
    /* Folding keeps neighbours in dimension 0 together, and no others, so it would tear any other cluster apart. */
    if (facts->kind != GANTRY_KERNEL_NATIVE)
        return request->cluster_size[1] == 1 && request->cluster_size[2] == 1
                   ? NULL
                   : "its clusters extend in dimension 1 or 2";
    if (!context->limits->moves_native_grids) return "it is a native kernel, not a portable one";
    if (facts->grid != GANTRY_GRID_MOVES) return causes[facts->grid];
    if (request->clustered || request->cooperative)
        return "it is a native kernel, launched with clusters or as cooperative";
    if (facts->argument_bytes > MAX_VARIANT_ARGUMENT_BYTES - GANTRY_VARIANT_GRID_BYTES)
        return "its arguments leave no room for a hidden one";
    return NULL;
}

uint64_t gantry_layout_max_groups(const gantry_plan_context *context, const gantry_request *request, int dimension,
                                  uint32_t group_size) {
    if (gantry_layout_obstacle(context, request))
        return gantry_max_hardware_groups(context->limits, dimension, group_size);
    if (context->facts->kind != GANTRY_KERNEL_NATIVE) return UINT64_MAX;
    return GANTRY_VARIANT_MAX_INDEX - gantry_min(request->offset[dimension] / group_size, GANTRY_VARIANT_MAX_INDEX);
}

/* Whether a range kernel's ids, those of masked items included, can be computed in 32 bits. */
static bool ids_are_narrow(const gantry_request *request, const gantry_plan *shape) {
    for (int d = 0; d < 3; d++) {
        /* With one group more, where a thread's loop ends. */
        uint64_t groups = gantry_saturating_add(gantry_round_up(shape->groups[d], shape->items_per_thread[d]), 1);
        uint64_t end = gantry_saturating_multiply(groups, shape->group_size[d]);
        if (gantry_saturating_add(request->offset[d], end) > UINT32_MAX) return false;
    }
    return true;
}

static bool is_line(const gantry_request *request, const gantry_plan *shape) {
    for (int d = 1; d < 3; d++)
        if (shape->groups[d] != 1 || shape->group_size[d] != 1 || request->offset[d]) return false;
    return true;
}

static void coarsen(gantry_launch_plan *plan, int dimension) {
    gantry_plan *shape = &plan->shape;
    for (int d = 0; d < 3; d++) {
        shape->items_per_thread[d] = d == dimension ? plan->header.items_per_thread : 1;
        shape->hardware_groups[d] = gantry_divide_up(shape->groups[d], shape->items_per_thread[d]);
    }
}

static int first_overfull_dimension(const gantry_limits *limits, const gantry_plan *shape) {
    for (int d = 0; d < 3; d++)
        if (shape->hardware_groups[d] > gantry_max_hardware_groups(limits, d, shape->group_size[d])) return d;
    return -1;
}

static bool fits_one_launch(const gantry_limits *limits, const gantry_plan *shape) {
    return first_overfull_dimension(limits, shape) < 0 &&
           gantry_volume(shape->hardware_groups) <= gantry_max_launch_groups(limits);
}

static gantry_status check_foldable(const gantry_plan_context *context, const gantry_request *request,
                                    const gantry_plan *shape) {
    const char *obstacle = gantry_layout_obstacle(context, request);
    for (int d = 0; d < 3; d++) {
        uint64_t most = gantry_layout_max_groups(context, request, d, shape->group_size[d]);
        if (shape->groups[d] <= most) continue;
        return GANTRY_FAIL(
            TOO_MANY_GROUPS,
            "%" PRIu64 " groups in dimension %d: the device allows %" PRIu64 " for kernel '%s', since %s. %s",
            shape->groups[d], d, most, context->facts->name, obstacle ? obstacle : "its indices are ints",
            d ? "Larger groups or dimension 0 may fit" : "Larger groups may fit");
    }
    if (!obstacle) return GANTRY_OK;
    if (gantry_volume(shape->groups) > gantry_max_launch_groups(context->limits))
        return GANTRY_FAIL(
            TOO_MANY_GROUPS, "%" PRIu64 " groups in all: the device allows %" PRIu64 " for kernel '%s', since %s",
            gantry_volume(shape->groups), gantry_max_launch_groups(context->limits), context->facts->name, obstacle);
    return GANTRY_FAIL(RANGE_TOO_LARGE, "ids past %" PRIu32 " can't have clusters that extend in dimension 1 or 2",
                       UINT32_MAX);
}

static void fold(const gantry_plan_context *context, gantry_launch_plan *plan) {
    gantry_plan *shape = &plan->shape;
    uint64_t total = gantry_volume(shape->hardware_groups);
    uint64_t per_pass = gantry_max_hardware_groups(context->limits, 0, shape->group_size[0]);
    per_pass -= per_pass % shape->cluster_size[0];
    plan->entry = GANTRY_ENTRY_FOLDED;
    shape->folded = 1;
    shape->passes = gantry_divide_up(total, per_pass);
    shape->hardware_groups[0] = gantry_min(total, per_pass);
    shape->hardware_groups[1] = shape->hardware_groups[2] = 1;
}

static void fill_header(const gantry_request *request, gantry_launch_plan *plan) {
    const gantry_plan *shape = &plan->shape;
    gantry_launch_header *header = &plan->header;
    memcpy(header->size, shape->range, sizeof header->size);
    memcpy(header->offset, request->offset, sizeof header->offset);
    memcpy(header->group_count, shape->hardware_groups, sizeof header->group_count);
    header->scratch_bytes = (uint32_t)shape->scratch_bytes;
    header->barrier_method = gantry_prefer_barrier_method(gantry_volume(shape->groups));
}

/* Gives each of the launch's groups, or each run of them, a hardware group. */
static gantry_status cover(const gantry_plan_context *context, const gantry_request *request, gantry_launch_plan *plan,
                           bool *direct) {
    const gantry_kernel_facts *facts = context->facts;
    gantry_plan *shape = &plan->shape;
    bool ranged = facts->kind == GANTRY_KERNEL_RANGE && !context->limits->runs_loops;
    bool line = ranged && is_line(request, shape);
    coarsen(plan, line ? 0 : 1);

    bool narrow = ranged && ids_are_narrow(request, shape);
    bool moved = gantry_layout_offsets_in_groups(context) && gantry_request_has_offset(request);
    *direct = !moved && narrow == ranged && fits_one_launch(context->limits, shape);
    if (!*direct) GANTRY_TRY(check_foldable(context, request, shape));

    if (!*direct) coarsen(plan, 0);
    plan->entry = plan->header.items_per_thread == 1 ? GANTRY_ENTRY_DIRECT
                  : line                             ? GANTRY_ENTRY_LINE
                                                     : GANTRY_ENTRY_ROWS;
    shape->index_bits = (*direct && narrow) || facts->kind == GANTRY_KERNEL_NATIVE ? 32 : 64;
    return GANTRY_OK;
}

gantry_status gantry_layout_make(const gantry_plan_context *context, const gantry_request *request,
                                 gantry_launch_plan *plan) {
    const gantry_kernel_facts *facts = context->facts;
    gantry_plan *shape = &plan->shape;
    bool direct = true;
    if (facts->reduction_count) plan->block_items = gantry_sweep_block_items(shape);
    GANTRY_TRY(facts->reduction_count && !context->limits->runs_loops
                   ? gantry_sweep_lay_out(context, request, is_line(request, shape), plan)
                   : cover(context, request, plan, &direct));
    plan->overlaps = context->limits->overlaps_launches && facts->traits.awaits_predecessor && !request->cooperative &&
                     !facts->traits.reads_early;
    plan->needs_grid_state =
        (request->cooperative && facts->uses & GANTRY_USES_GRID_BARRIER) || facts->uses & GANTRY_USES_ORDERED_SUM;
    shape->passes = 1;
    fill_header(request, plan);
    plan->header.admits_successor = gantry_prefer_early_successor(context, gantry_volume(shape->hardware_groups));
    if (!direct) fold(context, plan);
    return GANTRY_OK;
}

uint64_t gantry_plan_grid_state_bytes(const gantry_limits *limits) {
    uint64_t groups_per_unit = limits->unit.groups ? limits->unit.groups : limits->unit.threads;
    return GANTRY_GRID_STATE_FIXED_BYTES + GANTRY_GRID_STATE_GROUP_BYTES * groups_per_unit * limits->compute_units;
}
