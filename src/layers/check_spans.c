/* The spans that `full` checks against. Launches share a table until an allocation changes. */
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "layers/check_objects.h"

static uint64_t count_ranges(const gantry_address_range *tree) {
    return tree ? 1 + count_ranges(tree->children[0]) + count_ranges(tree->children[1]) : 0;
}

static void add_ranges(const gantry_address_range *tree, gantry_span_table *table) {
    if (!tree) return;
    const gantry_checked_allocation *allocation = (const gantry_checked_allocation *)tree;
    add_ranges(tree->children[0], table);
    table->spans[table->count++] = (gantry_span){.start = (uintptr_t)gantry_check_start_of(allocation),
                                                 .bytes = allocation->freed ? 0 : allocation->bytes,
                                                 .zone_start = (uintptr_t)tree->start,
                                                 .zone_end = (uintptr_t)tree->start + tree->bytes,
                                                 .freed_bytes = allocation->freed ? allocation->bytes : 0};
    add_ranges(tree->children[1], table);
}

static int compare_spans(const void *left, const void *right) {
    uint64_t first = ((const gantry_span *)left)->start, second = ((const gantry_span *)right)->start;
    return (first > second) - (first < second);
}

static gantry_span_table *make_table(gantry_checked_device *device, const gantry_checked_work *work) {
    size_t count;
    const gantry_reach *reaches = gantry_check_reaches(work, &count);
    gantry_span_table *table =
        gantry_heap_allocate(1, sizeof *table + (count_ranges(device->allocations.root) + count) * sizeof(gantry_span));
    if (!table) return NULL;
    table->references = 1;
    table->generation = ++device->generations;
    add_ranges(device->allocations.root, table);
    uint64_t own_count = table->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t start = (uintptr_t)reaches[i].start, bytes = reaches[i].bytes;
        if (reaches[i].foreign) table->spans[table->count++] = (gantry_span){start, bytes, start, start + bytes, 0};
    }
    if (table->count > own_count) qsort(table->spans, table->count, sizeof *table->spans, compare_spans);
    return table;
}

/* Another library may have freed its memory since the last launch, so a table that has some is never shared. */
gantry_status gantry_check_take_spans_locked(gantry_checked_device *device, gantry_checked_work *work) {
    size_t count;
    bool shared = true;
    const gantry_reach *reaches = gantry_check_reaches(work, &count);
    for (size_t i = 0; i < count; i++) shared &= !reaches[i].foreign;
    if (shared && !device->table) device->table = make_table(device, work);
    work->table = shared ? device->table : make_table(device, work);
    if (!work->table) return GANTRY_FAIL_MEMORY();
    work->table->references += shared;
    return GANTRY_OK;
}

void gantry_check_release_spans_locked(gantry_span_table *table) {
    if (table && --table->references == 0) gantry_heap_free(table);
}
