/* Who last used each byte of a group's scratch, and which of those uses come before an item's next.
 *
 * Time is a count, for the whole group, of its sweeps and fences. Each use is marked with its item and the time. */
#ifndef GANTRY_CHECK_CPU_SHADOW_H
#define GANTRY_CHECK_CPU_SHADOW_H

#include <stdbool.h>
#include <stdint.h>

typedef struct gantry_cpu_mark {
    uint32_t time;
    uint16_t item, flags; /* GANTRY_CPU_READS and so on */
} gantry_cpu_mark;

typedef struct gantry_cpu_shadow {
    struct gantry_cpu_cell *cells;    /* for each byte */
    struct gantry_cpu_fences *fences; /* for each item */
    uint32_t *met; /* for each item and lane of its sub-group: the time before which that lane's uses come first */
    uint32_t item_count, sub_group_size;
    uint32_t now, sweep_began, group_met;
    bool has_met; /* `met` is cleared only when it is needed */
} gantry_cpu_shadow;

uint64_t gantry_cpu_shadow_bytes(uint32_t scratch_bytes, uint32_t item_count, uint32_t sub_group_size);

/* `memory` has that many bytes, aligned to 8. */
void gantry_cpu_shadow_start(gantry_cpu_shadow *shadow, void *memory, uint32_t scratch_bytes, uint32_t item_count,
                             uint32_t sub_group_size);

/* An item that goes on from a barrier does so in a later sweep than any item reached it in. */
void gantry_cpu_shadow_begin_sweep(gantry_cpu_shadow *shadow);
void gantry_cpu_shadow_pass_group_barrier(gantry_cpu_shadow *shadow);
void gantry_cpu_shadow_pass_sub_group_barrier(gantry_cpu_shadow *shadow, uint32_t item, uint64_t lanes);

/* For an atomic operation on any memory, or a fence. */
void gantry_cpu_shadow_fence(gantry_cpu_shadow *shadow, uint32_t item, bool releases);

typedef enum gantry_cpu_verdict { GANTRY_CPU_FINE, GANTRY_CPU_RACES, GANTRY_CPU_UNWRITTEN } gantry_cpu_verdict;

/* Records a use of bytes within the scratch. For a race it also gives the other use. */
gantry_cpu_verdict gantry_cpu_shadow_use(gantry_cpu_shadow *shadow, uint32_t item, uint64_t offset, uint64_t bytes,
                                         uint32_t flags, gantry_cpu_mark *other);

#endif
