/* Each group writes the size of its cluster and its rank there. This compiles only for sm_90 and later. */
static __device__ void write_cluster(unsigned *places) {
    unsigned size, rank;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    if (threadIdx.x == 0) places[2 * blockIdx.x] = size, places[2 * blockIdx.x + 1] = rank;
}

extern "C" __global__ void any_cluster(unsigned *places) {
    write_cluster(places);
}

extern "C" __global__ void __cluster_dims__(2, 1, 1) clusters_of_2(unsigned *places) {
    write_cluster(places);
}
