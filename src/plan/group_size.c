#include "plan/group_size.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

#include "base/divisors.h"
#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/layout.h"
#include "plan/preference.h"
#include "plan/residency.h"
#include "plan/safe_sizes.h"

/* More than any 64-bit range has divisors up to the largest group of a GPU. */
enum { MAX_CANDIDATES = 1024 };

static const double VARIANT_COST = 1.2;

typedef struct search {
    const gantry_plan_context *context;
    const gantry_request *request;
    uint64_t range[3]; /* UINT64_MAX where any size suits */
    gantry_safe_sizes safe;
    bool may_overfill; /* some size could need a variant */
    uint32_t max_items, ideal_items, ideal_width, sub_group_size;
} search;

static search begin_search(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_limits *limits = context->limits;
    const gantry_kernel_facts *facts = context->facts;
    search s = {context, request, .safe = gantry_safe_sizes_of(context, request),
                .sub_group_size = gantry_sub_group_size_of(limits, facts)};
    for (uint32_t d = 0; d < 3; d++) {
        bool open = d < request->dimensions && (request->kind != GANTRY_EXTENT_RANGE || request->size[d] == 0);
        s.range[d] = open ? UINT64_MAX : request->size[d];
        s.may_overfill |=
            request->clustered || limits->max_items_per_dimension || request->size[d] > limits->max_groups[d];
    }

    s.may_overfill &= facts->kind == GANTRY_KERNEL_NATIVE;

    uint64_t items = request->max_group_items, scratch = gantry_max_scratch(context, request);
    if (request->scratch_bytes_per_item)
        items = gantry_min(items,
                           (scratch - gantry_min(scratch, request->scratch_bytes)) / request->scratch_bytes_per_item);
    s.max_items = (uint32_t)gantry_max(gantry_min(items, s.safe.max_items), 1);

    gantry_preference preference = gantry_prefer_group(context, request);
    s.ideal_items = preference.group_items;
    s.ideal_width = preference.width;
    while (s.ideal_items > s.max_items) s.ideal_items /= 2;
    return s;
}

