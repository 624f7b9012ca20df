/* A x = b on the GPU, where b is A times a vector of ones. */
#ifndef BENCH_SOLVER_SYSTEM_H
#define BENCH_SOLVER_SYSTEM_H

#include "sparse/matrix.h"

#define SOLVER_TOLERANCE 1e-8

typedef struct linear_system {
    const char *name;
    const sparse_matrix *matrix;
    uint32_t max_iterations;
    bool converges;           /* if not, every solver stops at max_iterations... */
    double expected_residual; /* ...and must get the residual that the first got */
    double *host_diagonal, *host_b, *host_x;

    uint32_t *row_starts, *columns, *iterations;
    double *values, *diagonal, *b, *x, *r, *p, *q;
} linear_system;

/* `iterations` is how many to run, or 0 to reach the tolerance. The device's memory is the GPU workspace's. */
linear_system system_create(const char *name, const sparse_matrix *matrix, uint32_t iterations);
void system_destroy(linear_system *self);

/* Queues a copy of b to r, and poison for all that a solver writes. */
void system_reset(linear_system *self);

/* Checks x by its residual on the host. */
void system_check(linear_system *self, const char *solver, uint32_t iterations);

#endif
