// A sum over the grid with cooperative groups, which costs one grid.sync() and is the same from run to run.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

template <int N> __device__ void block_sum(double (&values)[N], double (&warp_sums)[N][32]) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    for (int k = 0; k < N; k++) {
        double sum = cg::reduce(warp, values[k], cg::plus<double>());
        if (warp.thread_rank() == 0) warp_sums[k][warp.meta_group_rank()] = sum;
    }
    block.sync();
    bool has_sum = warp.thread_rank() < warp.meta_group_size();
    for (int k = 0; k < N; k++)
        values[k] = cg::reduce(warp, has_sum ? warp_sums[k][warp.thread_rank()] : 0.0, cg::plus<double>());
}

// Every thread gets the N sums. `partials` has room for N values from each block, and another grid.sync() must pass
// before the same room is used again.
template <int N> __device__ void grid_sum(double (&values)[N], double *partials) {
    __shared__ double warp_sums[2][N][32];
    block_sum(values, warp_sums[0]);
    if (threadIdx.x == 0)
        for (int k = 0; k < N; k++) partials[k * gridDim.x + blockIdx.x] = values[k];
    cg::this_grid().sync();
    for (int k = 0; k < N; k++) values[k] = 0;
    for (int i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        for (int k = 0; k < N; k++) values[k] += partials[k * gridDim.x + i];
    block_sum(values, warp_sums[1]);
}
