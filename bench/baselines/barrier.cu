// The twins of kernels/barrier.c.
#include "grid_sum.cuh"

extern "C" __global__ void relay(int barriers, int mask, unsigned *slots, unsigned *out) {
    cg::grid_group grid = cg::this_grid();
    unsigned next = (blockIdx.x + 1) % gridDim.x, side = 0, value = blockIdx.x;
    bool carries = threadIdx.x == blockDim.x - 1;
    for (int i = 0; i < barriers; i++) {
        bool passes = carries && (i & mask) == 0;
        if (passes) slots[side + blockIdx.x] = value;
        grid.sync();
        if (passes) {
            value = 3 * slots[side + next] + 1;
            side = gridDim.x - side;
        }
    }
    if (carries) out[blockIdx.x] = value;
}

extern "C" __global__ void sums(int count, double *out, double *partials) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    double total = 0;
    for (int i = 0; i < count; i++) {
        double value[1] = {(double)(id + i)};
        grid_sum(value, partials + i % 2 * gridDim.x);
        total += value[0];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
