// The kernels of kernels/language.c, which describes them, with all that CUDA offers.
#include <cuda_bf16.h>
#include <stdint.h>

#define KERNEL(threads) extern "C" __global__ void __launch_bounds__(threads)

// The result for a block of 256. No earlier call may have used `partials`.
template <typename T, typename Combine> static __device__ T reduce_block(T value, T *partials, Combine combine) {
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) value = combine(value, __shfl_xor_sync(~0u, value, distance));
    if (threadIdx.x % 32 == 0) partials[threadIdx.x / 32] = value;
    __syncthreads();
    value = partials[0];
#pragma unroll
    for (int i = 1; i < 8; i++) value = combine(value, partials[i]);
    return value;
}

template <typename T> static __device__ T sum_block(T value, T *partials) {
    return reduce_block(value, partials, [](T a, T b) { return a + b; });
}

// ---- Streams --------------------------------------------------------------------------------------------------------

KERNEL(256) copy(const double2 *__restrict__ a, double2 *__restrict__ c, uint32_t count) {
    uint32_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < count / 2) c[i] = a[i];
}

KERNEL(256)
triad(double scale, const double2 *__restrict__ b, const double2 *__restrict__ c, double2 *__restrict__ a,
      uint32_t count) {
    uint32_t i = blockIdx.x * 256 + threadIdx.x;
    if (i >= count / 2) return;
    double2 x = b[i], y = c[i];
    a[i] = {x.x + scale * y.x, x.y + scale * y.y};
}

KERNEL(256) dot(const double2 *__restrict__ a, const double2 *__restrict__ b, double *sum, uint32_t count) {
    __shared__ double partials[8];
    double own = 0;
#pragma unroll 4
    for (uint32_t i = blockIdx.x * 256 + threadIdx.x; i < count / 2; i += gridDim.x * 256) {
        double2 x = a[i], y = b[i];
        own += x.x * y.x + x.y * y.y;
    }
    own = sum_block(own, partials);
    if (threadIdx.x == 0) atomicAdd(sum, own);
}

// ---- Matrices -------------------------------------------------------------------------------------------------------

KERNEL(1024) multiply_tiled(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n) {
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y, column = 32 * blockIdx.x + x, row = 32 * blockIdx.y + y;
    float sum = 0;
    for (int start = 0; start < n; start += 32) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 32; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

static __device__ void add_scaled(float4 &sum, float factor, float4 v) {
    sum = {sum.x + factor * v.x, sum.y + factor * v.y, sum.z + factor * v.z, sum.w + factor * v.w};
}

KERNEL(256)
multiply_blocked(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int width) {
    __shared__ __align__(16) float left[8][128];
    __shared__ float4 right[8][32];
    uint32_t x = threadIdx.x, y = threadIdx.y, rank = 16 * y + x;
    int n = 8 * width;
    a += (128 * blockIdx.y + rank / 2) * n + rank % 2 * 4;
    b += rank / 32 * n + 128 * blockIdx.x + rank % 32 * 4;
    float4 sums[8][2] = {};
    for (int start = 0; start < n; start += 8, a += 8, b += 8 * n) {
        float4 part = *(const float4 *)a;
        left[rank % 2 * 4][rank / 2] = part.x;
        left[rank % 2 * 4 + 1][rank / 2] = part.y;
        left[rank % 2 * 4 + 2][rank / 2] = part.z;
        left[rank % 2 * 4 + 3][rank / 2] = part.w;
        right[rank / 32][rank % 32] = *(const float4 *)b;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; k++) {
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float factor = left[k][i / 4 * 64 + 4 * y + i % 4];
                add_scaled(sums[i][0], factor, right[k][x]);
                add_scaled(sums[i][1], factor, right[k][16 + x]);
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        float4 *row = (float4 *)&c[(128 * blockIdx.y + i / 4 * 64 + 4 * y + i % 4) * n + 128 * blockIdx.x];
        row[x] = sums[i][0];
        row[16 + x] = sums[i][1];
    }
}

KERNEL(256) transpose(const float *__restrict__ in, float *__restrict__ out, int n) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, y = threadIdx.y, top = 32 * blockIdx.y, side = 32 * blockIdx.x;
#pragma unroll
    for (int i = 0; i < 32; i += 8) tile[y + i][x] = in[(top + y + i) * n + side + x];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 32; i += 8) out[(side + y + i) * n + top + x] = tile[x][y + i];
}

__constant__ float weights[7][7];

KERNEL(256) convolve(const float *__restrict__ in, float *__restrict__ out, int n) {
    __shared__ float tile[38][38];
    int x = threadIdx.x, y = threadIdx.y, top = 32 * blockIdx.y, side = 32 * blockIdx.x;
#pragma unroll
    for (int i = 0; i < 6; i++) {
        uint32_t at = 256 * i + 32 * y + x;
        if (i < 5 || at < 38 * 38) tile[at / 38][at % 38] = in[(top + at / 38) * (n + 6) + side + at % 38];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float sum = 0;
#pragma unroll
        for (int k = 0; k < 49; k++) sum += weights[k / 7][k % 7] * tile[4 * y + i + k / 7][x + k % 7];
        out[(top + 4 * y + i) * n + side + x] = sum;
    }
}

