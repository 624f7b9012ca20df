#include "cpu/solver.h"

#include <stddef.h>

/* Each phase between the kernel's grid barriers is one parallel loop. */
void solve_with_openmp(const solver_arguments *given, uint32_t threads) {
    const uint32_t rows = given->a.rows, *row_starts = given->a.row_starts, *columns = given->a.columns;
    const double *values = given->a.values, *diagonal = given->diagonal;
    double *x = given->x, *r = given->r, *p = given->p, *q = given->q;
    (void)threads; /* unused without OpenMP */

    double rr = 0, rz = 0;
#pragma omp parallel for simd reduction(+ : rr, rz) num_threads(threads)
    for (size_t i = 0; i < rows; i++) {
        x[i] = 0;
        p[i] = r[i] / diagonal[i];
        rr += r[i] * r[i];
        rz += r[i] * p[i];
    }
    const double goal = given->tolerance * given->tolerance * rr;

    uint32_t iteration = 0;
    for (; rr > goal && iteration < given->max_iterations; iteration++) {
        double pq = 0;
#pragma omp parallel for reduction(+ : pq) num_threads(threads)
        for (size_t i = 0; i < rows; i++) {
            double sum = 0;
            for (uint32_t k = row_starts[i]; k < row_starts[i + 1]; k++) sum += values[k] * p[columns[k]];
            q[i] = sum;
            pq += p[i] * sum;
        }
        if (!(pq > 0)) break;

        const double old_rz = rz, step = old_rz / pq;
        rr = rz = 0;
#pragma omp parallel for simd reduction(+ : rr, rz) num_threads(threads)
        for (size_t i = 0; i < rows; i++) {
            x[i] += step * p[i];
            r[i] -= step * q[i];
            rr += r[i] * r[i];
            rz += r[i] * (r[i] / diagonal[i]);
        }

        const double turn = rz / old_rz;
#pragma omp parallel for simd num_threads(threads)
        for (size_t i = 0; i < rows; i++) p[i] = r[i] / diagonal[i] + turn * p[i];
    }
    *given->iterations = iteration;
}
