#include "tune/backup.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/heap.h"
#include "base/numbers.h"

/* Results are compared a piece at a time, which stays in the host's cache and needs no second copy in its memory. */
enum { PIECE_BYTES = 4 << 20, REGION_ALIGNMENT = 256 };

static uint64_t room_for(const gantry_region *region) {
    return gantry_round_up(region->bytes, REGION_ALIGNMENT);
}

gantry_status gantry_backup_take(gantry_queue *queue, gantry_regions regions, gantry_backup *backup) {
    *backup = (gantry_backup){.queue = queue, .regions = regions};
    for (size_t i = 0; i < regions.count; i++)
        backup->bytes = gantry_saturating_add(backup->bytes, room_for(&regions.items[i]));

    void *copy;
    gantry_status status = gantry_memory_allocate(queue->device, GANTRY_MEMORY_DEVICE, backup->bytes, &copy);
    if (status == GANTRY_ERROR_MEMORY) {
        backup->on_host = true;
        copy = gantry_heap_allocate_aligned(backup->bytes, REGION_ALIGNMENT);
        status = copy ? GANTRY_OK
                      : GANTRY_FAIL(OUT_OF_MEMORY, "no room to copy the %" PRIu64 " bytes that the kernel may write",
                                    backup->bytes);
    }
    GANTRY_TRY(status);
    char *next = backup->copy = copy;
    for (size_t i = 0; i < regions.count; next += room_for(&regions.items[i++]))
        GANTRY_TRY(gantry_queue_copy(queue, next, regions.items[i].start, regions.items[i].bytes));
    return gantry_queue_wait(queue);
}

gantry_status gantry_backup_restore(const gantry_backup *backup) {
    const gantry_region *regions = backup->regions.items;
    const char *next = backup->copy;
    for (size_t i = 0; i < backup->regions.count; next += room_for(&regions[i++]))
        GANTRY_TRY(gantry_queue_copy(backup->queue, regions[i].start, next, regions[i].bytes));
    return GANTRY_OK;
}

void gantry_backup_free(gantry_backup *backup) {
    if (backup->on_host)
        gantry_heap_free(backup->copy);
    else if (backup->copy)
        gantry_memory_free(backup->queue->device, backup->copy);
    if (backup->staging && backup->queue->device->facts.lacks_pinned_memory)
        gantry_heap_free(backup->staging);
    else if (backup->staging)
        gantry_memory_free(backup->queue->device, backup->staging);
    *backup = (gantry_backup){0};
}

/* ---- Comparing --------------------------------------------------------------------------------------------------- */

/* Part of one region, on the host. */
typedef struct piece {
    const gantry_region *region;
    uint64_t offset, bytes;
    char *actual, *expected;
} piece;

static uint64_t piece_bytes(const gantry_backup *backup) {
    return gantry_min(backup->bytes, PIECE_BYTES);
}

static gantry_status fetch(const gantry_backup *backup, const gantry_region *region, const char *copy, uint64_t offset,
                           piece *p) {
    uint64_t room = piece_bytes(backup);
    *p = (piece){region, offset, gantry_min(room, region->bytes - offset), backup->staging, backup->staging + room};
    GANTRY_TRY(gantry_queue_copy(backup->queue, p->actual, region->start + offset, p->bytes));
    GANTRY_TRY(gantry_queue_copy(backup->queue, p->expected, copy + offset, p->bytes));
    return gantry_queue_wait(backup->queue);
}

/* Describes the first byte that differs, from `at` on. */
static void compare_bytes(const piece *p, uint64_t at, gantry_difference *difference) {
    if (memcmp(p->actual + at, p->expected + at, p->bytes - at) == 0) return;
    while (p->actual[at] == p->expected[at]) at++;
    uint32_t size = p->region->element_size;
    snprintf(difference->text, sizeof difference->text, "%s differs at %s %" PRIu64, p->region->name,
             size == 1 ? "byte" : "element", (p->offset + at) / size);
}

typedef struct deviation {
    double largest; /* of the finite values that were expected */
    double worst, actual, expected;
    uint64_t element;
} deviation;