// ---- Neural networks ------------------------------------------------------------------------------------------------

static __device__ void load_eight(const uint4 *from, float (&values)[8]) {
    uint4 bits = __ldg(from);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float2 pair = __bfloat1622float2(((const __nv_bfloat162 *)&bits)[i]);
        values[2 * i] = pair.x;
        values[2 * i + 1] = pair.y;
    }
}

static __device__ uint4 pack_eight(const float (&values)[8]) {
    uint4 bits;
#pragma unroll
    for (int i = 0; i < 4; i++) ((__nv_bfloat162 *)&bits)[i] = __floats2bfloat162_rn(values[2 * i], values[2 * i + 1]);
    return bits;
}

KERNEL(256)
layer_norm(const uint4 *__restrict__ in, const uint4 *__restrict__ gains, const uint4 *__restrict__ biases,
           uint4 *__restrict__ out) {
    __shared__ __align__(16) float partials[2][8];
    uint32_t at = blockIdx.x * 256 + threadIdx.x;
    float x[8], gain[8], bias[8], sum = 0, squares = 0;
    load_eight(in + at, x);
    load_eight(gains + threadIdx.x, gain);
    load_eight(biases + threadIdx.x, bias);
    for (float value : x) sum += value;
    float mean = sum_block(sum, partials[0]) / 2048;
    for (float value : x) squares += (value - mean) * (value - mean);
    float scale = rsqrtf(sum_block(squares, partials[1]) / 2048 + 1e-5f);
#pragma unroll
    for (int i = 0; i < 8; i++) x[i] = (x[i] - mean) * scale * gain[i] + bias[i];
    out[at] = pack_eight(x);
}

KERNEL(256) gelu(const uint4 *__restrict__ in, uint4 *__restrict__ out, uint32_t count) {
    uint32_t at = blockIdx.x * 256 + threadIdx.x;
    if (at >= count) return;
    float all[8];
    load_eight(in + at, all);
    for (float &x : all) {
        float t = 0.7978846f * (x + 0.044715f * x * x * x);
        asm("tanh.approx.f32 %0, %0;" : "+f"(t));
        x = 0.5f * x * (1 + t);
    }
    out[at] = pack_eight(all);
}

KERNEL(256) softmax(const float4 *__restrict__ in, float4 *__restrict__ out) {
    __shared__ __align__(16) float partials[2][8];
    uint32_t at = blockIdx.x * 256 + threadIdx.x;
    float4 v = in[at];
    float most = fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w));
    most = reduce_block(most, partials[0], [](float a, float b) { return fmaxf(a, b); });
    v = {__expf(v.x - most), __expf(v.y - most), __expf(v.z - most), __expf(v.w - most)};
    float scale = 1 / sum_block(v.x + v.y + v.z + v.w, partials[1]);
    out[at] = {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
}

// ---- Others ---------------------------------------------------------------------------------------------------------

KERNEL(256) n_body(const float4 *__restrict__ bodies, float4 *__restrict__ pulls, int count) {
    __shared__ float4 tile[256];
    uint32_t at = blockIdx.x * 256 + threadIdx.x;
    float4 own = bodies[at], pull = {};
    for (int start = 0; start < count; start += 256) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
#pragma unroll 32
        for (int i = 0; i < 256; i++) {
            float4 other = tile[i];
            float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            float inverse = rsqrtf(0.01f + x * x + y * y + z * z), factor = other.w * inverse * inverse * inverse;
            pull = {pull.x + x * factor, pull.y + y * factor, pull.z + z * factor, 0};
        }
        __syncthreads();
    }
    pulls[at] = pull;
}

KERNEL(256) scan(const uint4 *__restrict__ in, uint4 *__restrict__ out) {
    __shared__ __align__(16) uint32_t totals[8];
    uint32_t at = blockIdx.x * 256 + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    uint4 v = in[at];
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    uint32_t sum = v.w;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        uint32_t other = __shfl_up_sync(~0u, sum, distance);
        if (lane >= distance) sum += other;
    }
    if (lane == 31) totals[warp] = sum;
    __syncthreads();
    sum -= v.w;
#pragma unroll
    for (int i = 0; i < 7; i++) sum += i < warp ? totals[i] : 0;
    out[at] = {v.x + sum, v.y + sum, v.z + sum, v.w + sum};
}

KERNEL(256) histogram(const uint4 *__restrict__ in, uint32_t *bins) {
    __shared__ uint32_t own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    in += blockIdx.x * 4096 + threadIdx.x;
#pragma unroll 4
    for (int i = 0; i < 16; i++) {
        uint4 v = in[256 * i];
        uint32_t words[] = {v.x, v.y, v.z, v.w};
#pragma unroll
        for (int k = 0; k < 16; k++) atomicAdd(&own[words[k / 4] >> k % 4 * 8 & 255], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
