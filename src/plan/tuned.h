/* The shapes that tuning has found, which are an input to the planner. */
#ifndef GANTRY_PLAN_TUNED_H
#define GANTRY_PLAN_TUNED_H

#include <stdint.h>

enum { GANTRY_MAX_ITEMS_PER_THREAD = 256 };

/* All that the planner is free to choose. */
typedef struct gantry_launch_shape {
    uint32_t group_size[3];
    uint32_t items_per_thread; /* from 1 */
} gantry_launch_shape;

/* Ranges are alike if each of their sizes rounds up to the same power of two. */
typedef struct gantry_size_class {
    uint8_t log2_size[3];
} gantry_size_class;

gantry_size_class gantry_size_class_of(const uint64_t range[3]);

/* It is advice: a range that it doesn't suit gets the automatic shape. */
typedef struct gantry_tuned_shape {
    gantry_size_class size_class;
    gantry_launch_shape shape;
} gantry_tuned_shape;

#endif
