#include "plan/safe_sizes.h"

#include "base/numbers.h"

/* For items that share a stack, and take an unknown part of it. */
enum { FEW_ITEMS = 8 };

/* NVIDIA's OpenCL counts a few bytes for any kernel. A portable kernel's static local memory is Gantry's own. */
static bool has_local_arrays(const gantry_kernel_facts *facts) {
    return facts->kind == GANTRY_KERNEL_NATIVE &&
           (facts->static_local_bytes > sizeof(uint32_t) || facts->room.is_known);
}

/* With no extents to go by, each array is taken to be of the widest number that the kernel's pointers have. */
static uint32_t guess_room(const gantry_kernel_facts *facts) {
    uint64_t element_bytes = sizeof(float);
    for (uint32_t i = 0; i < facts->parameter_count; i++)
        if (facts->parameters[i].element_type != GANTRY_TYPE_STRUCT)
            element_bytes = gantry_max(element_bytes, gantry_min(facts->parameters[i].element_size, sizeof(double)));
    uint64_t elements = facts->static_local_bytes / element_bytes / gantry_max(facts->room.unsized_arrays, 1);
    return elements >= GANTRY_LEAST_GUESSED_ROOM ? gantry_saturate_32(elements) : UINT32_MAX;
}

gantry_safe_sizes gantry_safe_sizes_of(const gantry_plan_context *context, const gantry_request *request) {
    const gantry_kernel_facts *facts = context->facts;
    const gantry_group_room *room = &facts->room;
    gantry_safe_sizes safe = {.max_items = room->items ? room->items : UINT32_MAX};
    for (int d = 0; d < 3; d++) safe.max_size[d] = room->size[d] ? room->size[d] : UINT32_MAX;
    if (has_local_arrays(facts) && !room->is_known)
        safe.max_items = (uint32_t)gantry_min(safe.max_items, guess_room(facts));
    if (room->has_unsized_private && context->limits->max_private_bytes)
        safe.max_items = (uint32_t)gantry_min(safe.max_items, FEW_ITEMS);
    safe.powers_of_two = has_local_arrays(facts) || facts->has_own_barrier;
    for (uint32_t d = 0; d < request->dimensions && safe.powers_of_two; d++) {
        uint64_t most = gantry_min(gantry_min(safe.max_size[d], safe.max_items), request->max_group_items);
        bool is_short = request->kind == GANTRY_EXTENT_RANGE && request->size[d] < room->least[d];
        safe.min_size[d] = is_short || room->least[d] > most ? 0 : room->least[d];
    }
    return safe;
}

bool gantry_size_is_safe(const gantry_safe_sizes *safe, const uint32_t group_size[3]) {
    for (int d = 0; d < 3; d++)
        if (group_size[d] > safe->max_size[d] || group_size[d] < safe->min_size[d] ||
            (safe->powers_of_two && group_size[d] & (group_size[d] - 1)))
            return false;
    return gantry_volume_32(group_size) <= safe->max_items;
}

bool gantry_has_fixed_local_memory(const gantry_kernel_facts *facts, const gantry_request *request) {
    return (request->scratch_bytes && !request->scratch_bytes_per_item) || has_local_arrays(facts) ||
           (facts->takes_local_pointers && !facts->scratch_parameter);
}
