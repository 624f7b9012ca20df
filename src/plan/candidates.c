#include "plan/candidates.h"

#include <string.h>

#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/shape.h"

enum {
    MOST_ITEMS_PER_THREAD = 32,
    MAX_SIZES = 64, /* in one dimension */
    /* Three dimensions have too many shapes to time, and narrower or deeper ones than these waste cache lines. */
    LEAST_SOLID_WIDTH = 4,
    MOST_SOLID_DEPTH = 16
};

typedef struct listing {
    gantry_plan_context context;
    const gantry_launch_desc *launch;
    gantry_request request;
    uint64_t least_items, most_items;
    gantry_candidates *candidates;
} listing;

gantry_launch_shape gantry_shape_of(const gantry_plan *plan) {
    const uint32_t *size = plan->group_size;
    return (gantry_launch_shape){{size[0], size[1], size[2]}, (uint32_t)gantry_volume_32(plan->items_per_thread)};
}

gantry_launch_shape gantry_tunable_shape_of(const gantry_kernel_facts *facts, const gantry_plan *plan) {
    gantry_launch_shape shape = gantry_shape_of(plan);
    if (facts->reduction_count) shape.items_per_thread = 1;
    return shape;
}

static bool is_worth_timing(const listing *list, const gantry_launch_shape *shape) {
    gantry_tuned_shape tuned = {gantry_size_class_of(list->request.size), *shape};
    gantry_plan_context context = list->context;
    context.tuned = &tuned;
    gantry_launch_plan plan;
    if (gantry_plan_make(&context, list->launch, GANTRY_GOAL_LAUNCH, &plan) != GANTRY_OK) return false;
    for (int d = 0; d < 3 && shape->items_per_thread > 1; d++)
        if (plan.shape.items_per_thread[d] / 2 >= plan.shape.groups[d]) return false; /* half as many cover it */
    gantry_launch_shape planned = gantry_tunable_shape_of(context.facts, &plan.shape);
    return memcmp(&planned, shape, sizeof planned) == 0;
}

static void add_group_size(const listing *list, const uint32_t size[3]) {
    gantry_candidates *candidates = list->candidates;
    uint32_t most = gantry_shape_can_coarsen(&list->context, &list->request) ? MOST_ITEMS_PER_THREAD : 1;
    for (uint32_t items = 1; items <= most && candidates->count < GANTRY_MAX_CANDIDATES; items *= 2) {
        gantry_launch_shape shape = {{size[0], size[1], size[2]}, items};
        if (memcmp(&shape, &candidates->shapes[0], sizeof shape) != 0 && is_worth_timing(list, &shape))
            candidates->shapes[candidates->count++] = shape;
    }
}

/* In rising order: the powers of two up to the first that covers a padded range, or else the range's divisors. */
static uint32_t list_sizes(const listing *list, int dimension, uint32_t sizes[MAX_SIZES]) {
    const gantry_request *request = &list->request;
    uint64_t range = request->size[dimension], most = list->most_items;
    bool solid = request->size[1] > 1 && request->size[2] > 1;
    uint64_t least = solid && dimension == 0 ? gantry_min(LEAST_SOLID_WIDTH, range) : 1;
    if (solid && dimension == 2) most = gantry_min(most, MOST_SOLID_DEPTH);

    uint32_t count = 0;
    for (uint32_t size = 1; size <= most && size / 2 < range && count < MAX_SIZES;
         size = request->padded ? 2 * size : size + 1)
        if (size >= least && (request->padded || range % size == 0)) sizes[count++] = size;
    return count;
}

static void add_group_sizes(const listing *list, bool whole_sub_groups) {
    uint32_t sizes[3][MAX_SIZES], counts[3];
    for (int d = 0; d < 3; d++) counts[d] = list_sizes(list, d, sizes[d]);
    uint32_t sub_group_size = gantry_sub_group_size_of(list->context.limits, list->context.facts);
    const uint32_t *untuned = list->candidates->shapes[0].group_size;
    for (uint32_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        const uint32_t size[3] = {sizes[0][i % counts[0]], sizes[1][i / counts[0] % counts[1]],
                                  sizes[2][i / counts[0] / counts[1]]};
        uint64_t items = gantry_volume_32(size);
        if (items >= list->least_items && items <= list->most_items &&
            (items % sub_group_size == 0) == whole_sub_groups && memcmp(size, untuned, sizeof size) != 0)
            add_group_size(list, size);
    }
}

gantry_status gantry_candidates_list(const gantry_plan_context *context, const gantry_launch_desc *launch,
                                     gantry_candidates *candidates) {
    listing list = {.context = *context, .launch = launch, .candidates = candidates};
    list.context.tuned = NULL;
    gantry_launch_plan untuned;
    GANTRY_TRY(gantry_plan_make(&list.context, launch, GANTRY_GOAL_LAUNCH, &untuned));
    GANTRY_TRY(gantry_request_read(&list.context, launch, &list.request));
    candidates->shapes[0] = gantry_tunable_shape_of(context->facts, &untuned.shape);
    candidates->count = 1;
    if (list.request.kind != GANTRY_EXTENT_RANGE || list.request.empty) return GANTRY_OK;

    add_group_size(&list, untuned.shape.group_size);
    if (list.request.group_size[0]) return GANTRY_OK;
    uint64_t untuned_items = gantry_volume_32(untuned.shape.group_size);
    list.least_items = gantry_min(gantry_sub_group_size_of(context->limits, context->facts), untuned_items);
    list.most_items = list.request.max_group_items;
    /* A range with very many divisors fills the list, so the likelier sizes go first. */
    add_group_sizes(&list, true);
    add_group_sizes(&list, false);
    return GANTRY_OK;
}

static double ratio(uint64_t a, uint64_t b) {
    return (double)gantry_max(a, b) / (double)gantry_min(a, b);
}

double gantry_candidates_distance(const gantry_launch_shape *a, const gantry_launch_shape *b) {
    double volume = ratio(gantry_volume_32(a->group_size), gantry_volume_32(b->group_size));
    double sides = 1;
    for (int d = 0; d < 3; d++) {
        double side = ratio(a->group_size[d], b->group_size[d]);
        if (side > sides) sides = side;
    }
    return (volume > sides ? volume : sides) * ratio(a->items_per_thread, b->items_per_thread);
}
