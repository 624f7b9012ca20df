#include "plan/group_size.h"

#include <string.h>

#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/layout.h"
#include "plan/preference.h"
#include "plan/residency.h"

/* More than any 64-bit range has divisors up to the largest group of a GPU. */
enum { MAX_CANDIDATES = 1024 };

typedef struct search {
    const gantry_plan_context *context;
    const gantry_request *request;
    uint64_t range[3]; /* UINT64_MAX where any size suits */
    uint32_t max_items, ideal_items, ideal_width, sub_group_size;
} search;

static search begin_search(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_limits *limits = context->limits;
    const gantry_kernel_facts *facts = context->facts;
    search s = {context, request, .sub_group_size = gantry_sub_group_size_of(limits, facts)};
    for (uint32_t d = 0; d < 3; d++) {
        bool open = d < request->dimensions && (request->kind != GANTRY_EXTENT_RANGE || request->size[d] == 0);
        s.range[d] = open ? UINT64_MAX : request->size[d];
    }

    uint64_t items = gantry_max_group_items(limits, facts), scratch = gantry_max_scratch(context, request);
    if (request->scratch_bytes_per_item)
        items = gantry_min(items,
                           (scratch - gantry_min(scratch, request->scratch_bytes)) / request->scratch_bytes_per_item);
    s.max_items = (uint32_t)gantry_max(items, 1);

    gantry_preference preference = gantry_prefer_group(context, request);
    s.ideal_items = preference.group_items;
    s.ideal_width = preference.width;
    while (s.ideal_items > s.max_items) s.ideal_items /= 2;
    return s;
}

static uint32_t largest_size(const search *s, int dimension, uint32_t items) {
    return (uint32_t)gantry_min(gantry_min(items, s->range[dimension]), s->context->limits->max_group_size[dimension]);
}

/* Of the ideal width, and then as tall as the items allow, so that neighbouring rows share the cache. What a flat range
 * leaves over goes back to the width. */
static void ideal_shape(const search *s, uint32_t size[3]) {
    uint32_t width = s->range[0] < 2 * (uint64_t)s->ideal_width ? (uint32_t)s->range[0] : s->ideal_width;
    size[0] = largest_size(s, 0, (uint32_t)gantry_min(width, s->ideal_items));
    size[1] = largest_size(s, 1, s->ideal_items / size[0]);
    size[2] = largest_size(s, 2, s->ideal_items / size[0] / size[1]);
    uint32_t widest = largest_size(s, 0, s->ideal_items / size[1] / size[2]);
    size[0] = widest == s->range[0] ? widest : widest / size[0] * size[0];
}

gantry_status gantry_group_size_launches(const gantry_plan_context *context, const gantry_request *request,
                                         const uint32_t size[3], bool *launches) {
    uint64_t groups[3];
    gantry_resource broken;
    *launches = false;
    if (gantry_group_breaks_limit(context, request, size, &broken)) return GANTRY_OK;
    for (int d = 0; d < 3; d++) {
        groups[d] = gantry_request_groups(request, d, size[d]);
        if ((!request->padded && request->size[d] % size[d]) || groups[d] % request->cluster_size[d]) return GANTRY_OK;
        if (groups[d] > gantry_layout_max_groups(context, request, d, size[d])) return GANTRY_OK;
        if (gantry_layout_offsets_in_groups(context) && request->offset[d] % size[d]) return GANTRY_OK;
    }
    if (request->cooperative || request->clustered) {
        uint64_t together = request->cooperative ? gantry_volume(groups) : gantry_volume_32(request->cluster_size);
        /* The model first, so that the driver is asked only about sizes that stand a chance. */
        gantry_residency residency = gantry_residency_model(context, request, size);
        if (together > gantry_max(residency.groups, 1)) return GANTRY_OK;
        GANTRY_TRY(gantry_residency_find(context, request, size, &residency));
        if (together > residency.groups) return GANTRY_OK;
    }
    *launches = true;
    return GANTRY_OK;
}

/* A native kernel's variant has to be compiled first, so a size that does without it is better. */
static bool needs_variant(const search *s, const uint32_t size[3]) {
    for (int d = 0; d < 3 && s->context->facts->kind == GANTRY_KERNEL_NATIVE; d++)
        if (gantry_request_groups(s->request, d, size[d]) > gantry_max_hardware_groups(s->context->limits, d, size[d]))
            return true;
    return false;
}

