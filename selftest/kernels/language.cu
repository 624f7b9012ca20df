/* What CUDA's built-in functions give, wherever that is defined. Each kernel judges itself, in 3 groups of 16 x 5. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <math.h>

namespace cg = cooperative_groups;

struct verdict {
    unsigned failed_line, finished_items;
    int zero; /* which no compiler can fold */
};

#define EXPECT(...) ((__VA_ARGS__) ? 0u : atomicMax(&out->failed_line, __LINE__))
#define FINISH() atomicAdd(&out->finished_items, 1)

static __device__ unsigned item() {
    return threadIdx.x + blockDim.x * threadIdx.y;
}

/* The last warp is half empty. */
static __device__ unsigned own_warp() {
    return item() < 64 ? 0xffffffff : 0xffff;
}

__global__ void barriers(verdict *out) {
    EXPECT(__syncthreads_count(item() % 3 == 0) == 27);
    EXPECT(__syncthreads_and(item() < 80) && !__syncthreads_and(item() != 41));
    EXPECT(__syncthreads_or(item() == 79) && !__syncthreads_or(item() == 80));
    __shared__ unsigned words[80];
    words[item()] = item() + blockIdx.x;
    __syncwarp(own_warp());
    EXPECT(words[item() ^ 15] == (item() ^ 15) + blockIdx.x);
    FINISH();
}

__global__ void shuffles(verdict *out) {
    unsigned all = own_warp(), lane = item() % 32;
    EXPECT(__shfl_sync(all, item(), 5) == item() - lane + 5);
    EXPECT(__shfl_sync(all, lane, 11, 8) == (lane & ~7u) + 3);
    EXPECT(__shfl_up_sync(all, lane, 3, 16) == (lane % 16 < 3 ? lane : lane - 3));
    EXPECT(__shfl_down_sync(all, 0.5 * lane, 2, 4) == 0.5 * (lane % 4 < 2 ? lane + 2 : lane));
    EXPECT(__shfl_xor_sync(all, (long long)lane << 40, 9) == (long long)(lane ^ 9) << 40);
    EXPECT(__shfl_xor_sync(all, lane, 4, 4) == (lane & 4 ? lane ^ 4 : lane));
    FINISH();
}

__global__ void votes(verdict *out) {
    unsigned all = own_warp(), lane = item() % 32;
    int same;
    EXPECT(__ballot_sync(all, lane % 4 == 1) == (0x22222222 & all));
    EXPECT(__any_sync(all, lane == 7) && !__any_sync(all, lane == 32));
    EXPECT(__all_sync(all, lane < 32) && !__all_sync(all, lane != 7));
    EXPECT(__uni_sync(all, 0) && !__uni_sync(all, lane));
    EXPECT(__match_any_sync(all, lane / 4) == 0xfu << (lane & ~3u));
    EXPECT(__match_all_sync(all, blockIdx.x, &same) == all && same);
    EXPECT(__match_all_sync(all, lane, &same) == 0 && !same);
    EXPECT(__activemask() >> lane & 1);
#if __CUDA_ARCH__ >= 800
    EXPECT(__reduce_add_sync(all, lane) == (item() < 64 ? 496 : 120));
    EXPECT(__reduce_min_sync(all, 3 - (int)lane) == (item() < 64 ? -28 : -12));
#endif
    FINISH();
}

__global__ void divergence(verdict *out) {
    unsigned all = own_warp(), lane = item() % 32, odd = __ballot_sync(all, lane & 1), seen;
    if (lane & 1) {
        EXPECT(__shfl_sync(odd, lane, 3) == 3);
        EXPECT(__ballot_sync(odd, lane < 8) == 0xaa);
    } else {
        for (unsigned i = 0; i < 3; i++) EXPECT(__shfl_xor_sync(all & ~odd, lane + i, 2) == (lane ^ 2) + i);
    }
    /* One shuffle, reached at two places. */
    if (lane < 4)
        seen = __shfl_xor_sync(all, lane, 4);
    else
        seen = __shfl_xor_sync(all, lane + 100, 4);
    EXPECT(seen == (lane ^ 4) + ((lane ^ 4) < 4 ? 0 : 100));
    if (lane % 3 == 0) {
        unsigned active = __activemask();
        EXPECT((active & ~0x49249249) == 0 && __shfl_sync(active, lane, __ffs(active) - 1) == __ffs(active) - 1);
    }
    FINISH();
}

