/* A twin of `exchange` in cooperative.c, on NVIDIA's own grid barrier. */
#include <cooperative_groups.h>

extern "C" __global__ void exchange(unsigned *slots, unsigned *right_items) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    unsigned items = gridDim.x * blockDim.x, own = blockIdx.x * blockDim.x + threadIdx.x;
    bool right = true;
    for (unsigned turn = 1; turn <= 3; turn++) {
        slots[own] = own * 4 + turn;
        grid.sync();
        unsigned other = (own + turn * (items / 4) + 1) % items;
        right = slots[other] == other * 4 + turn && right;
        grid.sync();
    }
    if (right) atomicAdd(right_items, 1u);
}

/* It looks at the grid but never waits for it. */
extern "C" __global__ void count_items(unsigned *count) {
    if (cooperative_groups::this_grid().thread_rank() == 0) *count = gridDim.x * blockDim.x;
}
