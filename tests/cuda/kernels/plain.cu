extern "C" __global__ void write_last_group(unsigned *id) {
    if (blockIdx.x != gridDim.x - 1 || blockIdx.y != gridDim.y - 1 || blockIdx.z != gridDim.z - 1) return;
    id[0] = blockIdx.x;
    id[1] = blockIdx.y;
    id[2] = blockIdx.z;
}

extern "C" __global__ void increment(unsigned *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x]++;
}
