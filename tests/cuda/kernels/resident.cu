/* Kernels of unlike appetites. Each returns at once if `slots` is null, so that the driver can be offered more groups
 * than fit with no risk of a hang. */
#include <cooperative_groups.h>

/* Every item writes a slot, and after the barrier reads that of an item in a distant group. */
__device__ __forceinline__ bool exchange_rounds(unsigned *slots) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    unsigned items = gridDim.x * blockDim.x, own = blockIdx.x * blockDim.x + threadIdx.x;
    bool right = true;
#pragma unroll 1
    for (unsigned turn = 1; turn <= 3; turn++) {
        slots[own] = own * 4 + turn;
        grid.sync();
        unsigned other = (own + turn * (items / 4) + 1) % items;
        right = slots[other] == other * 4 + turn && right;
        grid.sync();
    }
    return right;
}

extern "C" __global__ void exchange(unsigned *slots, unsigned *right_items) {
    if (slots && exchange_rounds(slots)) atomicAdd(right_items, 1u);
}

enum { HELD = 72 };

extern "C" __global__ void many_registers(unsigned *slots, unsigned *sum) {
    if (!slots) return;
    unsigned held[HELD], total = 0;
#pragma unroll
    for (int i = 0; i < HELD; i++) held[i] = slots[i];
    for (unsigned turn = 0; turn < slots[HELD]; turn++)
#pragma unroll
        for (int i = 0; i < HELD; i++) held[i] = held[i] * held[(i + 7) % HELD] + turn;
#pragma unroll
    for (int i = 0; i < HELD; i++) total += held[i];
    *sum = total;
}

extern "C" __global__ void static_tile(unsigned *slots, unsigned *result) {
    __shared__ unsigned tile[5000];
    if (!slots) return;
    tile[slots[threadIdx.x]] = threadIdx.x;
    __syncthreads();
    *result = tile[slots[0]];
}