static double float_at(const gantry_region *region, const void *data, uint64_t index) {
    if (region->element_size == sizeof(double)) return ((const double *)data)[index];
    if (region->element_size == sizeof(float)) return ((const float *)data)[index];
    return (region->is_bfloat ? gantry_bf16_to_double : gantry_f16_to_double)(((const uint16_t *)data)[index]);
}

/* A 16-bit float is mostly rounded from a float, so its last place is all that may differ. */
static double default_tolerance(const gantry_region *region) {
    if (region->element_size == sizeof(uint16_t)) return region->is_bfloat ? 8e-3 : 1e-3;
    return region->element_size == sizeof(float) ? 1e-5 : 1e-12;
}

static void measure_deviation(const piece *p, deviation *found) {
    uint32_t size = p->region->element_size;
    for (uint64_t i = 0, count = p->bytes / size; i < count; i++) {
        double actual = float_at(p->region, p->actual, i), expected = float_at(p->region, p->expected, i);
        if (fabs(expected) > found->largest && isfinite(expected)) found->largest = fabs(expected);
        if (actual == expected || (isnan(actual) && isnan(expected))) continue;
        double gap = isfinite(actual) && isfinite(expected) ? fabs(actual - expected) : INFINITY;
        if (gap > found->worst) *found = (deviation){found->largest, gap, actual, expected, p->offset / size + i};
    }
}

static gantry_status compare_floats(const gantry_backup *backup, const gantry_region *region, const char *copy,
                                    double tolerance, gantry_difference *difference) {
    deviation found = {0};
    piece p;
    for (uint64_t offset = 0; offset < region->bytes; offset += p.bytes) {
        GANTRY_TRY(fetch(backup, region, copy, offset, &p));
        measure_deviation(&p, &found);
        compare_bytes(&p, p.bytes - p.bytes % region->element_size, difference);
    }
    int digits = region->element_size == sizeof(double) ? 17 : region->element_size == sizeof(float) ? 9 : 5;
    if (tolerance == 0) tolerance = default_tolerance(region);
    if (found.worst > tolerance * found.largest)
        snprintf(difference->text, sizeof difference->text, "%s has %.*g at element %" PRIu64 ", not %.*g",
                 region->name, digits, found.actual, found.element, digits, found.expected);
    return GANTRY_OK;
}

/* Most results have the same bytes, which is by far the quicker test. */
static gantry_status compare_region(const gantry_backup *backup, const gantry_region *region, const char *copy,
                                    double tolerance, gantry_difference *difference) {
    piece p;
    for (uint64_t offset = 0; offset < region->bytes && !*difference->text; offset += p.bytes) {
        GANTRY_TRY(fetch(backup, region, copy, offset, &p));
        compare_bytes(&p, 0, difference);
    }
    if (!*difference->text || !region->floating || tolerance < 0) return GANTRY_OK;
    *difference->text = '\0';
    return compare_floats(backup, region, copy, tolerance, difference);
}

static gantry_status allocate_staging(gantry_device *device, uint64_t bytes, void **staging) {
    if (!device->facts.lacks_pinned_memory) return gantry_memory_allocate(device, GANTRY_MEMORY_PINNED, bytes, staging);
    *staging = gantry_heap_allocate_aligned(bytes, REGION_ALIGNMENT);
    return *staging ? GANTRY_OK : GANTRY_FAIL_MEMORY();
}

gantry_status gantry_backup_compare(gantry_backup *backup, double tolerance, gantry_difference *difference) {
    *difference->text = '\0';
    void *staging = backup->staging;
    if (!staging) GANTRY_TRY(allocate_staging(backup->queue->device, 2 * piece_bytes(backup), &staging));
    backup->staging = staging;

    const gantry_region *regions = backup->regions.items;
    const char *next = backup->copy;
    for (size_t i = 0; i < backup->regions.count && !*difference->text; next += room_for(&regions[i++]))
        GANTRY_TRY(compare_region(backup, &regions[i], next, tolerance, difference));
    return GANTRY_OK;
}
