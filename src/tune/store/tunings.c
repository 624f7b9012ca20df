#include "tune/store/tunings.h"

#include <string.h>

#include "base/heap.h"

static bool is_for(const gantry_tuning *tuning, uint32_t units, gantry_size_class size_class) {
    return tuning->units == units && memcmp(&tuning->tuned.size_class, &size_class, sizeof size_class) == 0;
}

static bool has_group_size(const gantry_tuning *tuning, const uint32_t size[3]) {
    for (int d = 0; d < 3; d++)
        if (tuning->tuned.shape.group_size[d] != (size[d] ? size[d] : 1)) return false;
    return true;
}

static bool replaces(const gantry_tuning *added, const gantry_tuning *old) {
    return is_for(old, added->units, added->tuned.size_class) && old->size_given == added->size_given &&
           (!added->size_given || has_group_size(old, added->tuned.shape.group_size));
}

gantry_status gantry_tunings_add(gantry_tunings *tunings, const gantry_tuning *added) {
    gantry_tuning *items = gantry_heap_resize(tunings->items, (size_t)tunings->count + 1, sizeof *items);
    if (!items) return GANTRY_FAIL_MEMORY();
    uint32_t count = 0;
    for (uint32_t i = 0; i < tunings->count; i++)
        if (!replaces(added, &items[i])) items[count++] = items[i];
    items[count++] = *added;
    *tunings = (gantry_tunings){items, count};
    return GANTRY_OK;
}

const gantry_tuned_shape *gantry_tunings_find(const gantry_tunings *tunings, uint32_t units,
                                              const gantry_launch_desc *launch) {
    if (tunings->count == 0 || launch->extent.kind != GANTRY_EXTENT_RANGE) return NULL;
    gantry_size_class size_class = gantry_size_class_of(launch->extent.size);
    for (uint32_t i = tunings->count; i-- > 0;) {
        const gantry_tuning *tuning = &tunings->items[i];
        bool applies = launch->group_size[0] ? has_group_size(tuning, launch->group_size) : !tuning->size_given;
        if (applies && is_for(tuning, units, size_class)) return &tuning->tuned;
    }
    return NULL;
}
