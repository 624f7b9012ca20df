/* The portable kernel language: C11, plus what this file declares. docs/kernel-language.md describes it.
 *
 * The library holds its own copy of this file, and puts it before every kernel together with the device's definitions.
 * This copy lets editors and linters read kernels as plain C. */
#ifndef GANTRY_KERNEL_H
#define GANTRY_KERNEL_H

#if defined(__HIPCC_RTC__)
/* hiprtc has these two as long long. */
#define int64_t gantry_int64_t_
#define uint64_t gantry_uint64_t_
#endif

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
#define GANTRY_KERNEL static __device__ __forceinline__
#define GANTRY_FUNCTION static __device__ inline
#define GANTRY_CONSTANT __device__ const
#elif defined(__OPENCL_C_VERSION__)
typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
#define GANTRY_KERNEL static inline __attribute__((always_inline))
#define GANTRY_FUNCTION static inline
#define GANTRY_CONSTANT __constant
#else
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define GANTRY_KERNEL static inline __attribute__((always_inline, unused))
#define GANTRY_FUNCTION static inline __attribute__((unused))
#define GANTRY_CONSTANT const
#endif

/* GANTRY_KERNEL marks a kernel, GANTRY_FUNCTION a helper, and GANTRY_CONSTANT a variable at file scope that only the
 * host writes. These two may say what a pointer points to: the device's memory, or its group's. A variable that is
 * itself GANTRY_LOCAL is one that a group shares. */
#ifdef __OPENCL_C_VERSION__
#define GANTRY_GLOBAL __global
#define GANTRY_LOCAL __local
#else
#define GANTRY_GLOBAL
#define GANTRY_LOCAL
#endif

/* A range kernel's first parameter. Unused dimensions have id 0 and size 1. */
typedef struct gantry_item {
    uint64_t id[3]; /* offset included */
    uint64_t size[3];
} gantry_item;

/* A group kernel's first parameter. */
typedef struct gantry_group_item {
    uint64_t id[3];
    uint64_t size[3];
    uint64_t group_id[3];
    uint64_t group_count[3];
    uint32_t local_id[3];
    uint32_t group_size[3];
    GANTRY_LOCAL void *gantry_scratch_; /* this field and the rest are the device's own */
    void *gantry_state_;
    uint32_t gantry_scratch_bytes_;
    uint32_t gantry_lanes_; /* the sub-group size that its kernel requires, or 0 */
} gantry_group_item;

/* The types that functions come in, each with the suffix of their names. */
/* clang-format off */
#define GANTRY_TYPES_(INTEGER, REAL) \
    INTEGER(_i32, int32_t) INTEGER(_u32, uint32_t) INTEGER(_i64, int64_t) INTEGER(_u64, uint64_t) \
    REAL(_f32, float) REAL(_f64, double)

/* The functions: each one's result, name, parameters and needs. There is ONE of a name, or one for EACH type T, or for
 * each INTEGER or REAL one, with its suffix S. With no suffix, a name follows its arguments' types. */
