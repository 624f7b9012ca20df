// Kernels that prepare and check the GPU's workloads, whose arrays are too large to pass through the host.
#include <cuda_bf16.h>
#include <stdint.h>

#include "../cuda/element.h"

static __device__ uint64_t now() {
    uint64_t nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

extern "C" __global__ void stall(uint64_t nanoseconds) {
    for (uint64_t start = now(); now() - start < nanoseconds;) {
    }
}

static __device__ uint32_t scramble(uint64_t bits) {
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
    return bits >> 32;
}

// Floating-point values are between 0.5 and 1.5, and words are under `count`, so that they can serve as indices.
extern "C" __global__ void randomize(void *array, element type, uint32_t count, uint32_t seed) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    uint32_t bits = scramble((uint64_t)seed << 32 | i);
    switch (type) {
    case ELEMENT_BYTE: ((uint8_t *)array)[i] = bits; break;
    case ELEMENT_WORD: ((uint32_t *)array)[i] = bits % count; break;
    case ELEMENT_FLOAT: ((float *)array)[i] = 0.5f + bits * 0x1p-32f; break;
    case ELEMENT_DOUBLE: ((double *)array)[i] = 0.5 + bits * 0x1p-32; break;
    case ELEMENT_BFLOAT: ((__nv_bfloat16 *)array)[i] = 0.5f + bits * 0x1p-32f; break;
    }
}

template <typename T>
static __device__ bool agree(const void *expected, const void *actual, uint32_t i, tolerance more, double share) {
    double wanted = (double)((const T *)expected)[i], got = (double)((const T *)actual)[i];
    return fabs(got - wanted) <= (share + more.share) * fabs(wanted) + more.amount;
}

extern "C" __global__ void count_differences(const void *expected, const void *actual, element type, uint32_t count,
                                             tolerance more, uint32_t *differences) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    bool same = false;
    switch (type) {
    case ELEMENT_BYTE: same = agree<uint8_t>(expected, actual, i, more, 0); break;
    case ELEMENT_WORD: same = agree<uint32_t>(expected, actual, i, more, 0); break;
    case ELEMENT_FLOAT: same = agree<float>(expected, actual, i, more, 1e-5); break;
    case ELEMENT_DOUBLE: same = agree<double>(expected, actual, i, more, 1e-14); break;
    case ELEMENT_BFLOAT: same = agree<__nv_bfloat16>(expected, actual, i, more, 0x1p-7); break;
    }
    if (!same) atomicAdd(differences, 1);
}
