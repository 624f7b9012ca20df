/* CUDA C++ as its users write it. It includes nothing, so NVRTC alone compiles it. */
typedef unsigned long long u64;

/* ---- Names ------------------------------------------------------------------------------------------------------- */

extern "C" __global__ void add_one(unsigned *word) {
    *word += 1;
}

__global__ void add_ten(unsigned *word) {
    *word += 10;
}

namespace outer {
namespace inner {
__global__ void add_hundred(unsigned *word) {
    *word += 100;
}
} // namespace inner
} // namespace outer

/* Nothing in this file instantiates it. */
template <typename T> __global__ void scale(T *value, T factor) {
    *value *= factor;
}

/* ---- Shapes: twins of the kernels in ids.c ------------------------------------------------------------------------
 */

struct box {
    u64 offset[3];
    u64 size[3];
};

static __device__ void visit(const box &expected, unsigned *visits, bool checks_bounds) {
    u64 x = (u64)blockIdx.x * blockDim.x + threadIdx.x;
    u64 y = (u64)blockIdx.y * blockDim.y + threadIdx.y;
    u64 z = (u64)blockIdx.z * blockDim.z + threadIdx.z;
    u64 width = expected.size[0], height = expected.size[1], depth = expected.size[2];
    if (x < width && y < height && z < depth)
        atomicAdd(&visits[x + width * (y + height * z)], 1u);
    else if (!checks_bounds)
        atomicAdd(&visits[width * height * depth], 1u);
}

extern "C" __global__ void visit_all(box expected, unsigned *visits) {
    visit(expected, visits, false);
}

extern "C" __global__ void visit_within_bounds(box expected, unsigned *visits) {
    visit(expected, visits, true);
}

static __device__ void write_shape(u64 *shape) {
    if (blockIdx.x || blockIdx.y || blockIdx.z || threadIdx.x || threadIdx.y || threadIdx.z) return;
    shape[0] = blockDim.x, shape[1] = blockDim.y, shape[2] = blockDim.z;
    shape[3] = gridDim.x, shape[4] = gridDim.y, shape[5] = gridDim.z;
}

extern "C" __global__ void any_shape(u64 *shape) {
    write_shape(shape);
}

extern "C" __global__ void __launch_bounds__(256) at_most_256(u64 *shape) {
    write_shape(shape);
}

extern "C" __global__ void write_last_group(u64 *id) {
    if (blockIdx.x + 1 != gridDim.x || blockIdx.y + 1 != gridDim.y || blockIdx.z + 1 != gridDim.z) return;
    id[0] = blockIdx.x, id[1] = blockIdx.y, id[2] = blockIdx.z;
}

/* ---- Shared memory ----------------------------------------------------------------------------------------------- */

extern __shared__ unsigned dynamic_words[];

static __device__ __forceinline__ unsigned fill_and_verify(unsigned *words, unsigned count) {
    unsigned mark = blockIdx.x << 20, right = 0;
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) words[i] = mark + i;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) right += words[count - 1 - i] == mark + count - 1 - i;
    return right;
}

/* A real call, so that the kernel's own code never names the array. */
static __device__ __noinline__ unsigned exercise_dynamic_words(unsigned count) {
    return fill_and_verify(dynamic_words, count);
}

extern "C" __global__ void dynamic_shared(unsigned count, unsigned *right_words) {
    atomicAdd(right_words, exercise_dynamic_words(count));
}

extern "C" __global__ void both_shared(unsigned count, unsigned *right_words) {
    __shared__ unsigned static_words[1024];
    atomicAdd(right_words, fill_and_verify(static_words, 1024) + exercise_dynamic_words(count));
}

extern "C" __global__ void static_shared(unsigned *right_words) {
    __shared__ unsigned static_words[1024];
    atomicAdd(right_words, fill_and_verify(static_words, 1024));
}

/* ---- Registers --------------------------------------------------------------------------------------------------- */

/* The whole state is live across a loop that can't be unrolled away. checks/cuda_launches.c repeats the sum. */
extern "C" __global__ void hungry(unsigned rounds, unsigned *results) {
    const unsigned words = 144, id = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state[words], sum = 0;
#pragma unroll
    for (unsigned i = 0; i < words; i++) state[i] = id + i;
#pragma unroll 1
    for (unsigned turn = 0; turn < rounds; turn++) {
#pragma unroll
        for (unsigned i = 0; i < words; i++) state[i] = state[i] * 33 + (state[(i + 1) % words] >> 3);
    }
#pragma unroll
    for (unsigned i = 0; i < words; i++) sum += state[i];
    results[id] = sum;
}
