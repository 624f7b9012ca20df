/* Copies of the memory that a launch writes: to put it back, and to compare results with. */
#ifndef GANTRY_TUNE_BACKUP_H
#define GANTRY_TUNE_BACKUP_H

#include "core/queue.h"
#include "tune/written.h"

/* A zeroed backup is empty, and may be freed. */
typedef struct gantry_backup {
    gantry_queue *queue;
    gantry_regions regions; /* the caller's */
    uint64_t bytes;
    char *copy;    /* of one region after another */
    bool on_host;  /* since the device had no room */
    char *staging; /* for comparing; pinned, where the device has such memory */
} gantry_backup;

/* Copies the regions as they are once the queue's work is done. Blocks. The caller frees `backup` either way. */
gantry_status gantry_backup_take(gantry_queue *queue, gantry_regions regions, gantry_backup *backup);

/* Queues the copies back. */
gantry_status gantry_backup_restore(const gantry_backup *backup);

/* Empty where there is none. */
typedef struct gantry_difference {
    char text[256];
} gantry_difference;

/* The tolerance with which only the same bytes agree. Others are as in gantry_tune_options. */
#define GANTRY_SAME_BYTES (-1.0)

/* Compares the regions, once the queue's work is done, with the backup. Blocks. */
gantry_status gantry_backup_compare(gantry_backup *backup, double tolerance, gantry_difference *difference);

/* The queue must be done with it. */
void gantry_backup_free(gantry_backup *backup);

#endif
