/* Kernels in the styles that CUDA's users write. Where a product meets a sum they call fmaf, so that no compiler's
 * choice of what to fuse can change a bit. */
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <stdint.h>

namespace cg = cooperative_groups;

#define FULL_MASK 0xffffffffu
constexpr int TILE = 16;

__global__ void __launch_bounds__(TILE *TILE)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
        b_tile[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++) sum = fmaf(a_tile[ty][k], b_tile[k][tx], sum);
        __syncthreads();
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

__inline__ __device__ unsigned long long warp_sum(unsigned long long value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down_sync(FULL_MASK, value, offset);
    return value;
}

__global__ void sum_by_shuffles(const uint32_t *values, unsigned long long *total, int n) {
    static __shared__ unsigned long long partial[32];
    unsigned long long sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) sum += __ldg(values + i);
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    sum = warp_sum(sum);
    if (lane == 0) partial[warp] = sum;
    __syncthreads();
    if (warp != 0) return;
    sum = warp_sum(lane < blockDim.x / warpSize ? partial[lane] : 0);
    if (lane == 0) atomicAdd(total, sum);
}

/* Blelloch's exclusive scan, of two values for each thread. */
__global__ void scan_blocks(const uint32_t *in, uint32_t *out) {
    extern __shared__ uint32_t tree[];
    unsigned t = threadIdx.x, n = 2 * blockDim.x, base = blockIdx.x * n, stride = 1;
    tree[2 * t] = in[base + 2 * t];
    tree[2 * t + 1] = in[base + 2 * t + 1];
    for (unsigned active = n / 2; active > 0; active /= 2, stride *= 2) {
        __syncthreads();
        if (t < active) tree[stride * (2 * t + 2) - 1] += tree[stride * (2 * t + 1) - 1];
    }
    if (t == 0) tree[n - 1] = 0;
    for (unsigned active = 1; active < n; active *= 2) {
        stride /= 2;
        __syncthreads();
        if (t >= active) continue;
        unsigned left = stride * (2 * t + 1) - 1, right = left + stride, held = tree[left];
        tree[left] = tree[right];
        tree[right] += held;
    }
    __syncthreads();
    out[base + 2 * t] = tree[2 * t];
    out[base + 2 * t + 1] = tree[2 * t + 1];
}

__global__ void histogram(const uchar4 *pixels, unsigned *bins, int n) {
    __shared__ unsigned own[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) own[i] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        uchar4 pixel = pixels[i];
        atomicAdd(&own[pixel.x], 1), atomicAdd(&own[pixel.y], 1);
        atomicAdd(&own[pixel.z], 1), atomicAdd(&own[pixel.w], 1);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&bins[i], own[i]);
}

__constant__ float weights[3][3] = {{0.05f, 0.1f, 0.15f}, {-0.2f, 0.7f, 0.2f}, {0.3f, -0.1f, 0.01f}};

__global__ void convolve(const float *in, float *out, int width, int height) {
    __shared__ float patch[TILE + 2][TILE + 2];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE, x = left + threadIdx.x, y = top + threadIdx.y;
    for (int row = threadIdx.y; row < TILE + 2; row += TILE)
        for (int column = threadIdx.x; column < TILE + 2; column += TILE)
            patch[row][column] =
                in[min(max(top + row - 1, 0), height - 1) * width + min(max(left + column - 1, 0), width - 1)];
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) sum = fmaf(weights[i][j], patch[threadIdx.y + i][threadIdx.x + j], sum);
    if (x < width && y < height) out[y * width + x] = sum;
}

/* Jacobi's method on a ring. Each block keeps its part of the right-hand side in shared memory throughout. */
__global__ void solve(const double *rhs, double *x, double *next, int steps) {
    __shared__ double kept[128];
    cg::grid_group grid = cg::this_grid();
    int n = (int)grid.size(), i = (int)grid.thread_rank();
    kept[blockDim.x - 1 - threadIdx.x] = rhs[i];
    for (int step = 0; step < steps; step++) {
        grid.sync();
        next[i] = (kept[blockDim.x - 1 - threadIdx.x] + x[(i + n - 1) % n] + x[(i + 1) % n]) / 3;
        double *held = x;
        x = next, next = held;
    }
}

