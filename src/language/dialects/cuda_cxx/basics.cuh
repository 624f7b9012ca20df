/* CUDA's dialect of C++, which NVRTC and hiprtc both compile: what C has and it lacks, and its names for things. */

#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Bool bool
#define restrict __restrict__

#define GANTRY_INLINE_ static __device__ __forceinline__
#define GANTRY_GLUE_ GANTRY_INLINE_
#define GANTRY_NEVER_INLINE_ static __device__ __attribute__((noinline))
#define GANTRY_LITERAL_(T) T
#define GANTRY_ZEROS_ \
    {}
#define GANTRY_FIXED_ __device__ const
#define GANTRY_VARIABLE_ __device__
#define GANTRY_BROADCAST_ __constant__
#define GANTRY_BEGIN_NAMED_ extern "C" {
#define GANTRY_END_NAMED_ }
#define GANTRY_C_f32(name) ::name##f
#define GANTRY_C_f64(name) ::name

#define GANTRY_AXIS_0_ x
#define GANTRY_AXIS_1_ y
#define GANTRY_AXIS_2_ z
#define GANTRY_LOCAL_ID_(d) ((uint32_t)threadIdx.GANTRY_AXIS_##d##_)
#define GANTRY_GROUP_SIZE_(d) ((uint32_t)blockDim.GANTRY_AXIS_##d##_)
#define GANTRY_GROUP_ID_(d) ((uint32_t)blockIdx.GANTRY_AXIS_##d##_)
#define GANTRY_GROUP_COUNT_(d) ((uint32_t)gridDim.GANTRY_AXIS_##d##_)

/* The vendors' atomics, and the types that they take. */
#define GANTRY_ATOMIC_add_ atomicAdd
#define GANTRY_ATOMIC_and_ atomicAnd
#define GANTRY_ATOMIC_or_ atomicOr
#define GANTRY_ATOMIC_xor_ atomicXor
typedef int gantry_vendor_i32;
typedef unsigned gantry_vendor_u32;
typedef long long gantry_vendor_i64;
typedef unsigned long long gantry_vendor_u64;

extern __shared__ __align__(128) unsigned char gantry_scratch_memory[];

/* HIP's indices are calls, and an assumption that makes one is ignored. */
GANTRY_INLINE_ void gantry_assume_group_size(uint32_t x, uint32_t y, uint32_t z) {
    if (x == 0) return;
    const uint32_t size[3] = {blockDim.x, blockDim.y, blockDim.z}, id[3] = {threadIdx.x, threadIdx.y, threadIdx.z};
    __builtin_assume(size[0] == x && size[1] == y && size[2] == z);
    __builtin_assume(id[0] < x && id[1] < y && id[2] < z);
}
