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
    GANTRY_GLOBAL void *gantry_state_;
    uint32_t gantry_scratch_bytes_;
#ifdef __OPENCL_C_VERSION__
    GANTRY_LOCAL uint64_t *gantry_results_;
#endif
} gantry_group_item;

/* Gantry's own names, which the lists below declare for each type. */
#define GANTRY_INTEGER_TYPES_(X) X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t)
#if defined(__OPENCL_C_VERSION__) && !defined(cl_khr_fp64)
#define GANTRY_FLOAT_TYPES_(X) X(f32, float)
#else
#define GANTRY_FLOAT_TYPES_(X) X(f32, float) X(f64, double)
#endif
#define GANTRY_TYPES_(X) GANTRY_INTEGER_TYPES_(X) GANTRY_FLOAT_TYPES_(X)

/* The group's scratch, aligned for any type and not cleared, and its size in bytes. */
GANTRY_FUNCTION GANTRY_LOCAL void *gantry_scratch(gantry_group_item item);
GANTRY_FUNCTION uint64_t gantry_scratch_size(gantry_group_item item);

/* Each waits for every item of the sub-group, group or launch, all of which must call it, and makes their earlier
 * writes to scratch and global memory visible to each other. A grid barrier needs a cooperative launch. */
GANTRY_FUNCTION void gantry_sub_group_barrier(gantry_group_item item);
GANTRY_FUNCTION void gantry_group_barrier(gantry_group_item item);
GANTRY_FUNCTION void gantry_grid_barrier(gantry_group_item item);

/* A group's items, dimension 0 fastest, form sub-groups of gantry_sub_group_size; the last may be short. A lane is an
 * item's place in its sub-group. */
GANTRY_FUNCTION uint32_t gantry_sub_group_size(gantry_group_item item);
GANTRY_FUNCTION uint32_t gantry_sub_group_count(gantry_group_item item);
GANTRY_FUNCTION uint32_t gantry_sub_group_id(gantry_group_item item);
GANTRY_FUNCTION uint32_t gantry_sub_group_lane(gantry_group_item item);

/* Every item of the sub-group, group or launch must call these, and every one gets the result, which is the same from
 * run to run for one device and one launch shape. Group and grid reductions are barriers of their scope too; none uses
 * the kernel's scratch. A shuffle gives the `value` of the item in `lane`, which must exist. */
#define GANTRY_DECLARE_REDUCTIONS_(scope, suffix, T)                                         \
    GANTRY_FUNCTION T gantry_##scope##_reduce_add_##suffix(gantry_group_item item, T value); \
    GANTRY_FUNCTION T gantry_##scope##_reduce_min_##suffix(gantry_group_item item, T value); \
    GANTRY_FUNCTION T gantry_##scope##_reduce_max_##suffix(gantry_group_item item, T value);
#define GANTRY_DECLARE_COLLECTIVES_(suffix, T)                                                           \
    GANTRY_FUNCTION T gantry_sub_group_shuffle_##suffix(gantry_group_item item, T value, uint32_t lane); \
    GANTRY_DECLARE_REDUCTIONS_(sub_group, suffix, T)                                                     \
    GANTRY_DECLARE_REDUCTIONS_(group, suffix, T)                                                         \
    GANTRY_DECLARE_REDUCTIONS_(grid, suffix, T)
GANTRY_TYPES_(GANTRY_DECLARE_COLLECTIVES_)

/* Replaces each of an item's `count` private values with its sum over the launch. On a GPU, up to four cost about as
 * much as one. `count` is positive and the same for every item. */
#define GANTRY_DECLARE_SUMS_(suffix, T) \
    GANTRY_FUNCTION void gantry_grid_reduce_add_each_##suffix(gantry_group_item item, T *values, uint32_t count);
GANTRY_TYPES_(GANTRY_DECLARE_SUMS_)

/* Atomics work on global memory and on scratch, in either kind of kernel, and return the old value. A load acquires
 * and a store releases; the others order nothing but their own location. */
#define GANTRY_DECLARE_ATOMICS_(suffix, T)                                  \
    GANTRY_FUNCTION T gantry_atomic_load_##suffix(const T *pointer);        \
    GANTRY_FUNCTION void gantry_atomic_store_##suffix(T *pointer, T value); \
    GANTRY_FUNCTION T gantry_atomic_add_##suffix(T *pointer, T value);      \
    GANTRY_FUNCTION T gantry_atomic_sub_##suffix(T *pointer, T value);      \
    GANTRY_FUNCTION T gantry_atomic_min_##suffix(T *pointer, T value);      \
    GANTRY_FUNCTION T gantry_atomic_max_##suffix(T *pointer, T value);      \
    GANTRY_FUNCTION T gantry_atomic_exchange_##suffix(T *pointer, T value);
#define GANTRY_DECLARE_INTEGER_ATOMICS_(suffix, T)                     \
    GANTRY_FUNCTION T gantry_atomic_and_##suffix(T *pointer, T value); \
    GANTRY_FUNCTION T gantry_atomic_or_##suffix(T *pointer, T value);  \
    GANTRY_FUNCTION T gantry_atomic_xor_##suffix(T *pointer, T value); \
    GANTRY_FUNCTION T gantry_atomic_compare_exchange_##suffix(T *pointer, T expected, T value);
#ifndef __OPENCL_C_VERSION__ /* which has one of each for either kind of pointer */
GANTRY_TYPES_(GANTRY_DECLARE_ATOMICS_)
GANTRY_INTEGER_TYPES_(GANTRY_DECLARE_INTEGER_ATOMICS_)
#endif

#endif
