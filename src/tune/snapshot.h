/* Copies of the memory that a launch writes: to put it back, and to compare results with. */
#ifndef GANTRY_TUNE_SNAPSHOT_H
#define GANTRY_TUNE_SNAPSHOT_H

#include "core/queue.h"
#include "tune/written.h"

/* A zeroed snapshot is empty, and may be freed. */
typedef struct gantry_snapshot {
    gantry_queue *queue;
    gantry_regions regions; /* the caller's */
    uint64_t bytes;
    char *copy;    /* of one region after another */
    bool on_host;  /* since the device had no room */
    char *staging; /* for comparing; pinned, where the device has such memory */
} gantry_snapshot;

/* Copies the regions as they are once the queue's work is done. Blocks. The caller frees `snapshot` either way. */
gantry_status gantry_snapshot_take(gantry_queue *queue, gantry_regions regions, gantry_snapshot *snapshot);

/* Queues the copies back. */
gantry_status gantry_snapshot_restore(const gantry_snapshot *snapshot);

/* Empty where there is none. */
typedef struct gantry_difference {
    char text[256];
} gantry_difference;

/* The tolerance with which only the same bytes agree. Others are as in gantry_tune_options. */
#define GANTRY_SAME_BYTES (-1.0)

/* Compares the regions, once the queue's work is done, with the snapshot. Blocks. */
gantry_status gantry_snapshot_compare(gantry_snapshot *snapshot, double tolerance, gantry_difference *difference);

/* The queue must be done with it. */
void gantry_snapshot_free(gantry_snapshot *snapshot);

#endif
