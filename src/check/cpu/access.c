/* Judging one access. */
#include <pthread.h>

#include "base/address_map.h"
#include "base/heap.h"
#include "check/cpu/watch.h"

enum {
    NEAR_SCRATCH_BYTES = 1 << 20, /* a workspace has at least so much on each side of any scratch */
    FIRST_ADDRESS = 1 << 16,
    ADDRESS_BITS = 57
};

typedef struct access {
    const void *frame;
    uint64_t address, bytes;
    uint32_t flags;
} access;

static inline bool is_within(const access *use, uint64_t start, uint64_t bytes) {
    return use->address - start < bytes && use->bytes <= bytes - (use->address - start);
}

static void report(const gantry_cpu_watch *watch, const access *use, gantry_finding finding) {
    finding.bytes = gantry_saturate_32(use->bytes);
    if (use->flags & GANTRY_CPU_WRITES && finding.kind != GANTRY_FINDING_UNWRITTEN)
        finding.flags |= GANTRY_FINDING_WRITES;
    if (use->flags & GANTRY_CPU_ATOMIC) finding.flags |= GANTRY_FINDING_ATOMIC;
    gantry_cpu_watch_report(watch, use->frame, watch->group ? gantry_cpu_watch_running_item(watch) : 0, finding);
}

/* ---- Scratch ----------------------------------------------------------------------------------------------------- */

static uint64_t distance(const gantry_cpu_variable *variable, int64_t offset) {
    int64_t start = (int64_t)variable->start, end = start + (int64_t)variable->bytes;
    return offset < start ? (uint64_t)(start - offset) : offset >= end ? (uint64_t)(offset - end) + 1 : 0;
}

/* The __shared__ variable at or nearest to an offset, unless `own`, the launch's scratch, is nearer. */
static const gantry_cpu_variable *find_local(const gantry_cpu_variables *locals, const gantry_cpu_variable *own,
                                             int64_t offset) {
    if (!locals->count || (own->bytes && offset >= (int64_t)own->start)) return own;
    const gantry_cpu_variable *below = offset < 0 ? NULL : gantry_cpu_variables_find(locals, (uint64_t)offset);
    if (!below) return locals->all;
    const gantry_cpu_variable *above = below + 1 < locals->all + locals->count ? below + 1 : own;
    return above->bytes && distance(above, offset) < distance(below, offset) ? above : below;
}

/* The same among a portable kernel's GANTRY_LOCAL variables. `room` holds the one that is found. */
static const gantry_cpu_variable *find_declared(const gantry_kernel_facts *kernel, const gantry_cpu_variable *own,
                                                int64_t offset, gantry_cpu_variable *room) {
    const gantry_cpu_variable *nearest = own->bytes ? own : NULL;
    for (uint32_t i = 0; i < kernel->local_count && (!nearest || distance(nearest, offset)); i++) {
        const gantry_cpu_variable other = {.start = kernel->locals[i].offset, .bytes = kernel->locals[i].bytes};
        if (nearest && distance(&other, offset) >= distance(nearest, offset)) continue;
        *room = other;
        nearest = room;
    }
    return nearest ? nearest : own;
}

static bool check_scratch(gantry_cpu_watch *watch, const access *use) {
    const gantry_cpu_launch *launch = watch->checker->launch;
    uint64_t scratch = (uintptr_t)watch->group->view.scratch, offset = use->address - scratch;
    const gantry_cpu_variable own = {.start = launch->function.shared_bytes,
                                     .bytes = launch->grid.scratch_bytes - launch->function.shared_bytes};
    gantry_cpu_variable declared;
    const gantry_cpu_variable *variable =
        launch->function.facts->local_count
            ? find_declared(launch->function.facts, &own, (int64_t)offset, &declared)
            : find_local(&gantry_cpu_watch_program(watch)->locals, &own, (int64_t)offset);
    bool inside = is_within(use, scratch + variable->start, variable->bytes);
    gantry_cpu_mark other;
    gantry_cpu_verdict verdict = GANTRY_CPU_FINE;
    if (inside && !variable->is_compilers)
        verdict = gantry_cpu_shadow_use(&watch->shadow, gantry_cpu_watch_running_item(watch), offset, use->bytes,
                                        use->flags, &other);
    if (inside && verdict == GANTRY_CPU_FINE) return true;

    gantry_finding finding = {.address = offset - variable->start,
                              .flags = variable == &own ? 0 : GANTRY_FINDING_STATIC};
    if (verdict == GANTRY_CPU_RACES) {
        finding.kind = GANTRY_FINDING_RACE;
        finding.other_item = other.item;
        if (other.flags & GANTRY_CPU_WRITES) finding.flags |= GANTRY_FINDING_OTHER_WROTE;
    } else {
        finding.kind = inside ? GANTRY_FINDING_UNWRITTEN : GANTRY_FINDING_OUTSIDE_SCRATCH;
        finding.other_item = (uint32_t)variable->bytes;
    }
    report(watch, use, finding);
    return inside;
}

