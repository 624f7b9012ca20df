/* Expectations about the shape of a launch, for the kernels of kernels/ids.c and their twins in native languages.
 * Each supplies the launch's arguments itself, and waits for it. */
#ifndef TESTS_CONFORMANCE_HARNESS_SHAPES_H
#define TESTS_CONFORMANCE_HARNESS_SHAPES_H

#include "harness/check.h"

/* For a visit_* kernel: every item runs once and sees the right ids and sizes, and no other item runs. */
#define EXPECT_VISITS(kernel, ...) check_visits(kernel, LAUNCH(__VA_ARGS__))
void check_visits(gantry_kernel *kernel, const gantry_launch_desc *launch);

/* For a kernel that writes its shape: it sees the group size that was suggested and planned, and the planned groups. */
#define EXPECT_PLANNED_SHAPE(kernel, ...) check_planned_shape(kernel, LAUNCH(__VA_ARGS__))
gantry_plan check_planned_shape(gantry_kernel *kernel, const gantry_launch_desc *launch);

/* The next of a fixed series of ranges in 1 to 3 dimensions, of up to about 100,000 items. `state` starts at 0. */
gantry_extent check_next_range(uint64_t *state);

#endif
