/* Finding the memory that a launch may write. */
#ifndef GANTRY_TUNE_WRITTEN_H
#define GANTRY_TUNE_WRITTEN_H

#include "core/kernel.h"

/* A run of memory that holds one type. */
typedef struct gantry_region {
    char *start;
    uint64_t bytes;
    uint32_t element_size; /* 1 if unknown */
    bool floating;
    char name[96]; /* "argument 2 ('y')" */
} gantry_region;

/* No two overlap. */
typedef struct gantry_regions {
    gantry_region *items;
    size_t count;
} gantry_regions;

/* Lists `options->written`, and each allocation that an argument can write to, cut where any argument points. Refuses
 * a pointer into neither. The launch's arguments have been checked. */
gantry_status gantry_written_find(const gantry_kernel *kernel, const gantry_launch_desc *launch,
                                  const gantry_tune_options *options, gantry_arena *arena, gantry_regions *regions);

#endif
