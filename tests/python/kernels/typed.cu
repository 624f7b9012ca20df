#ifdef HALVES
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

typedef float real;
struct point {
    float x, y, z;
};
struct mixed {
    float a;
    int b;
};
struct room {
    unsigned char bytes[16];
};

extern "C" __global__ void floats(const real *from, real *to) {
    to[threadIdx.x] = from[threadIdx.x];
}
template <class T> __global__ void takes(T *array) {}
template <class T> __global__ void stores(T value, T *out) {
    *out = value;
}
__global__ void mangled(int n, const float *from, float *to) {}
extern "C" __global__ void bare(int n, float *to) {}
