/* The twin of examples/kernels/conjugate_gradient.c in OpenMP, built with -O3 -march=native. */
#ifndef BENCH_CPU_SOLVER_H
#define BENCH_CPU_SOLVER_H

#include "sparse/matrix.h"

/* The kernel's arguments, with the same meanings. */
typedef struct solver_arguments {
    sparse_matrix a;
    double *diagonal, *x, *r, *p, *q;
    double tolerance;
    uint32_t max_iterations;
    uint32_t *iterations;
} solver_arguments;

void solve_with_openmp(const solver_arguments *given, uint32_t threads);

#endif
