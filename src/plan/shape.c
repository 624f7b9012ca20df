#include "plan/shape.h"

#include <string.h>

#include "base/numbers.h"
#include "plan/group_limits.h"
#include "plan/group_size.h"
#include "plan/safe_sizes.h"

gantry_size_class gantry_size_class_of(const uint64_t range[3]) {
    gantry_size_class size_class;
    for (int d = 0; d < 3; d++)
        size_class.log2_size[d] = range[d] > 1 ? (uint8_t)(64 - __builtin_clzll(range[d] - 1)) : 0;
    return size_class;
}

static const gantry_launch_shape *find_tuned(const gantry_plan_context *context, const gantry_request *request) {
    if (!context->tuned || request->kind != GANTRY_EXTENT_RANGE) return NULL;
    gantry_size_class size_class = gantry_size_class_of(request->size);
    return memcmp(&context->tuned->size_class, &size_class, sizeof size_class) == 0 ? &context->tuned->shape : NULL;
}

/* Tuned shapes come from files, so nothing about one is taken on trust. */
static gantry_status tuned_suits(const gantry_plan_context *context, const gantry_request *request,
                                 const gantry_launch_shape *tuned, bool *suits) {
    *suits = false;
    if (tuned->items_per_thread < 1 || tuned->items_per_thread > GANTRY_MAX_ITEMS_PER_THREAD) return GANTRY_OK;
    for (uint32_t d = 0; d < 3; d++) {
        uint32_t size = tuned->group_size[d], given = request->group_size[d];
        if (size == 0 || (d >= request->dimensions && size > 1) || (given && size != given)) return GANTRY_OK;
    }
    GANTRY_TRY(gantry_group_size_launches(context, request, tuned->group_size, suits));
    if (!*suits || request->group_size[0]) return GANTRY_OK;

    /* It may have been found for a launch whose local memory grew with the group. The tuner's candidates come here too,
     * so a stored shape applies only where a search would have tried it. */
    gantry_safe_sizes safe = gantry_safe_sizes_of(context, request);
    bool is_fixed = gantry_has_fixed_local_memory(context->facts, request);
    *suits = gantry_size_is_safe(&safe, tuned->group_size);
    if (!*suits || (request->padded && !is_fixed)) return GANTRY_OK;
    uint32_t automatic[3];
    GANTRY_TRY(gantry_group_size_choose(context, request, automatic));
    *suits = !is_fixed || gantry_volume_32(tuned->group_size) <= gantry_volume_32(automatic);
    if (!*suits || request->padded) return GANTRY_OK;

    /* A range with few divisors, such as a prime, leaves the tuner only groups that are tiny or one item wide. Those
     * divide nearly every range of its class, and must not displace the better ones that the others allow. */
    uint64_t least_items =
        gantry_min(gantry_sub_group_size_of(context->limits, context->facts), gantry_volume_32(automatic));
    *suits = gantry_volume_32(tuned->group_size) >= least_items && (tuned->group_size[0] > 1 || automatic[0] == 1);
    return GANTRY_OK;
}

gantry_status gantry_shape_choose(const gantry_plan_context *context, const gantry_request *request,
                                  gantry_launch_shape *shape) {
    const gantry_launch_shape *tuned = find_tuned(context, request);
    bool suits = false;
    if (tuned) GANTRY_TRY(tuned_suits(context, request, tuned, &suits));
    if (suits) {
        *shape = *tuned;
    } else {
        GANTRY_TRY(gantry_group_size_choose(context, request, shape->group_size));
        shape->items_per_thread = gantry_prefer_items_per_thread(context, request, shape->group_size);
    }
    if (!gantry_shape_can_coarsen(context, request)) shape->items_per_thread = 1;
    return GANTRY_OK;
}
