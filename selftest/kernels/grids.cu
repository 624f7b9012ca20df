/* Kernels that were written with no thought of grids past the hardware's limits, or of offsets. */
typedef unsigned long long u64;

struct box {
    u64 offset[3];
    u64 size[3];
};

/* Recursive, so that it stays a function of its own. */
static __device__ __noinline__ u64 id_along(int dimension, int depth) {
    if (depth > 0) return id_along(dimension, depth - 1) ^ (u64)depth ^ (u64)(depth % 7);
    if (dimension == 0) return (u64)blockIdx.x * blockDim.x + threadIdx.x;
    if (dimension == 1) return (u64)blockIdx.y * blockDim.y + threadIdx.y;
    return (u64)blockIdx.z * blockDim.z + threadIdx.z;
}

static __device__ __noinline__ u64 count_items() {
    return (u64)gridDim.x * gridDim.y * gridDim.z * blockDim.x * blockDim.y * blockDim.z;
}

/* The twin of those in ids.c. */
extern "C" __global__ void visit_through_calls(box expected, unsigned *visits) {
    u64 place = 0, items = expected.size[0] * expected.size[1] * expected.size[2];
    bool right = count_items() == items;
    for (int d = 2; d >= 0; d--) {
        u64 id = id_along(d, threadIdx.x % 3) - expected.offset[d];
        right = right && id < expected.size[d];
        place = place * expected.size[d] + id;
    }
    atomicAdd(&visits[right ? place : items], 1u);
}

__device__ unsigned visible_count;
static __device__ unsigned hidden_counts[2];

static __device__ __noinline__ unsigned *own_count() {
    static unsigned count;
    return &count;
}

extern "C" __global__ void count_groups() {
    atomicAdd(&visible_count, 1u);
    atomicAdd(&hidden_counts[1], 1u);
    atomicAdd(own_count(), 1u);
}

extern "C" __global__ void read_counts(unsigned *counts) {
    counts[0] = visible_count, counts[1] = hidden_counts[1], counts[2] = *own_count();
}

static __device__ __noinline__ unsigned row() {
    return blockIdx.y;
}

static __device__ __noinline__ unsigned layer() {
    return blockIdx.z;
}

__device__ unsigned (*choices[2])() = {row, layer};

extern "C" __global__ void through_a_pointer(unsigned *word) {
    *word = choices[*word % 2]();
}
