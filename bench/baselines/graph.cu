// The twin of kernels/graph.c.

extern "C" __global__ void advance(unsigned step, const unsigned *__restrict__ in, unsigned *__restrict__ out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[n - 1 - i] + step;
}
