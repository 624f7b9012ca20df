/* The arrays of kernels/launch.c, a small kernel whose result tells exactly how many times it ran. */
#ifndef BENCH_SUPPORT_TALLY_H
#define BENCH_SUPPORT_TALLY_H

#include "support/workspace.h"

#define TALLY_PATH KERNEL_PATH("launch.c")
#define TALLY_KERNEL "accumulate"

enum { TALLY_ITEMS = 1024, TALLY_FACTOR = 3 };

typedef struct tally {
    workspace *space;
    uint32_t *x, *y;
    uint32_t launches; /* whoever launches the kernel counts here */
} tally;

#define TALLY_LAUNCH(self) \
    GANTRY_LAUNCH(GANTRY_RANGE(TALLY_ITEMS), GANTRY_ARGS((uint32_t)TALLY_FACTOR, (self)->x, (self)->y))

/* The arrays are the workspace's. */
tally tally_create(workspace *space);
void tally_launch(tally *self, gantry_kernel *kernel, uint32_t count);

/* Waits for the queue. */
void tally_check(const tally *self, const char *name);

#endif
