extern "C" __global__ void affine(float a, double b, int c, long long d, const float *x, float *y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + (float)b + c + d;
}