__device__ unsigned total, lock, guarded;

__global__ void atomics(verdict *out) {
    __shared__ int least, most, bits;
    __shared__ unsigned rising, falling;
    __shared__ float sum;
    __shared__ unsigned long long wide;
    if (item() == 0) least = most = bits = 0, rising = falling = 0, sum = 0, wide = 0;
    __syncthreads();
    atomicMin(&least, 5 - (int)item()), atomicMax(&most, (int)item()), atomicXor(&bits, 1 << item() % 32);
    atomicInc(&rising, 6), atomicDec(&falling, 6), atomicAdd(&sum, 0.25f), atomicAdd_block(&wide, 1ull << 33);
    __syncthreads();
    EXPECT(least == -74 && most == 79 && bits == 0xffff && rising == 3 && falling == 4);
    EXPECT(sum == 20 && wide == 80ull << 33);

    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    unsigned before = *(volatile unsigned *)&guarded;
    EXPECT(atomicAdd(&total, 1) == before);
    *(volatile unsigned *)&guarded = before + 1;
    __threadfence();
    atomicExch(&lock, 0);
    FINISH();
}

/* The first warp waits for the last. */
__global__ void waiting(verdict *out, volatile unsigned *flags) {
    if (item() == 0)
        while (!flags[blockIdx.x]) {
        }
    if (item() == 79) flags[blockIdx.x] = 1;
    FINISH();
}

__global__ void bits(verdict *out) {
    int z = out->zero;
    EXPECT(__popc(z + 0xf0f) == 8 && __popcll(z - 1ll) == 64 && __ffs(z) == 0 && __ffsll(z + (1ll << 40)) == 41);
    EXPECT(__clz(z) == 32 && __clz(z + 1) == 31 && __clzll(z + 256) == 55);
    EXPECT(__brev(z + 6) == 0x60000000 && __brevll(z + 1) == 1ull << 63);
    EXPECT(__byte_perm(z + 0x33221100, 0x77665544, 0x5072) == 0x55007722);
    EXPECT(__funnelshift_l(z + 0xab000000, 1, 40) == 0x1ab && __funnelshift_rc(z + 1, 2, 40) == 2);
    EXPECT(__mulhi(z - 2, 1 << 30) == -1 && __umulhi(z - 2, 4) == 3 && __umul64hi(z - 1ll, 16) == 15);
    EXPECT(__mul24(z + 0x1ffffff, 3) == -3 && __umul24(z + 0x1000002, 3) == 6 && __sad(z - 3, 4, 1) == 8);
    EXPECT(__dp4a(z + 0x01ff0203, 0x02020202, 1) == 11 && min(z - 1, 2u) == 2 && max(z - 1, 2) == 2);
    FINISH();
}

__global__ void conversions(verdict *out) {
    float z = (float)out->zero, nan = __int_as_float(out->zero + 0x7fc00000);
    EXPECT(__float2int_rn(z + 2.5f) == 2 && __float2int_ru(z + 2.1f) == 3 && __float2int_rd(z - 2.1f) == -3);
    EXPECT(__float2int_rz(z + 3e9f) == 0x7fffffff && __float2uint_rn(z - 5) == 0 && __float2int_rn(nan) == 0);
    EXPECT(__double2ll_rn(z - 3.5) == -4 && __double2ull_rz(z + 1e30) == ~0ull);
    EXPECT(__int2float_ru(out->zero + 16777217) == 16777218 && __int2float_rz(out->zero - 16777219) == -16777218);
    EXPECT(__double2float_rd(z + 0.1) < 0.1 && __double2float_ru(z + 0.1) == 0.1f);
    EXPECT(__float_as_uint(z + 1) == 0x3f800000 && __double2hiint(z + 2.0) == 0x40000000);
    EXPECT(__hiloint2double(out->zero + 0x3ff00000, 0) == 1 && __saturatef(z + 7) == 1 && __saturatef(nan) == 0);
    FINISH();
}

static __device__ bool is_near(double value, double exact) {
    return fabs(value - exact) < 2e-6;
}

