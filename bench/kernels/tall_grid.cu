/* One group for each row, laid along x and along y. */
static __device__ void add_row(unsigned row, unsigned width, unsigned *data) {
    for (unsigned column = threadIdx.x; column < width; column += blockDim.x) data[(size_t)row * width + column] += row;
}

extern "C" __global__ void along_x(unsigned width, unsigned *data) {
    add_row(blockIdx.x, width, data);
}

extern "C" __global__ void along_y(unsigned width, unsigned *data) {
    add_row(blockIdx.y, width, data);
}
