#include "plan/preference.h"

#include "base/numbers.h"
#include "plan/group_limits.h"

enum {
    /* Large enough to reach full occupancy on every GPU, and small enough to spread a short range over its units. */
    GPU_GROUP_ITEMS = 256,
    /* A group holds its place until its last sub-group ends, so small groups keep more loads in flight. They are worth
     * it once coarsening has made them few enough for the device to start in time. */
    STREAMING_GROUP_ITEMS = 128,
    /* A short kernel that is over in one wave spends much of its time starting groups. */
    BRIEF_GROUP_ITEMS = 512,
    /* Each group of a range reduction ends with an atomic, and leaves a sum for the last to read. */
    REDUCING_GROUP_ITEMS = 512,
    /* A CPU switches between a group's items at each barrier, and their stacks should stay in its cache. */
    CPU_GROUP_ITEMS = 64,

    /* In a kernel this short, starting and ending an item costs about as much as running it. */
    MAX_LIGHT_INSTRUCTIONS = 400,
    /* What a thread of such a kernel should move of each array. */
    STREAMED_BYTES = 16,
    MAX_STREAMED_ITEMS = 8,
    /* Any other kernel takes two items in a thread only where the longer last wave can't matter. */
    MANY_WAVES = 32,

    /* A partial write to a cache line costs about two partial reads, and below this width too little of one is used. */
    STORE_WEIGHT = 2,
    MIN_WIDTH = 4,
    /* Floats in a cache line, which smaller sub-groups share. */
    MIN_LANES = 32,
    /* One item in this many may be left to a loop that isn't vectorised. */
    MASKED_SHARE = 16,
    /* PoCL 3 vectorises no shorter row well. */
    MIN_VECTOR_WIDTH = 64,

    /* Atomic adds to one address run in turn, and from about this many groups they take longer than the tree's second
     * trip through the cache. */
    MIN_TREE_BARRIER_GROUPS = 900
};

/* Residency and clusters are counted in the launch's own groups, so those must be the hardware's too. A kernel
 * with reductions has a rule of its own, in sweep.h. */
bool gantry_shape_can_coarsen(const gantry_plan_context *context, const gantry_request *request) {
    return context->facts->kind == GANTRY_KERNEL_RANGE && !context->limits->runs_loops && !request->cooperative &&
           !request->clustered && !context->facts->reduction_count;
}

static bool is_light(const gantry_kernel_traits *traits) {
    return traits->known && !traits->loops && !traits->calls && traits->instructions <= MAX_LIGHT_INSTRUCTIONS;
}

/* Whether the size of its groups is nothing to the kernel itself. */
static bool has_independent_items(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    if (request->kind != GANTRY_EXTENT_RANGE || request->cooperative || context->limits->runs_loops) return false;
    return facts->kind == GANTRY_KERNEL_RANGE ||
           (facts->traits.known && facts->uses_scratch == GANTRY_FACT_NO && !facts->static_local_bytes);
}

/* How many times the range fills the queue's units, to the nearest. */
static uint64_t count_waves(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_limits *limits = context->limits;
    uint64_t unit_items = (uint64_t)limits->unit.threads * gantry_sub_group_size_of(limits, context->facts);
    uint64_t wave = gantry_max(unit_items, limits->max_group_items) * context->compute_units;
    return gantry_saturating_add(gantry_volume(request->size), wave / 2) / wave;
}

static uint32_t items_for_range(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_kernel_traits *traits = &context->facts->traits;
    if (request->kind != GANTRY_EXTENT_RANGE || !gantry_shape_can_coarsen(context, request)) return 1;
    if (context->limits->vectorizes_groups) return 1;
    uint64_t waves = count_waves(context, request);
    if (!is_light(traits)) return waves >= MANY_WAVES ? 2 : 1;
    uint32_t items = MAX_STREAMED_ITEMS;
    while (items > 1 && (items > waves || (uint64_t)items * traits->widest_access > STREAMED_BYTES)) items /= 2;
    return items;
}

