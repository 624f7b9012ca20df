#ifndef STEP
#define STEP 1
#endif
#ifndef ROOM
#define ROOM 4
#endif

__constant__ unsigned weights[4] = {1, 2, 3, 4};
__constant__ unsigned step = STEP;
static __constant__ unsigned bias = 7;
__device__ unsigned counter, room[ROOM];

namespace outer {
namespace inner {
__device__ double total = 1.5;
}
} // namespace outer

template <class T> __device__ T latest;

/* It takes a generic pointer, which may lead to a constant. */
__device__ __noinline__ unsigned element(const unsigned *array, unsigned index) {
    return array[index];
}

__device__ unsigned weigh() {
    unsigned index = threadIdx.x % 4;
    atomicAdd(&counter, 1);
    return 100 * weights[index] + 10 * element(weights, index) + bias;
}

__global__ void plain(unsigned *out) {
    out[threadIdx.x] = weigh();
}

template <class T> __global__ void instance(T *out) {
    out[threadIdx.x] = weigh();
    if (threadIdx.x == 0) latest<T> = out[0];
}

__global__ void double_total(unsigned *out) {
    outer::inner::total *= 2;
    *out = element(room, 0) + element(&step, 0);
}

/* A wrong STEP changes only the counter. */
__global__ void count(unsigned *out) {
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    out[id] = weights[id % 4];
    atomicAdd(&counter, step ? step : 1);
}

template <class T> __global__ void count_as(T *out) {
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    out[id] = weights[id % 4];
    atomicAdd(&counter, 1);
}
