#include <hip/hip_runtime.h>
#include <stdint.h>

#include <cmath>

struct pair {
    char tag;
    double weight;
};

extern "C" __global__ void plain(float *data) {
    data[blockIdx.x] = std::sqrt(data[0]);
}

extern "C" __global__ void __launch_bounds__(256) staged(char tag, pair by, const float *__restrict__ in, float *out) {
    extern __shared__ float tile[];
    __shared__ float fixed[256];
    fixed[threadIdx.x] = tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[blockDim.x - 1] + fixed[tag] * by.weight;
}

/* With the six that gfx942 keeps for itself, it has 92 scalar registers. */
extern "C" __global__ void scalar_heavy() {
    asm volatile("" ::: "s85");
}

extern "C" __global__ void __launch_bounds__(256) vector_heavy() {
    asm volatile("" ::: "v129");
}

/* It uses next to no registers, but claims enough to keep others off its SIMD. */
extern "C" __global__ void __launch_bounds__(256) __attribute__((amdgpu_waves_per_eu(1, 2))) lonely() {
}

namespace blas {
template <typename T> __global__ void scale(T by, T *data) {
    data[threadIdx.x] *= by;
}
} // namespace blas