/* A line is coarsened along dimension 0, and any other range along dimension 1. */
static int coarsened_dimension(const gantry_request *request) {
    return request->size[1] > 1 || request->size[2] > 1;
}

uint32_t gantry_prefer_items_per_thread(const gantry_plan_context *context, const gantry_request *request,
                                        const uint32_t group_size[3]) {
    int d = coarsened_dimension(request);
    uint32_t items = items_for_range(context, request);
    while (items > 1 && items > request->size[d] / group_size[d]) items /= 2;
    return items;
}

/* A sub-group covers a tile of the range, and touches a cache line for each column of an access that is strided along
 * dimension 0, and for each row of one that is strided along dimension 1. This is the width that touches fewest. */
static uint32_t width_for_accesses(const gantry_kernel_traits *traits, uint32_t lanes) {
    uint64_t weights[2];
    for (int d = 0; d < 2; d++)
        weights[d] = traits->strided_loads[d] + (uint64_t)STORE_WEIGHT * traits->strided_stores[d];
    uint32_t width = lanes;
    while (width > MIN_WIDTH && weights[0] * (width / 2) > weights[1] * (lanes / width)) width /= 2;
    return width;
}

/* Such a driver vectorises each row of a group, unless the group has masked items. */
static uint32_t width_for_vectors(const gantry_request *request, uint32_t most) {
    uint32_t width = most;
    while (width > MIN_VECTOR_WIDTH && request->size[0] % width > request->size[0] / MASKED_SHARE) width /= 2;
    return width;
}

gantry_preference gantry_prefer_group(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    uint32_t lanes = (uint32_t)gantry_max(gantry_sub_group_size_of(context->limits, facts), MIN_LANES);
    /* A native kernel's arrays were sized for a GPU's groups, and its loops may count on as many. */
    bool has_arrays = facts->kind == GANTRY_KERNEL_NATIVE && facts->static_local_bytes;
    bool switches = context->limits->runs_loops && facts->kind != GANTRY_KERNEL_RANGE && !has_arrays;
    gantry_preference best = {switches ? CPU_GROUP_ITEMS : GPU_GROUP_ITEMS, lanes};
    if (!has_independent_items(context, request)) return best;
    best.width = context->limits->vectorizes_groups ? width_for_vectors(request, best.group_items)
                                                    : width_for_accesses(&facts->traits, lanes);

    if (facts->reduction_count) best.group_items = REDUCING_GROUP_ITEMS;
    if (facts->reduction_count || !is_light(&facts->traits)) {
        while (best.group_items > lanes && gantry_volume(request->size) / best.group_items < context->compute_units)
            best.group_items /= 2;
        return best;
    }
    uint32_t items = items_for_range(context, request);
    const gantry_kernel_traits *traits = &facts->traits;
    bool scatters = traits->strided_loads[0] || traits->strided_stores[0];
    if (count_waves(context, request) <= 1 && !scatters) best.group_items = BRIEF_GROUP_ITEMS;
    if (best.width < lanes || items == 1 || request->size[coarsened_dimension(request)] < items) return best;
    if (count_waves(context, request) > 2 * (uint64_t)items) best.group_items = STREAMING_GROUP_ITEMS;
    /* A thread's items are then in consecutive rows, which it finds in the cache if it reads their neighbours. */
    while (best.width < best.group_items && 2 * (uint64_t)best.width <= request->size[0] / 4) best.width *= 2;
    return best;
}

/* Telling the device takes as long as starting a group, and a successor that is placed beside a running launch lands
 * unevenly. Neither matters where both are brief. */
bool gantry_prefer_early_successor(const gantry_plan_context *context, uint64_t groups) {
    return is_light(&context->facts->traits) && groups <= 2 * (uint64_t)context->compute_units;
}

uint8_t gantry_prefer_barrier_method(uint64_t groups) {
    return groups >= MIN_TREE_BARRIER_GROUPS ? GANTRY_BARRIER_TREE : GANTRY_BARRIER_COUNTER;
}
