#include <gantry/kernel.h>

/* Knowing the size lets the compiler give each item all the registers that such a group can have. */
#ifndef GROUP_SIZE
#define GROUP_SIZE 256
#endif

/* Solves A x = b for a symmetric positive-definite A in compressed rows, by conjugate gradients with a Jacobi
 * preconditioner, in one cooperative launch of any size. `r` holds b at first, and the residual afterwards; `p` and `q`
 * are room for the search direction and for A p.
 *
 * An item keeps to its own rows of every vector but `p`. Every item gets the same result from a grid reduction, so all
 * take the same path through the loop. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(GROUP_SIZE) void conjugate_gradient(
    gantry_group_item item, uint32_t rows, GANTRY_GLOBAL const uint32_t *restrict row_starts,
    GANTRY_GLOBAL const uint32_t *restrict columns, GANTRY_GLOBAL const double *restrict values,
    GANTRY_GLOBAL const double *restrict diagonal, GANTRY_GLOBAL double *restrict x, GANTRY_GLOBAL double *restrict r,
    GANTRY_GLOBAL double *p, GANTRY_GLOBAL double *restrict q, double tolerance, uint32_t max_iterations,
    GANTRY_GLOBAL uint32_t *iterations) {
    const uint32_t first = (uint32_t)item.id[0], stride = (uint32_t)item.size[0];

    /* With z = r / diagonal, these are the dot products r.r and r.z. */
    enum { RR, RZ };
    double dots[2] = {0, 0};
    for (uint32_t i = first; i < rows; i += stride) {
        x[i] = 0;
        p[i] = r[i] / diagonal[i];
        dots[RR] += r[i] * r[i];
        dots[RZ] += r[i] * p[i];
    }
    gantry_grid_reduce_add_each_f64(item, dots, 2); /* a reduction is a barrier too, so all of p is now visible */
    const double goal = tolerance * tolerance * dots[RR];

    uint32_t iteration = 0;
    for (; dots[RR] > goal && iteration < max_iterations; iteration++) {
        double pq = 0;
        for (uint32_t i = first; i < rows; i += stride) {
            double sum = 0;
            for (uint32_t k = row_starts[i]; k < row_starts[i + 1]; k++) sum += values[k] * p[columns[k]];
            q[i] = sum;
            pq += p[i] * sum;
        }
        pq = gantry_grid_reduce_add_f64(item, pq);
        if (!(pq > 0)) break; /* A is not positive definite */

        const double old_rz = dots[RZ], step = old_rz / pq;
        dots[RR] = dots[RZ] = 0;
        for (uint32_t i = first; i < rows; i += stride) {
            x[i] += step * p[i];
            r[i] -= step * q[i];
            dots[RR] += r[i] * r[i];
            dots[RZ] += r[i] * (r[i] / diagonal[i]);
        }
        gantry_grid_reduce_add_each_f64(item, dots, 2);

        for (uint32_t i = first; i < rows; i += stride) p[i] = r[i] / diagonal[i] + dots[RZ] / old_rz * p[i];
        gantry_grid_barrier(item); /* the next product reads other items' rows of p */
    }
    if (first == 0) *iterations = iteration;
}