/* Roughly the time that a shape takes, over that of the ideal one. */
static double cost(const search *s, const uint32_t size[3]) {
    uint64_t items = gantry_volume_32(size);
    double idle_lanes = (double)gantry_round_up(items, s->sub_group_size) / (double)items;
    double ratio = (double)items / s->ideal_items, distance = ratio > 1 ? ratio : 1 / ratio;
    double width = (double)gantry_min(size[0], s->sub_group_size);
    double ideal_width = (double)gantry_min(gantry_min(s->ideal_width, s->sub_group_size), s->range[0]);
    double misfit = 1 - (width < ideal_width ? width / ideal_width : ideal_width / width);
    if (s->range[1] == 1 && width > ideal_width) misfit = 0;
    return idle_lanes * (1 + 0.05 * (distance - 1)) * (1 + 0.5 * misfit) * (needs_variant(s, size) ? 1.2 : 1);
}

/* The sizes worth trying in one dimension, in rising order: the range's divisors, or else the round sizes. */
static uint32_t list_candidates(const search *s, int dimension, uint32_t sizes[MAX_CANDIDATES]) {
    uint32_t count = 0, largest = largest_size(s, dimension, s->max_items);
    for (uint32_t size = 1; size <= largest && count < MAX_CANDIDATES; size++) {
        bool round = (size & (size - 1)) == 0 || size == largest || size % s->sub_group_size == 0;
        if (s->request->padded ? round : s->request->size[dimension] % size == 0) sizes[count++] = size;
    }
    return count;
}

typedef struct best_shape {
    uint32_t size[3];
    double cost;
    bool launches;
} best_shape;

static gantry_status consider(const search *s, const uint32_t size[3], best_shape *best) {
    best_shape candidate = {{size[0], size[1], size[2]}, cost(s, size), false};
    if (best->launches && candidate.cost >= best->cost) return GANTRY_OK;
    GANTRY_TRY(gantry_group_size_launches(s->context, s->request, size, &candidate.launches));
    if (candidate.launches || (!best->launches && candidate.cost < best->cost)) *best = candidate;
    return GANTRY_OK;
}

static gantry_status search_all(const search *s, uint32_t group_size[3]) {
    uint32_t sizes[3][MAX_CANDIDATES], counts[3];
    for (int d = 0; d < 3; d++) counts[d] = list_candidates(s, d, sizes[d]);

    best_shape best = {{1, 1, 1}, 1e30, false};
    for (uint32_t z = 0; z < counts[2]; z++)
        for (uint32_t y = 0; y < counts[1]; y++)
            for (uint32_t x = 0; x < counts[0]; x++) {
                const uint32_t size[3] = {sizes[0][x], sizes[1][y], sizes[2][z]};
                if (gantry_volume_32(size) > s->max_items) break;
                GANTRY_TRY(consider(s, size, &best));
            }
    memcpy(group_size, best.size, sizeof best.size);
    return GANTRY_OK;
}

/* A driver knows things of its device that the cost doesn't, so it wins anything near a tie. But some offer groups of
 * one item for an awkward range, and some ignore the kernel's limits. */
static gantry_status weigh_suggestion(const search *s, uint32_t group_size[3]) {
    const gantry_plan_context *context = s->context;
    const gantry_request *request = s->request;
    if (!context->suggest || context->facts->kind != GANTRY_KERNEL_NATIVE || request->empty) return GANTRY_OK;
    uint32_t offered[3] = {0};
    GANTRY_TRY(context->suggest(context->prober, request->dimensions, request->size, offered));
    for (int d = 0; d < 3; d++)
        if (offered[d] == 0 || offered[d] > request->size[d]) return GANTRY_OK;
    if (cost(s, offered) > 1.2 * cost(s, group_size)) return GANTRY_OK;
    bool launches;
    GANTRY_TRY(gantry_group_size_launches(context, request, offered, &launches));
    if (launches) memcpy(group_size, offered, sizeof offered);
    return GANTRY_OK;
}

gantry_status gantry_group_size_choose(const gantry_plan_context *context, const gantry_request *request,
                                       uint32_t group_size[3]) {
    memcpy(group_size, request->group_size, sizeof request->group_size);
    if (group_size[0]) return GANTRY_OK;

    search s = begin_search(context, request);
    ideal_shape(&s, group_size);
    if (request->kind != GANTRY_EXTENT_RANGE) {
        for (int d = 0; d < 3 && gantry_layout_offsets_in_groups(context); d++)
            while (request->offset[d] % group_size[d]) group_size[d]--;
        return GANTRY_OK;
    }
    bool ideal_launches;
    GANTRY_TRY(gantry_group_size_launches(context, request, group_size, &ideal_launches));
    if (!ideal_launches || needs_variant(&s, group_size)) GANTRY_TRY(search_all(&s, group_size));
    return weigh_suggestion(&s, group_size);
}
