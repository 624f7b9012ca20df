// Gantry compiles this too, as its native kernel. It is launched in whole groups.
extern "C" __global__ void accumulate(unsigned a, const unsigned *__restrict__ x, unsigned *__restrict__ y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += a * x[i];
}
