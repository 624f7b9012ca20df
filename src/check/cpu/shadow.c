#include "check/cpu/shadow.h"

#include <string.h>

#include "base/numbers.h"
#include "language/dialects/cpu/abi.h"

/* Larger reads may copy a struct with padding, so they need only one byte to have been written. */
enum { MAX_UNPADDED_BYTES = 4 };

/* Many items may read a byte, or change it atomically, and only two are remembered. That can miss a race, but never
 * invents one. */
typedef struct gantry_cpu_cell {
    gantry_cpu_mark write; /* the last plain one. An atomic write sets only its flags, which say that there was one. */
    gantry_cpu_mark shared[2];
} gantry_cpu_cell;

/* The times of an item's last of each. */
typedef struct gantry_cpu_fences {
    uint32_t release, acquire;
} gantry_cpu_fences;

static uint64_t cleared_bytes(uint32_t scratch_bytes, uint32_t item_count) {
    return scratch_bytes * sizeof(gantry_cpu_cell) + item_count * sizeof(gantry_cpu_fences);
}

uint64_t gantry_cpu_shadow_bytes(uint32_t scratch_bytes, uint32_t item_count, uint32_t sub_group_size) {
    return scratch_bytes ? cleared_bytes(scratch_bytes, item_count) + sizeof(uint32_t) * item_count * sub_group_size
                         : 0;
}

/* Marks start at time 0, which comes before everything. */
void gantry_cpu_shadow_start(gantry_cpu_shadow *shadow, void *memory, uint32_t scratch_bytes, uint32_t item_count,
                             uint32_t sub_group_size) {
    *shadow = (gantry_cpu_shadow){.item_count = item_count, .sub_group_size = sub_group_size, .now = 1, .group_met = 1};
    if (!scratch_bytes) return;
    memset(memory, 0, cleared_bytes(scratch_bytes, item_count));
    shadow->cells = memory;
    shadow->fences = (gantry_cpu_fences *)(shadow->cells + scratch_bytes);
    shadow->met = (uint32_t *)(shadow->fences + item_count);
}

void gantry_cpu_shadow_begin_sweep(gantry_cpu_shadow *shadow) {
    shadow->sweep_began = ++shadow->now;
}

void gantry_cpu_shadow_pass_group_barrier(gantry_cpu_shadow *shadow) {
    shadow->group_met = shadow->sweep_began;
}

static uint32_t *met_by(const gantry_cpu_shadow *shadow, uint32_t item) {
    return shadow->met + (uint64_t)item * shadow->sub_group_size;
}

/* The item also comes after whatever the lanes that it met had met. */
void gantry_cpu_shadow_pass_sub_group_barrier(gantry_cpu_shadow *shadow, uint32_t item, uint64_t lanes) {
    if (!shadow->cells) return;
    if (!shadow->has_met) memset(shadow->met, 0, sizeof *shadow->met * shadow->item_count * shadow->sub_group_size);
    shadow->has_met = true;
    uint32_t first = item - item % shadow->sub_group_size, *own = met_by(shadow, item);
    uint32_t count = (uint32_t)gantry_min(shadow->sub_group_size, shadow->item_count - first);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (lanes >> lane & 1) {
            own[lane] = shadow->sweep_began;
            continue;
        }
        for (uint32_t partner = 0; partner < count; partner++)
            if (lanes >> partner & 1)
                own[lane] = (uint32_t)gantry_max(own[lane], met_by(shadow, first + partner)[lane]);
    }
}

void gantry_cpu_shadow_fence(gantry_cpu_shadow *shadow, uint32_t item, bool releases) {
    if (!shadow->cells) return;
    shadow->fences[item].acquire = shadow->now;
    if (releases) shadow->fences[item].release = ++shadow->now;
}

/* Any release by the other item, with any acquire by this one, passes for a lock or a flag that orders the two. */
static inline bool comes_before(const gantry_cpu_shadow *shadow, gantry_cpu_mark mark, uint32_t item) {
    if (mark.time < shadow->group_met || mark.item == item) return true;
    uint32_t lanes = shadow->sub_group_size;
    if (shadow->has_met && mark.item / lanes == item / lanes && mark.time < met_by(shadow, item)[mark.item % lanes])
        return true;
    return mark.time < shadow->fences[mark.item].release && mark.time < shadow->fences[item].acquire;
}

static inline bool races(const gantry_cpu_shadow *shadow, gantry_cpu_mark earlier, gantry_cpu_mark use) {
    return (earlier.flags | use.flags) & GANTRY_CPU_WRITES && !(earlier.flags & use.flags & GANTRY_CPU_ATOMIC) &&
           !comes_before(shadow, earlier, use.item);
}

static inline void remember(const gantry_cpu_shadow *shadow, gantry_cpu_cell *cell, gantry_cpu_mark use) {
    if (use.flags & GANTRY_CPU_WRITES && !(use.flags & GANTRY_CPU_ATOMIC)) {
        cell->write = use;
        return;
    }
    cell->write.flags |= use.flags & GANTRY_CPU_WRITES;
    cell->shared[!comes_before(shadow, cell->shared[0], use.item)] = use;
}

gantry_cpu_verdict gantry_cpu_shadow_use(gantry_cpu_shadow *shadow, uint32_t item, uint64_t offset, uint64_t bytes,
                                         uint32_t flags, gantry_cpu_mark *other) {
    const gantry_cpu_mark use = {shadow->now, (uint16_t)item, (uint16_t)flags};
    const gantry_cpu_mark *rival = NULL;
    uint64_t written = 0;
    for (gantry_cpu_cell *cell = shadow->cells + offset, *end = cell + bytes; cell < end; cell++) {
        written += cell->write.flags != 0;
        if (!rival) {
            rival = races(shadow, cell->write, use)       ? &cell->write
                    : races(shadow, cell->shared[0], use) ? &cell->shared[0]
                    : races(shadow, cell->shared[1], use) ? &cell->shared[1]
                                                          : NULL;
            if (rival) *other = *rival;
        }
        remember(shadow, cell, use);
    }
    if (rival) return GANTRY_CPU_RACES;
    return flags & GANTRY_CPU_READS && written < (bytes > MAX_UNPADDED_BYTES ? 1 : bytes) ? GANTRY_CPU_UNWRITTEN
                                                                                          : GANTRY_CPU_FINE;
}
