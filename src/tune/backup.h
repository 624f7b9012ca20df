/* Copies of the memory that a launch writes: to put it back, and to compare results with. */
#ifndef GANTRY_TUNE_BACKUP_H
#define GANTRY_TUNE_BACKUP_H

#include "core/kernel.h"
#include "core/queue.h"

/* A run of memory that holds one type. */
typedef struct gantry_region {
    char *start;
    uint64_t bytes;
    uint32_t element_size; /* 1 if unknown */
    bool floating, is_bfloat;
    char name[96]; /* "argument 2 ('y')" */
} gantry_region;

/* No two overlap. */
typedef struct gantry_regions {
    gantry_region *items;
    size_t count;
} gantry_regions;

/* Lists `options->written`, each allocation that an argument can write to, cut where any argument points, and the
 * program's variables that aren't constant. Refuses a pointer into neither. The launch's arguments have been checked.
 */
gantry_status gantry_written_find(const gantry_kernel *kernel, const gantry_launch_desc *launch,
                                  const gantry_tune_options *options, gantry_arena *arena, gantry_regions *regions);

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
