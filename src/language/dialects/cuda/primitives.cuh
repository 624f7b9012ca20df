/* What language/dialects/cuda_cxx/basics.cuh asks of a back end. */

#define GANTRY_INLINE_ static __device__ __forceinline__

GANTRY_INLINE_ void gantry_follow_predecessor() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

GANTRY_INLINE_ void gantry_admit_successor(const gantry_launch_header &launch) {
#if __CUDA_ARCH__ >= 900
    if (launch.admits_successor) asm volatile("griddepcontrol.launch_dependents;");
#endif
}

#if GANTRY_CHECKS_ACCESSES_

/* For findings. check/ptx/checks.c takes the declaration out, which leaves its own registers to be set. */
GANTRY_INLINE_ void gantry_set_place(const uint64_t *id) {
    asm volatile("{ .reg .b64 %%gantry_place<3>; mov.u64 %%gantry_place0, %0; mov.u64 %%gantry_place1, %1;"
                 "mov.u64 %%gantry_place2, %2; }" ::"l"(id[0]),
                 "l"(id[1]), "l"(id[2])
                 : "memory");
}

GANTRY_INLINE_ void gantry_announce(const gantry_item &item) {
    gantry_set_place(item.id);
}

GANTRY_INLINE_ void gantry_announce(const gantry_group_item &item) {
    gantry_set_place(item.group_id);
}

#endif
#if GANTRY_PROGRAM_USES_ & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_REDUCTION_ | GANTRY_USES_GRID_BARRIER_)

GANTRY_INLINE_ uint32_t gantry_lane_mask(uint32_t lanes) {
    return ~0u >> (32 - lanes);
}

GANTRY_INLINE_ void gantry_join_lanes(uint32_t lanes) {
    __syncwarp(gantry_lane_mask(lanes));
}

template <typename T> GANTRY_INLINE_ T gantry_shuffle(uint32_t lanes, T value, uint32_t lane) {
    return __shfl_sync(gantry_lane_mask(lanes), value, lane);
}

template <typename T> GANTRY_INLINE_ T gantry_shuffle_down(uint32_t lanes, T value, uint32_t distance) {
    return __shfl_down_sync(gantry_lane_mask(lanes), value, distance);
}

template <typename T> GANTRY_INLINE_ T gantry_shuffle_xor(T value, int distance) {
    return __shfl_xor_sync(~0u, value, distance);
}

#endif
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_ATOMICS_

GANTRY_INLINE_ unsigned gantry_load_acquire(const unsigned *pointer) {
    unsigned value;
    asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(value) : "l"(pointer) : "memory");
    return value;
}

GANTRY_INLINE_ unsigned long long gantry_load_acquire(const unsigned long long *pointer) {
    unsigned long long value;
    asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(value) : "l"(pointer) : "memory");
    return value;
}

GANTRY_INLINE_ void gantry_store_release(unsigned *pointer, unsigned value) {
    asm volatile("st.release.gpu.b32 [%0], %1;" ::"l"(pointer), "r"(value) : "memory");
}

GANTRY_INLINE_ void gantry_store_release(unsigned long long *pointer, unsigned long long value) {
    asm volatile("st.release.gpu.b64 [%0], %1;" ::"l"(pointer), "l"(value) : "memory");
}

#endif
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_BARRIER_

GANTRY_INLINE_ unsigned gantry_peek(const unsigned *word) {
    unsigned value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

GANTRY_INLINE_ unsigned gantry_add_release(unsigned *word, unsigned value) {
    unsigned old;
    asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(value) : "memory");
    return old;
}

GANTRY_INLINE_ void gantry_raise(unsigned *word, unsigned value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
}

template <typename T> GANTRY_INLINE_ T gantry_load_coherent(const T *pointer) {
    return __ldcg(pointer);
}

template <typename T> GANTRY_INLINE_ void gantry_store_coherent(T *pointer, T value) {
    __stcg(pointer, value);
}

GANTRY_INLINE_ void gantry_acquire() {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
}

/* One item's release covers all that it has seen through a barrier. */
GANTRY_INLINE_ void gantry_flush() {}

GANTRY_INLINE_ void gantry_trap() {
    __trap();
}

#endif