__global__ void maths(verdict *out) {
    float one = out->zero + 1.0f, above = one + 1 / 4096.0f, sine, cosine;
    EXPECT(__fadd_rn(__fmul_rn(above, above), -one) == 1 / 2048.0f && __fmaf_rn(above, above, -one) > 1 / 2048.0f);
    EXPECT(is_near(rsqrtf(4 * one), 0.5) && is_near(rsqrt(16.0 * one), 0.25) && is_near(rcbrtf(8 * one), 0.5));
    EXPECT(is_near(__expf(one), 2.718281828) && is_near(__logf(2 * one), 0.693147181));
    EXPECT(sinpif(3 * one) == 0 && cospif(3 * one) == -1 && is_near(sinpi(one / -6.0), -0.5));
    __sincosf(one, &sine, &cosine);
    EXPECT(is_near(sine, 0.841470985) && is_near(cosine, 0.540302306) && is_near(normcdff(one), 0.841344746));
    EXPECT(is_near(norm3df(one, 2, 2), 3) && abs(-one / 2) == 0.5f && isnan(sqrtf(-one)));
    static_assert(sizeof(sqrt(one)) == 4 && sizeof(rsqrt(one)) == 4 && sizeof(min(one, 1.0)) == 8, "overloads");
    static_assert(alignof(float4) == 16 && alignof(short2) == 4 && alignof(uchar4) == 4 && sizeof(int3) == 12, "");
    FINISH();
}

static __device__ unsigned count_members(cg::thread_group group) {
    group.sync();
    return (unsigned)group.size();
}

__global__ void groups(verdict *out) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    unsigned rank = item() % 8;
    EXPECT(block.thread_rank() == item() && count_members(block) == 80 && block.group_index().x == blockIdx.x);
    EXPECT(tile.thread_rank() == rank && tile.meta_group_rank() == item() / 8 && tile.meta_group_size() == 10);
    EXPECT(count_members(tile) == 8 && count_members(cg::tiled_partition(block, 4)) == 4);
    EXPECT(tile.shfl(item(), 2) == item() - rank + 2 && tile.shfl_down(rank, 3) == (rank < 5 ? rank + 3 : rank));
    EXPECT(tile.shfl_up(make_int3(1, 2, rank), 1).z == (rank ? rank - 1 : 0));
    EXPECT(tile.ballot(rank > 5) == 0xc0 && tile.any(rank == 1) && !tile.all(rank));
    EXPECT(cg::reduce(tile, rank, cg::plus<unsigned>()) == 28 &&
           cg::reduce(tile, 1.0f * rank, cg::greater<float>()) == 7);
    EXPECT(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2 && cg::exclusive_scan(tile, 2u) == 2 * rank);
    cg::coalesced_group half = cg::binary_partition(tile, rank & 1);
    EXPECT(half.size() == 4 && half.thread_rank() == rank / 2 && half.shfl(rank, 3) == 6 + rank % 2);
    if (rank == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        EXPECT(active.size() <= 4 && cg::reduce(active, 1u, cg::plus<unsigned>()) == active.size());
    }
    EXPECT(cg::this_grid().thread_rank() == blockIdx.x * 80 + item() && cg::this_grid().size() == 240);
    FINISH();
}

__shared__ unsigned at_file_scope;
extern __shared__ double launch_doubles[];

template <class T> static __device__ T *own_array() {
    __shared__ T values[80];
    return values;
}

/* Each group has its own of every variable, even while all of them are alive. */
__global__ void shared_variables(verdict *out) {
    extern __shared__ unsigned launch_words[];
    __shared__ alignas(64) char aligned[3];
    auto fill = [=](unsigned mark) {
        own_array<int>()[item()] = mark, own_array<float>()[item()] = mark + 1.0f, launch_words[item()] = mark + 2;
        if (item() == 0) at_file_scope = mark + 3, aligned[2] = (char)mark;
    };
    unsigned mark = 10 * blockIdx.x, other = 79 - item();
    fill(mark);
    cg::this_grid().sync();
    EXPECT(own_array<int>()[other] == mark && own_array<float>()[other] == mark + 1 && launch_words[other] == mark + 2);
    EXPECT(at_file_scope == mark + 3 && aligned[2] == mark && (size_t)aligned % 64 == 0);
    EXPECT((void *)launch_doubles == (void *)launch_words && cg::this_grid().is_valid());
    FINISH();
}
