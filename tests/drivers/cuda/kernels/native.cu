/* The test driver runs none of these; only what they take and use matters. */

extern "C" __global__ void plain(unsigned *data) {
    *data = 1;
}

extern "C" __global__ void mixed(char small, double wide, short half) {}

/* 4,096 bytes of static local memory, and scratch. */
extern "C" __global__ void tiled(unsigned *data) {
    __shared__ unsigned tile[1024];
    extern __shared__ unsigned scratch[];
    tile[threadIdx.x] = scratch[threadIdx.x];
    __syncthreads();
    *data = tile[*data];
}