__global__ void transpose(const uint32_t *in, uint32_t *out, int width, int height) {
    __shared__ uint32_t tile[32][33];
    cg::thread_block block = cg::this_thread_block();
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += blockDim.y)
        if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    cg::sync(block);
    x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += blockDim.y)
        if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

extern __shared__ uint32_t keys[];

__device__ void order(unsigned low, unsigned high) {
    uint32_t a = keys[low], b = keys[high];
    keys[low] = min(a, b), keys[high] = max(a, b);
}

__global__ void sort_blocks(uint32_t *values) {
    unsigned t = threadIdx.x;
    keys[t] = values[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (unsigned run = 2; run <= blockDim.x; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            bool rising = (t & run) == 0;
            if ((t ^ gap) > t) order(rising ? t : t ^ gap, rising ? t ^ gap : t);
            __syncthreads();
        }
    values[blockIdx.x * blockDim.x + t] = keys[t];
}

/* Keeps the multiples of 3. Warps take their places in any order. */
__global__ void compact(const uint32_t *in, uint32_t *out, unsigned *count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    bool keep = i < n && in[i] % 3 == 0;
    unsigned keepers = __ballot_sync(FULL_MASK, keep), base = 0;
    if (!keep) return;
    int leader = __ffs(keepers) - 1;
    if (lane == leader) base = atomicAdd(count, __popc(keepers));
    out[__shfl_sync(keepers, base, leader) + __popc(keepers & ((1u << lane) - 1))] = in[i];
}

/* One warp for each row. */
__global__ void softmax(const float *in, float *out, int width) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
    in += row * width, out += row * width;
    float largest = in[0], sum = 0;
    for (int i = warp.thread_rank(); i < width; i += warp.size()) largest = fmaxf(largest, in[i]);
    for (int bits = 16; bits > 0; bits /= 2) largest = fmaxf(largest, warp.shfl_xor(largest, bits));
    for (int i = warp.thread_rank(); i < width; i += warp.size()) sum += __expf(in[i] - largest);
    for (int bits = 16; bits > 0; bits /= 2) sum += warp.shfl_xor(sum, bits);
    for (int i = warp.thread_rank(); i < width; i += warp.size()) out[i] = __fdividef(expf(in[i] - largest), sum);
}

__device__ __forceinline__ float3 operator-(float4 a, float4 b) {
    return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}

__global__ void attract(const float4 *bodies, float4 *pulls, float softening) {
    extern __shared__ float4 near[];
    float4 own = bodies[blockIdx.x * blockDim.x + threadIdx.x], pull = make_float4(0, 0, 0, 0);
    for (unsigned tile = 0; tile < gridDim.x; tile++) {
        near[threadIdx.x] = bodies[tile * blockDim.x + threadIdx.x];
        __syncthreads();
#pragma unroll 4
        for (unsigned j = 0; j < blockDim.x; j++) {
            float3 d = near[j] - own;
            float square = fmaf(d.x, d.x, fmaf(d.y, d.y, fmaf(d.z, d.z, softening)));
            float scale = near[j].w / (square * sqrtf(square));
            pull = make_float4(fmaf(d.x, scale, pull.x), fmaf(d.y, scale, pull.y), fmaf(d.z, scale, pull.z), 0);
        }
        __syncthreads();
    }
    pulls[blockIdx.x * blockDim.x + threadIdx.x] = pull;
}

namespace halving {

template <class T> struct shared_memory {
    __device__ operator T *() {
        extern __shared__ __align__(16) unsigned char bytes[];
        return reinterpret_cast<T *>(bytes);
    }
};

struct add {
    template <class T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

template <class T, unsigned Threads, class Combine>
__global__ void __launch_bounds__(Threads) reduce(const T *in, T *out) {
    T *values = shared_memory<T>();
    values[threadIdx.x] = in[blockIdx.x * Threads + threadIdx.x];
    for (unsigned half = Threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) values[threadIdx.x] = Combine()(values[threadIdx.x], values[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) out[blockIdx.x] = values[0];
}

} // namespace halving
