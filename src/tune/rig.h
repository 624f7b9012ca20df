/* Running one launch with many kernels, each from the same memory: to time them, and to check their results. */
#ifndef GANTRY_TUNE_RIG_H
#define GANTRY_TUNE_RIG_H

#include "tune/backup.h"

typedef struct gantry_rig {
    gantry_queue *queue;
    const gantry_launch_desc *launch;
    double tolerance;
    gantry_arena arena;
    gantry_backup before, after; /* the untuned launch */
    bool touched;                /* the memory has been saved, and may have changed since */
    uint32_t samples, batch;     /* a measurement is the median of `samples` timings of `batch` launches each */
} gantry_rig;

/* Saves the memory, and takes the results of `untuned` as the right ones once it has given them twice. The caller
 * closes the rig either way. */
gantry_status gantry_rig_open(gantry_queue *queue, gantry_kernel *untuned, const gantry_launch_desc *launch,
                              const gantry_tune_options *options, gantry_rig *rig);

/* Restores the memory. Gives `status`, unless restoring fails. */
gantry_status gantry_rig_close(gantry_rig *rig, gantry_status status);

/* Runs the launch once, which times it roughly. */
gantry_status gantry_rig_run(gantry_rig *rig, gantry_kernel *kernel, uint64_t *nanoseconds);

/* Compares what gantry_rig_run has just left with the right results. */
gantry_status gantry_rig_check(gantry_rig *rig, gantry_difference *difference);

/* The time of one launch, from as many as it takes to see past the clock's noise. */
gantry_status gantry_rig_measure(gantry_rig *rig, gantry_kernel *kernel, uint64_t *nanoseconds);

/* Sorts the values. `count` is not 0. */
uint64_t gantry_median(uint64_t *values, uint32_t count);

#endif