static uint32_t largest_size(const search *s, int dimension, uint32_t items) {
    uint64_t most = gantry_min(s->context->limits->max_group_size[dimension], s->safe.max_size[dimension]);
    uint32_t size = (uint32_t)gantry_min(gantry_min(items, s->range[dimension]), most);
    return s->safe.powers_of_two ? (uint32_t)1 << (31 - __builtin_clz(size)) : size;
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

static bool divides(const gantry_request *request, const uint32_t size[3]) {
    for (uint32_t d = 0; d < request->dimensions && !request->padded; d++)
        if (request->size[d] % size[d]) return false;
    return true;
}

gantry_status gantry_group_size_launches(const gantry_plan_context *context, const gantry_request *request,
                                         const uint32_t size[3], bool *launches) {
    uint64_t groups[3] = {1, 1, 1};
    gantry_resource broken;
    *launches = false;
    if (!divides(request, size) || gantry_group_breaks_limit(context, request, size, &broken)) return GANTRY_OK;
    for (int d = 0; d < (int)request->dimensions; d++) {
        groups[d] = gantry_request_groups(request, d, size[d]);
        if (request->clustered && groups[d] % request->cluster_size[d]) return GANTRY_OK;
        if (groups[d] > gantry_layout_max_groups(context, request, d, size[d])) return GANTRY_OK;
        if (request->offset[d] && gantry_layout_offsets_in_groups(context) && request->offset[d] % size[d])
            return GANTRY_OK;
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
static inline bool needs_variant(const search *s, const uint32_t size[3]) {
    for (int d = 0; s->may_overfill && d < 3; d++)
        if (gantry_request_groups(s->request, d, size[d]) > gantry_max_hardware_groups(s->context->limits, d, size[d]))
            return true;
    return false;
}

/* A shape's cost is roughly the time that it takes, over that of the ideal one. It has these two factors, and neither
 * is below 1. */
static inline double cost_of_width(const search *s, uint32_t size) {
    uint32_t width = (uint32_t)gantry_min(size, s->sub_group_size);
    uint32_t ideal = (uint32_t)gantry_min(gantry_min(s->ideal_width, s->sub_group_size), s->range[0]);
    if (width == ideal || (s->range[1] == 1 && width > ideal)) return 1;
    return 1 + 0.5 * (1 - (double)gantry_min(width, ideal) / (double)gantry_max(width, ideal));
}

static inline double cost_of_items(const search *s, uint32_t items) {
    uint32_t lanes = s->sub_group_size,
             idle = lanes & (lanes - 1) ? (lanes - items % lanes) % lanes : -items & (lanes - 1);
    double smaller = (double)gantry_min(items, s->ideal_items), larger = (double)gantry_max(items, s->ideal_items);
    return ((double)items + idle) * (0.95 * smaller + 0.05 * larger) / (items * smaller);
}

static double cost(const search *s, const uint32_t size[3]) {
    return cost_of_width(s, size[0]) * cost_of_items(s, gantry_saturate_32(gantry_volume_32(size))) *
           (needs_variant(s, size) ? VARIANT_COST : 1);
}

/* The sizes worth trying in one dimension: the range's divisors, or else the round sizes. */
static uint32_t list_candidates(const search *s, int dimension, uint32_t sizes[MAX_CANDIDATES]) {
    uint32_t count = 0, largest = largest_size(s, dimension, s->max_items);
    uint64_t range = s->request->padded ? 0 : s->request->size[dimension];
    if (range && s->safe.powers_of_two) range &= -range;
    if (range == 1) largest = 1; /* as in each unused dimension, which is spared the search for divisors */
    if (range > 1) return gantry_divisors_list(range, largest, sizes, MAX_CANDIDATES);
    for (uint32_t size = 1; size < largest && count < MAX_CANDIDATES - 1;
         size += s->safe.powers_of_two ? size : (uint32_t)gantry_min(size, s->sub_group_size))
        sizes[count++] = size;
    sizes[count++] = largest;
    return count;
}

typedef struct candidates {
    uint32_t sizes[3][MAX_CANDIDATES], counts[3];
} candidates;

typedef struct best_shape {
    uint32_t size[3];
    double cost;
} best_shape;

/* Of two that cost the same, the flatter is better. */
static bool improves(const best_shape *best, const uint32_t size[3], double cost) {
    if (cost != best->cost) return cost < best->cost;
    int d = size[2] != best->size[2] ? 2 : size[1] != best->size[1];
    return size[d] < best->size[d];
}

static gantry_status try_width(const search *s, const candidates *all, uint32_t width, bool must_launch,
                               best_shape *best) {
    double least = cost_of_width(s, width);
    for (uint32_t z = 0; z < all->counts[2] && least <= best->cost; z++)
        for (uint32_t y = 0; y < all->counts[1]; y++) {
            const uint32_t size[3] = {width, all->sizes[1][y], all->sizes[2][z]};
            uint64_t items = (uint64_t)size[0] * size[1] * size[2];
            if (items > s->max_items) continue;
            double found = least * cost_of_items(s, (uint32_t)items);
            if (found > best->cost) continue;
            if (needs_variant(s, size)) found *= VARIANT_COST;
            bool is_better = improves(best, size, found);
            if (is_better && must_launch)
                GANTRY_TRY(gantry_group_size_launches(s->context, s->request, size, &is_better));
            if (is_better) *best = (best_shape){{size[0], size[1], size[2]}, found};
        }
    return GANTRY_OK;
}

/* Leaves `group_size` as it is if there is none. The wider sizes tend to come last, and rule out most of the rest. */
static gantry_status find_cheapest(const search *s, const candidates *all, bool must_launch, uint32_t group_size[3]) {
    best_shape best = {{group_size[0], group_size[1], group_size[2]}, DBL_MAX};
    for (uint32_t x = all->counts[0]; x-- > 0;) GANTRY_TRY(try_width(s, all, all->sizes[0][x], must_launch, &best));
    memcpy(group_size, best.size, sizeof best.size);
    return GANTRY_OK;
}

/* The cheapest nearly always launches, so the others are asked only if it doesn't. */
static gantry_status search_all(const search *s, uint32_t group_size[3]) {
    candidates all;
    for (int d = 0; d < 3; d++) {
        uint32_t *sizes = all.sizes[d], count = list_candidates(s, d, sizes), small = 0;
        while (small < count && sizes[small] < s->safe.min_size[d]) small++; /* powers of two come in order */
        if (small) memmove(sizes, sizes + small, (count - small) * sizeof *sizes);
        all.counts[d] = count - small;
    }
    bool launches;
    GANTRY_TRY(find_cheapest(s, &all, false, group_size));
    GANTRY_TRY(gantry_group_size_launches(s->context, s->request, group_size, &launches));
    return launches ? GANTRY_OK : find_cheapest(s, &all, true, group_size);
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
    if (!gantry_size_is_safe(&s->safe, offered) || cost(s, offered) > 1.2 * cost(s, group_size)) return GANTRY_OK;
    bool launches;
    GANTRY_TRY(gantry_group_size_launches(context, request, offered, &launches));
    if (launches) memcpy(group_size, offered, sizeof offered);
    return GANTRY_OK;
}

static gantry_status choose_for_range(const search *s, uint32_t group_size[3]) {
    bool ideal_launches;
    GANTRY_TRY(gantry_group_size_launches(s->context, s->request, group_size, &ideal_launches));
    if (!ideal_launches || needs_variant(s, group_size)) GANTRY_TRY(search_all(s, group_size));
    return weigh_suggestion(s, group_size);
}

/* Trades other dimensions for one that is too short. */
static void widen(const search *s, uint32_t size[3]) {
    for (int d = 0; d < 3; d++)
        while (size[d] < s->safe.min_size[d]) size[d] *= 2;
    for (int d = 2; d >= 0; d--)
        while (gantry_volume_32(size) > s->max_items && size[d] > 1 && size[d] / 2 >= s->safe.min_size[d]) size[d] /= 2;
}

static gantry_status check_least(const search *s, const uint32_t size[3]) {
    for (int d = 0; d < 3; d++)
        if (s->safe.min_size[d] > 1 && (!gantry_size_is_safe(&s->safe, size) ||
                                        (s->request->kind == GANTRY_EXTENT_RANGE && !divides(s->request, size))))
            return GANTRY_FAIL(RANGE_NOT_DIVISIBLE,
                               "kernel '%s' seems to need groups of at least %" PRIu32
                               " in dimension %d, and no such power of two suits the launch; give a group size",
                               s->context->facts->name, s->safe.min_size[d], d);
    return GANTRY_OK;
}

gantry_status gantry_group_size_choose(const gantry_plan_context *context, const gantry_request *request,
                                       uint32_t group_size[3]) {
    memcpy(group_size, request->group_size, sizeof request->group_size);
    if (group_size[0]) return GANTRY_OK;

    search s = begin_search(context, request);
    ideal_shape(&s, group_size);
    widen(&s, group_size);
    if (request->kind == GANTRY_EXTENT_RANGE)
        GANTRY_TRY(choose_for_range(&s, group_size));
    else
        for (int d = 0; d < 3 && gantry_layout_offsets_in_groups(context); d++)
            while (request->offset[d] % group_size[d]) group_size[d] -= s.safe.powers_of_two ? group_size[d] / 2 : 1;
    return check_least(&s, group_size);
}