#define GANTRY_FUNCTIONS_(ONE, EACH, INTEGER, REAL, S, T) \
    /* The group's scratch, aligned for any type and not cleared, and its size in bytes. */ \
    ONE(GANTRY_LOCAL void *, gantry_scratch, (gantry_group_item item), SCRATCH) \
    ONE(uint64_t, gantry_scratch_size, (gantry_group_item item), NOTHING) \
    /* Each waits for every item of the sub-group, group or launch, all of which must call it, and makes their earlier \
     * writes to scratch and global memory visible to each other. A grid barrier needs a cooperative launch. */ \
    ONE(void, gantry_sub_group_barrier, (gantry_group_item item), SUB_GROUP) \
    ONE(void, gantry_group_barrier, (gantry_group_item item), OWN_BARRIER) \
    ONE(void, gantry_grid_barrier, (gantry_group_item item), GRID_BARRIER) \
    /* A group's items, dimension 0 fastest, form sub-groups of gantry_sub_group_size; the last may be short. A lane \
     * is an item's place in its sub-group. A shuffle gives the `value` of the item in `lane`, which must exist. */ \
    ONE(uint32_t, gantry_sub_group_size, (gantry_group_item item), NOTHING) \
    ONE(uint32_t, gantry_sub_group_count, (gantry_group_item item), NOTHING) \
    ONE(uint32_t, gantry_sub_group_id, (gantry_group_item item), NOTHING) \
    ONE(uint32_t, gantry_sub_group_lane, (gantry_group_item item), NOTHING) \
    EACH(T, gantry_sub_group_shuffle##S, (gantry_group_item item, T value, uint32_t lane), SUB_GROUP) \
    /* The `value` of the item in lane - n, lane + n or lane ^ n; or the item's own, if there is no such lane. */ \
    EACH(T, gantry_sub_group_shuffle_up##S, (gantry_group_item item, T value, uint32_t n), SUB_GROUP) \
    EACH(T, gantry_sub_group_shuffle_down##S, (gantry_group_item item, T value, uint32_t n), SUB_GROUP) \
    EACH(T, gantry_sub_group_shuffle_xor##S, (gantry_group_item item, T value, uint32_t n), SUB_GROUP) \
    /* Every item of the scope must call a shuffle or a reduction. Each gets the result, which is the same from run to \
     * run for one device and one launch shape. Group and grid reductions are barriers too; none uses the scratch. */ \
    EACH(T, gantry_sub_group_reduce_add##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_reduce_min##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_reduce_max##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_group_reduce_add##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_reduce_min##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_reduce_max##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_grid_reduce_add##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    EACH(T, gantry_grid_reduce_min##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    EACH(T, gantry_grid_reduce_max##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    /* So it is with these. A scan combines the values of the items up to this one, and an exclusive scan those before \
     * it, which for the first gives 0, or T's greatest or least value. Bit i of a ballot is lane i's `vote`. */ \
    EACH(T, gantry_sub_group_scan_add##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_scan_min##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_scan_max##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_exclusive_scan_add##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_exclusive_scan_min##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_exclusive_scan_max##S, (gantry_group_item item, T value), SUB_GROUP) \
    ONE(bool, gantry_sub_group_any, (gantry_group_item item, bool vote), SUB_GROUP) \
    ONE(bool, gantry_sub_group_all, (gantry_group_item item, bool vote), SUB_GROUP) \
    EACH(T, gantry_group_scan_add##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_scan_min##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_scan_max##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_exclusive_scan_add##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_exclusive_scan_min##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_exclusive_scan_max##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    ONE(bool, gantry_group_any, (gantry_group_item item, bool vote), GROUP_REDUCTION) \
    ONE(bool, gantry_group_all, (gantry_group_item item, bool vote), GROUP_REDUCTION) \
    ONE(uint64_t, gantry_sub_group_ballot, (gantry_group_item item, bool vote), SUB_GROUP) \
    /* The `value` of the item at `rank` in the group, dimension 0 fastest. All items name the same one. */ \
    EACH(T, gantry_group_broadcast##S, (gantry_group_item item, T value, uint32_t rank), GROUP_REDUCTION) \
    /* Replaces each of an item's `count` private values with its sum over the launch. On a GPU, up to four cost about \
     * as much as one. `count` is positive and the same for every item. */ \
    EACH(void, gantry_grid_reduce_add_each##S, (gantry_group_item item, T *values, uint32_t count), GRID_REDUCTION) \
    /* In a range kernel: when the launch is done, `*pointer`, in global memory, has been combined with every value. \
     * The result is the same from run to run. For a sum of floats, every item must give the same pointer. */ \
    EACH(void, gantry_reduce_add##S, (gantry_item item, T *pointer, T value), RANGE_REDUCTION) \
    EACH(void, gantry_reduce_min##S, (gantry_item item, T *pointer, T value), RANGE_REDUCTION) \
    EACH(void, gantry_reduce_max##S, (gantry_item item, T *pointer, T value), RANGE_REDUCTION) \
    /* Atomics work on global memory and on scratch, in either kind of kernel, and return the old value. A load \
     * acquires and a store releases; the others order nothing but their own location. */ \
    EACH(T, gantry_atomic_load##S, (const T *pointer), ATOMICS) \
    EACH(void, gantry_atomic_store##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_add##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_sub##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_min##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_max##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_exchange##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_and##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_or##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_xor##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_compare_exchange##S, (T *pointer, T expected, T value), ATOMICS) \
    /* A minimum or maximum passes over a NaN, and takes -0 for less than +0. */ \
    EACH(T, gantry_min##S, (T a, T b), NOTHING) \
    EACH(T, gantry_max##S, (T a, T b), NOTHING) \
    EACH(T, gantry_clamp##S, (T x, T low, T high), NOTHING) \
    /* The bits that are set; the zeros that lead, and that trail, which for 0 are all; a product's high half. */ \
    INTEGER(int32_t, gantry_popcount##S, (T x), NOTHING) \
    INTEGER(int32_t, gantry_clz##S, (T x), NOTHING) \
    INTEGER(int32_t, gantry_ctz##S, (T x), NOTHING) \
    INTEGER(T, gantry_mul_hi##S, (T a, T b), NOTHING) \
    REAL(T, gantry_rsqrt##S, (T x), NOTHING) \
    REAL(void, gantry_sincos##S, (T x, T *sine, T *cosine), NOTHING) \
    /* For floats, these trade accuracy for speed where the device can. */ \
    REAL(T, gantry_fast_exp##S, (T x), NOTHING) \
    REAL(T, gantry_fast_exp2##S, (T x), NOTHING) \
    REAL(T, gantry_fast_log##S, (T x), NOTHING) \
    REAL(T, gantry_fast_log2##S, (T x), NOTHING) \
    REAL(T, gantry_fast_sin##S, (T x), NOTHING) \
    REAL(T, gantry_fast_cos##S, (T x), NOTHING) \
    REAL(T, gantry_fast_tanh##S, (T x), NOTHING) \
    REAL(T, gantry_fast_sqrt##S, (T x), NOTHING) \
    REAL(T, gantry_fast_rsqrt##S, (T x), NOTHING) \
    REAL(T, gantry_fast_pow##S, (T x, T y), NOTHING) \
    REAL(T, gantry_fast_divide##S, (T x, T y), NOTHING)
/* clang-format on */

/* The rest is for editors. Gantry's own reader knows all of it, and more exactly. */
#ifndef GANTRY_OMITS_DECLARATIONS_

/* Either may follow GANTRY_KERNEL: the one group size that the kernel takes, or the most items in a group. */
#define GANTRY_REQUIRED_GROUP_SIZE(...)
#define GANTRY_MAX_GROUP_ITEMS(items)

/* The device's sub-group size. A group kernel may require its own, and then runs only on devices that have that. */
#define GANTRY_SUB_GROUP_SIZE 32
#define GANTRY_REQUIRED_SUB_GROUP_SIZE(lanes)

/* The value's bits, as another type of its size. */
#define gantry_bit_cast(type, value) \
    (((union {                       \
         __typeof__(value) from;     \
         type to;                    \
     }){value})                      \
         .to)

/* 16-bit floats, which widen to float in arithmetic. */
typedef float gantry_f16, gantry_bf16;

/* Vectors, with .x .y .z .w and element-wise operators. */
#ifdef __clang__
#define GANTRY_VECTORS_(S, T) \
    typedef T gantry##S##x2 __attribute__((ext_vector_type(2))), gantry##S##x4 __attribute__((ext_vector_type(4)));
#else
#define GANTRY_VECTORS_(S, T) \
    typedef struct {          \
        T x, y;               \
    } gantry##S##x2;          \
    typedef struct {          \
        T x, y, z, w;         \
    } gantry##S##x4;
#endif
/* clang-format off */
GANTRY_VECTORS_(_i32, int32_t) GANTRY_VECTORS_(_u32, uint32_t) GANTRY_VECTORS_(_f32, float)
GANTRY_VECTORS_(_f64, double) GANTRY_VECTORS_(_f16, float) GANTRY_VECTORS_(_bf16, float)

#define GANTRY_ROW_(result, name, parameters, needs) GANTRY_FUNCTION result name parameters;
#define GANTRY_ANY_ROW_(result, name, parameters, needs) GANTRY_FUNCTION result name();
#define GANTRY_NO_ROW_(result, name, parameters, needs)
#define GANTRY_INTEGERS_(S, T) GANTRY_FUNCTIONS_(GANTRY_NO_ROW_, GANTRY_ROW_, GANTRY_ROW_, GANTRY_NO_ROW_, S, T)
#define GANTRY_REALS_(S, T) GANTRY_FUNCTIONS_(GANTRY_NO_ROW_, GANTRY_ROW_, GANTRY_NO_ROW_, GANTRY_ROW_, S, T)
GANTRY_TYPES_(GANTRY_INTEGERS_, GANTRY_REALS_)
GANTRY_FUNCTIONS_(GANTRY_ROW_, GANTRY_ANY_ROW_, GANTRY_ANY_ROW_, GANTRY_NO_ROW_, , int)
GANTRY_FUNCTIONS_(GANTRY_NO_ROW_, GANTRY_NO_ROW_, GANTRY_NO_ROW_, GANTRY_ROW_, , float)
/* clang-format on */

#endif
#endif
