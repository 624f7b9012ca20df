#include "grid_sum.cuh"

#define PARAMETERS                                                                                                    \
    int rows, const int *__restrict__ row_starts, const int *__restrict__ columns, const double *__restrict__ values, \
        const double *__restrict__ diagonal, double *__restrict__ x, double *__restrict__ r, double *p,               \
        double *__restrict__ q, double tolerance, int max_iterations, int *iterations, double *partials
#define ARGUMENTS \
    rows, row_starts, columns, values, diagonal, x, r, p, q, tolerance, max_iterations, iterations, partials

// The twin of examples/kernels/conjugate_gradient.c. `partials` has room for three values from each block.
static __device__ __forceinline__ void solve(PARAMETERS) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
    double dots[2] = {}, &rr = dots[0], &rz = dots[1];
    for (int i = first; i < rows; i += stride) {
        x[i] = 0;
        p[i] = r[i] / diagonal[i];
        rr += r[i] * r[i];
        rz += r[i] * p[i];
    }
    grid_sum(dots, partials + gridDim.x);
    const double goal = tolerance * tolerance * rr;

    int iteration = 0;
    for (; rr > goal && iteration < max_iterations; iteration++) {
        double pq[1] = {};
        for (int i = first; i < rows; i += stride) {
            double sum = 0;
            for (int k = row_starts[i]; k < row_starts[i + 1]; k++) sum += values[k] * p[columns[k]];
            q[i] = sum;
            pq[0] += p[i] * sum;
        }
        grid_sum(pq, partials);
        if (!(pq[0] > 0)) break;

        const double step = rz / pq[0], old_rz = rz;
        rr = rz = 0;
        for (int i = first; i < rows; i += stride) {
            x[i] += step * p[i];
            r[i] -= step * q[i];
            rr += r[i] * r[i];
            rz += r[i] * (r[i] / diagonal[i]);
        }
        grid_sum(dots, partials + gridDim.x);

        for (int i = first; i < rows; i += stride) p[i] = r[i] / diagonal[i] + rz / old_rz * p[i];
        cg::this_grid().sync();
    }
    if (first == 0) *iterations = iteration;
}

// Left alone, nvcc unrolls the loops into so many registers that few threads fit. The benchmark takes the best of
// these.
extern "C" __global__ void solve_unbounded(PARAMETERS) {
    solve(ARGUMENTS);
}

extern "C" __global__ void __launch_bounds__(1024) solve_in_64_registers(PARAMETERS) {
    solve(ARGUMENTS);
}

extern "C" __global__ void __launch_bounds__(512, 3) solve_in_40_registers(PARAMETERS) {
    solve(ARGUMENTS);
}

// This keeps the scalars of the cuSPARSE and cuBLAS solver on the device.
extern "C" __global__ void divide(const double *numerator, const double *denominator, double *quotient,
                                  double *negated) {
    *quotient = *numerator / *denominator;
    *negated = -*quotient;
}
