/* A kernel's residency over group sizes and amounts of scratch. */
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "json.h"
#include "target.h"

enum { SWEEP_MAX_STEPS = 16 };

typedef struct sweep_cell {
    uint64_t scratch_bytes; /* with any for each item */
    uint32_t groups;        /* resident together */
    uint32_t limited_by;    /* a gantry_resource */
} sweep_cell;

typedef struct sweep_row {
    uint32_t group_size[3];
    uint64_t items;
    char label[40];
    sweep_cell cells[SWEEP_MAX_STEPS];
} sweep_row;

typedef struct residency_sweep {
    const launch_target *target;
    uint32_t row_count, column_count;
    sweep_row rows[SWEEP_MAX_STEPS];
    struct {
        uint64_t bytes;
        char label[24];
    } scratch[SWEEP_MAX_STEPS];
    uint64_t most_items; /* resident, in any cell; at least 1 */
} residency_sweep;

/* Plans `launch`, which has no extent, at each step. Its own group size or scratch, if it has one, is the only step. */
bool sweep_make(const launch_target *target, gantry_launch_desc launch, residency_sweep *sweep);

/* A cell's resident items, as a share of the most: from 0 to 1. */
double sweep_fullness(const residency_sweep *sweep, const sweep_row *row, uint32_t column);

void sweep_print(const residency_sweep *sweep);
void sweep_write_json(const residency_sweep *sweep, json_writer *json);
bool sweep_save_svg(const residency_sweep *sweep, const char *path);

#endif
