/* The portable kernel language: the common part of C11, CUDA C++ and OpenCL C 1.2, plus what this file declares.
 * docs/kernel-language.md describes it.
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

/* GANTRY_KERNEL marks a kernel, GANTRY_FUNCTION a helper, and GANTRY_CONSTANT a read-only table at file scope. These
 * two say what a pointer points to: the device's memory, or the group's scratch. */
#ifdef __OPENCL_C_VERSION__
#define GANTRY_GLOBAL __global
#define GANTRY_LOCAL __local
#else
#define GANTRY_GLOBAL
#define GANTRY_LOCAL
#endif

/* Either may follow GANTRY_KERNEL: the one group size that the kernel takes, or the most items in a group. */
#ifndef __OPENCL_C_VERSION__ /* which has no variadic macros; the library removes this mark itself */
#define GANTRY_REQUIRED_GROUP_SIZE(...)
#endif
#define GANTRY_MAX_GROUP_ITEMS(items)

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
} gantry_group_item;

/* The types that functions come in, each with the suffix of their names. */
/* clang-format off */
#define GANTRY_TYPES_(INTEGER, REAL) \
    INTEGER(i32, int32_t) INTEGER(u32, uint32_t) INTEGER(i64, int64_t) INTEGER(u64, uint64_t) \
    REAL(f32, float) REAL(f64, double)

/* The functions: each one's result, name, parameters and needs. There is ONE of a name, or one for EACH type T, with its
 * suffix S, or one for each INTEGER type. */
#define GANTRY_FUNCTIONS_(ONE, EACH, INTEGER, S, T) \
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
    EACH(T, gantry_sub_group_shuffle_##S, (gantry_group_item item, T value, uint32_t lane), SUB_GROUP) \
    /* Every item of the scope must call a shuffle or a reduction. Each gets the result, which is the same from run to \
     * run for one device and one launch shape. Group and grid reductions are barriers too; none uses the scratch. */ \
    EACH(T, gantry_sub_group_reduce_add_##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_reduce_min_##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_sub_group_reduce_max_##S, (gantry_group_item item, T value), SUB_GROUP) \
    EACH(T, gantry_group_reduce_add_##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_reduce_min_##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_group_reduce_max_##S, (gantry_group_item item, T value), GROUP_REDUCTION) \
    EACH(T, gantry_grid_reduce_add_##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    EACH(T, gantry_grid_reduce_min_##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    EACH(T, gantry_grid_reduce_max_##S, (gantry_group_item item, T value), GRID_REDUCTION) \
    /* Replaces each of an item's `count` private values with its sum over the launch. On a GPU, up to four cost about \
     * as much as one. `count` is positive and the same for every item. */ \
    EACH(void, gantry_grid_reduce_add_each_##S, (gantry_group_item item, T *values, uint32_t count), GRID_REDUCTION) \
    /* Atomics work on global memory and on scratch, in either kind of kernel, and return the old value. A load \
     * acquires and a store releases; the others order nothing but their own location. */ \
    EACH(T, gantry_atomic_load_##S, (const T *pointer), ATOMICS) \
    EACH(void, gantry_atomic_store_##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_add_##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_sub_##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_min_##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_max_##S, (T *pointer, T value), ATOMICS) \
    EACH(T, gantry_atomic_exchange_##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_and_##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_or_##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_xor_##S, (T *pointer, T value), ATOMICS) \
    INTEGER(T, gantry_atomic_compare_exchange_##S, (T *pointer, T expected, T value), ATOMICS)
/* clang-format on */

/* GANTRY_ROW_ for each function of each type. */
#define GANTRY_NO_ROW_(result, name, parameters, needs)
#define GANTRY_INTEGER_ROWS_(S, T) GANTRY_FUNCTIONS_(GANTRY_NO_ROW_, GANTRY_ROW_, GANTRY_ROW_, S, T)
#define GANTRY_REAL_ROWS_(S, T) GANTRY_FUNCTIONS_(GANTRY_NO_ROW_, GANTRY_ROW_, GANTRY_NO_ROW_, S, T)
#define GANTRY_EVERY_FUNCTION_                                                 \
    GANTRY_FUNCTIONS_(GANTRY_ROW_, GANTRY_NO_ROW_, GANTRY_NO_ROW_, none, void) \
    GANTRY_TYPES_(GANTRY_INTEGER_ROWS_, GANTRY_REAL_ROWS_)

#ifndef GANTRY_OMITS_DECLARATIONS_ /* as for a device, which gets the definitions */
#define GANTRY_ROW_(result, name, parameters, needs) GANTRY_FUNCTION result name parameters;
GANTRY_EVERY_FUNCTION_
#endif

#endif
