// CuPy's kernel, and Gantry's native one. It is launched in whole groups.
extern "C" __global__ void add(const int *x, const int *y, int *sums) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[i] += x[i] + y[i];
}
