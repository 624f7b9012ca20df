/* What each vendor spells in its own way: fences, loads that see other groups' writes, and sub-groups. */

#define GANTRY_INLINE_ static inline __attribute__((always_inline))
#define GANTRY_OVERLOAD_ GANTRY_INLINE_ __attribute__((overloadable))

/* An item's place in its group, and the group's size, counting dimension 0 fastest. */
GANTRY_INLINE_ uint gantry_rank(void) {
    return (uint)(get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)));
}

GANTRY_INLINE_ uint gantry_items(void) {
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}

/* The items in this item's sub-group. */
GANTRY_INLINE_ uint gantry_lanes(void) {
    return min(GANTRY_SUB_GROUP_SIZE_,
               gantry_items() - gantry_rank() / GANTRY_SUB_GROUP_SIZE_ * GANTRY_SUB_GROUP_SIZE_);
}

#if __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_atomic_scope_device) && \
                                    defined(__opencl_c_atomic_order_acq_rel))
#define GANTRY_SCOPES_ 1
#else
#define GANTRY_SCOPES_ 0
#endif

/* What needs gantry_fence is marked with this. */
#if GANTRY_SCOPES_ || GANTRY_PTX_ || GANTRY_ON_CPU_ || defined(__AMDGCN__)
#define GANTRY_ORDERED_
#else
#define GANTRY_ORDERED_ __attribute__((unavailable("this device's driver orders memory only within a group")))
#endif

/* Acquires and releases, for the whole device. The mem_fence of OpenCL C 1.2 promises that only within a group. */
GANTRY_INLINE_ void gantry_fence(void) {
#if GANTRY_PTX_ >= 70
    __asm__ volatile("fence.acq_rel.gpu;" : : : "memory");
#elif GANTRY_PTX_
    __asm__ volatile("membar.gl;" : : : "memory");
#elif GANTRY_SCOPES_
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
#elif defined(__AMDGCN__)
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
#elif defined(__x86_64__) || defined(__aarch64__)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
#endif
}

/* On a busy host, the group that is awaited may need this one's core. A kernel can't call the C library, and
 * PoCL 5's compiler crashes if this is inlined. */
#if defined(__x86_64__) && defined(__linux__)
static __attribute__((noinline, unused)) void gantry_yield(void) {
    long call = 24; /* sched_yield */
    __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
}
#else
GANTRY_INLINE_ void gantry_yield(void) {}
#endif

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define GANTRY_WIDE_ATOMICS_ 1
#else
#define GANTRY_WIDE_ATOMICS_ 0
#endif

/* A relaxed load and store. A volatile access may stop at a core's own cache on Intel's GPUs, and a fence orders only
 * atomic ones on AMD's. */
#if GANTRY_SCOPES_
#define GANTRY_PEEK_(space, Word, pointer) \
    atomic_load_explicit((volatile space atomic_##Word *)(pointer), memory_order_relaxed, memory_scope_device)
#define GANTRY_POKE_(space, Word, pointer, value) \
    atomic_store_explicit((volatile space atomic_##Word *)(pointer), value, memory_order_relaxed, memory_scope_device)
#elif defined(__AMDGCN__)
#define GANTRY_PEEK_(space, Word, pointer) __atomic_load_n((space Word *)(pointer), __ATOMIC_RELAXED)
#define GANTRY_POKE_(space, Word, pointer, value) __atomic_store_n((space Word *)(pointer), value, __ATOMIC_RELAXED)
#else
#define GANTRY_PEEK_(space, Word, pointer) (*(volatile space Word *)(pointer))
#define GANTRY_POKE_(space, Word, pointer, value) (*(volatile space Word *)(pointer) = (value))
#endif

GANTRY_INLINE_ void gantry_sync_lanes(void) {
#if GANTRY_PTX_
    __asm__ volatile("bar.warp.sync %0;" : : "r"(~0u >> (32 - gantry_lanes())) : "memory");
#elif GANTRY_INTEL_
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
#endif
}

GANTRY_INLINE_ uint gantry_shuffle_word(uint word, uint lane) {
#if GANTRY_PTX_
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                     : "=r"(result)
                     : "r"(word), "r"(lane), "r"(~0u >> (32 - gantry_lanes())));
    return result;
#elif GANTRY_INTEL_
    return intel_sub_group_shuffle(word, lane);
#else
    return word;
#endif
}

#if GANTRY_INTEL_
#define GANTRY_SUB_GROUPS_ __attribute__((intel_reqd_sub_group_size(GANTRY_SUB_GROUP_SIZE_)))
#else
#define GANTRY_SUB_GROUPS_
#endif