/* An unsigned index that went below zero lands a multiple of 2^32 elements away. */
static bool is_meant_for_scratch(const gantry_cpu_watch *watch, const access *use) {
    enum { MAX_WRAPS = 64 };
    if (!watch->group) return false;
    uint64_t offset = use->address - (uintptr_t)watch->group->view.scratch + NEAR_SCRATCH_BYTES;
    return offset >> 32 <= MAX_WRAPS && (uint32_t)offset < 2 * NEAR_SCRATCH_BYTES;
}

/* ---- Blocks from malloc and new, which outlive their launch and serve any program -------------------------------- */

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static gantry_address_map blocks;

void gantry_cpu_blocks_add(const void *start, uint64_t bytes) {
    gantry_address_range *block = start && bytes ? gantry_heap_allocate(1, sizeof *block) : NULL;
    if (!block) return;
    *block = (gantry_address_range){.start = (void *)start, .bytes = bytes};
    pthread_mutex_lock(&mutex);
    gantry_address_map_insert(&blocks, block);
    pthread_mutex_unlock(&mutex);
}

void gantry_cpu_blocks_remove(const void *start) {
    pthread_mutex_lock(&mutex);
    gantry_address_range *block = gantry_address_map_find(&blocks, start);
    if (block) gantry_address_map_remove(&blocks, block);
    pthread_mutex_unlock(&mutex);
    gantry_heap_free(block);
}

/* Whether one block holds all these bytes. */
static bool blocks_hold(uint64_t address, uint64_t bytes) {
    pthread_mutex_lock(&mutex);
    const gantry_address_range *block = gantry_address_map_find(&blocks, (const void *)address);
    bool holds = block && bytes <= block->bytes - (address - (uintptr_t)block->start);
    pthread_mutex_unlock(&mutex);
    return holds;
}

/* ---- Other memory ------------------------------------------------------------------------------------------------ */

static bool is_private(const gantry_cpu_watch *watch, const access *use) {
    uint64_t end =
        watch->group ? (uintptr_t)watch->group->running->canary + watch->checker->stack_stride : watch->stack_end;
    return is_within(use, (uintptr_t)use->frame, end - (uintptr_t)use->frame);
}

/* What Gantry's own code in the program reads, where it was inlined into the user's. */
static bool reads_launch(const gantry_cpu_watch *watch, const access *use) {
    const gantry_cpu_launch *launch = watch->checker->launch;
    return !(use->flags & GANTRY_CPU_WRITES) &&
           (is_within(use, (uintptr_t)&launch->grid, sizeof launch->grid) ||
            is_within(use, (uintptr_t)watch->checker->arguments, launch->function.facts->argument_bytes) ||
            (watch->group && is_within(use, (uintptr_t)&watch->group->view, sizeof watch->group->view)));
}

static const gantry_span *find_zone(const gantry_launch_check *check, uint64_t address) {
    for (uint64_t low = 0, high = check->span_count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (address < check->spans[middle].zone_start)
            high = middle;
        else if (address >= check->spans[middle].zone_end)
            low = middle + 1;
        else
            return &check->spans[middle];
    }
    return NULL;
}

static bool admit(gantry_cpu_watch *watch, uint64_t start, uint64_t bytes) {
    uint32_t place = watch->next_recent++ % GANTRY_CPU_RECENT_RANGES;
    watch->recent[place].start = start;
    watch->recent[place].bytes = bytes;
    return true;
}

static bool check_memory(gantry_cpu_watch *watch, const access *use) {
    if (reads_launch(watch, use)) return true;
    const gantry_launch_check *check = &watch->checker->check;
    const gantry_span *span = find_zone(check, use->address);
    if (span && is_within(use, span->start, span->bytes)) return admit(watch, span->start, span->bytes);

    const gantry_cpu_variable *global =
        gantry_cpu_variables_find(&gantry_cpu_watch_program(watch)->globals, use->address);
    gantry_finding finding = {.kind = GANTRY_FINDING_OUTSIDE_MEMORY, .address = use->address};
    if (global && is_within(use, global->start, global->bytes)) {
        if (global->writable) return admit(watch, global->start, global->bytes);
        if (!(use->flags & GANTRY_CPU_WRITES)) return true;
    } else if (!span && global && global->writable &&
               use->address - global->start < global->bytes + GANTRY_ZONE_BYTES) {
        finding.address -= global->start;
        finding.flags = GANTRY_FINDING_STATIC;
        finding.other_item = gantry_saturate_32(global->bytes);
    } else if (!span) {
        if (blocks_hold(use->address, use->bytes)) return true;
        if (is_meant_for_scratch(watch, use)) return check_scratch(watch, use);
        if (check->unbounded && use->address >= FIRST_ADDRESS && use->address >> ADDRESS_BITS == 0) return true;
    }
    report(watch, use, finding);
    return false;
}

bool gantry_cpu_access_check(gantry_cpu_watch *watch, const void *frame, uint64_t address, uint64_t bytes,
                             uint32_t flags) {
    const access use = {frame, address, bytes, flags};
    if (!bytes || is_private(watch, &use)) return true;
    if (watch->group && address - (uintptr_t)watch->group->view.scratch < watch->checker->launch->grid.scratch_bytes)
        return check_scratch(watch, &use);
    for (uint32_t i = 0; i < GANTRY_CPU_RECENT_RANGES; i++)
        if (is_within(&use, watch->recent[i].start, watch->recent[i].bytes)) return true;
    return check_memory(watch, &use);
}
