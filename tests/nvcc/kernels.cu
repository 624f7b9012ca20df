// Kernels whose facts readers.c knows. The build compiles this file to PTX and cubins in several ways.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>

namespace cg = cooperative_groups;

extern __shared__ float scratch[];

struct padded {
    double value;
    char tag;
};

struct large {
    char bytes[5000];
};

extern "C" __global__ void plain(float *x, const float *y, int n, char c, double d, padded p, short s) {
    x[threadIdx.x] = y[n] + c + d + p.value + p.tag + s;
}

__global__ void empty() {}

__global__ void large_parameters(char c, large block, int *x) {
    *x = block.bytes[*x] + c;
}

__device__ __noinline__ float read_scratch(int i) {
    return scratch[i];
}

__device__ __noinline__ float recurse(int i) {
    return i < 2 ? read_scratch(i) : recurse(i - 1) * recurse(i - 2);
}

__global__ void direct_scratch(float *x) {
    scratch[threadIdx.x] = *x;
    __syncthreads();
    *x = scratch[0];
}

__global__ void helper_scratch(float *x, int i) {
    *x = recurse(i);
}

__global__ void static_local(float *x) {
    __shared__ float tile[300];
    tile[threadIdx.x] = *x;
    __syncthreads();
    *x = tile[299 - threadIdx.x];
}

#ifdef __CUDACC_RDC__
extern __shared__ float defined_elsewhere[16];
extern __device__ float also_elsewhere(int);

__global__ void extern_static_local(float *x) {
    *x = defined_elsewhere[threadIdx.x];
}

__global__ void extern_call(float *x) {
    *x = also_elsewhere(1);
}
#endif

__global__ void named_barriers(float *x) {
    asm volatile("bar.sync 4, 64;");
    *x = 1;
}

__global__ void grid_sync(float *x) {
    x[blockIdx.x] = 1;
    cg::this_grid().sync();
    *x = x[1];
}

__device__ __noinline__ void wait_for(const cg::grid_group &grid) {
    cg::sync(grid);
}

__global__ void helper_grid_sync() {
    wait_for(cg::this_grid());
}

__global__ void split_grid_sync(float *x) {
    cg::grid_group grid = cg::this_grid();
    auto token = grid.barrier_arrive();
    *x = 1;
    grid.barrier_wait(std::move(token));
}

__global__ void guarded_grid_sync() {
    cg::grid_group grid = cg::this_grid();
    if (grid.is_valid()) grid.sync();
}

__global__ void grid_is_valid(int *x) {
    *x = cg::this_grid().is_valid();
}

__global__ void grid_rank(int *x) {
    x[cg::this_grid().thread_rank()] = 1;
}

__global__ void grid_rank_and_atomics(unsigned *x) {
    cg::grid_group grid = cg::this_grid();
    if (!grid.is_valid()) __trap();
    __syncthreads();
    __threadfence();
    atomicAdd(x + grid.thread_rank(), blockIdx.x ? 1 : 0x80000000 - (gridDim.x - 1));
}

__device__ __noinline__ void wait_for_any(const cg::thread_group &group) {
    group.sync();
}

// It reaches all the code of a grid barrier, and never runs it.
__global__ void generic_block_sync(int *x) {
    *x = cg::this_grid().is_valid();
    wait_for_any(cg::this_thread_block());
}

__global__ void tile_sync(int *x, int size) {
    *x = cg::this_grid().is_valid();
    cg::tiled_partition(cg::this_thread_block(), size).sync();
}

__global__ void own_grid_barrier(unsigned *arrived) {
    atomicAdd(arrived, 1);
    while (*(volatile unsigned *)arrived < gridDim.x) continue;
}

__global__ void histogram(unsigned *bins) {
    atomicAdd(bins + cg::this_grid().thread_rank() % 16, 1);
}

__global__ void library_calls(int **x, int n) {
    printf("scratch %d\n", n);
    assert(n > 0);
    *x = (int *)malloc(n);
    free(x[1]);
}

__global__ void indirect(float (*function)(int), float *x) {
    *x = function(1);
}

__device__ float (*table[])(int) = {read_scratch, recurse};

__global__ void __launch_bounds__(256, 2) bounded(float *x) {
    *x = 1;
}

#if __CUDA_ARCH__ >= 900
__global__ void __cluster_dims__(2, 1, 1) clustered(float *x) {
    *x = 1;
}

__global__ void __launch_bounds__(128, 1, 4) cluster_bounded(float *x) {
    *x = 1;
}

#if __CUDACC_VER_MAJOR__ >= 13
__global__ void __cluster_dims__() any_cluster(float *x) {
    *x = 1;
}

__global__ void __block_size__((32, 2, 1)) required(float *x) {
    *x = 1;
}
#endif
#endif

namespace blas {
template <typename T, int N> __global__ void scale(T *x) {
    *x *= N;
}
template __global__ void scale<float, 4>(float *);
} // namespace blas
