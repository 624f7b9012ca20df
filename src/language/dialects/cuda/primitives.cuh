/* What library/primitives.h and the entry points ask of CUDA. */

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

/* For findings. check/ptx/checks.c takes the declaration out, which leaves its own registers to be set. */
GANTRY_INLINE_ void gantry_announce(const uint64_t *id) {
#if GANTRY_CHECKS_ACCESSES_
    asm volatile("{ .reg .b64 %%gantry_place<3>; mov.u64 %%gantry_place0, %0; mov.u64 %%gantry_place1, %1;"
                 "mov.u64 %%gantry_place2, %2; }" ::"l"(id[0]),
                 "l"(id[1]), "l"(id[2])
                 : "memory");
#endif
}

GANTRY_INLINE_ uint32_t gantry_lane_mask(uint32_t lanes) {
    return ~0u >> (32 - lanes);
}

GANTRY_INLINE_ void gantry_join_lanes(gantry_group_item, uint32_t lanes) {
    __syncwarp(gantry_lane_mask(lanes));
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_T(gantry_group_item item, T value, uint32_t lane) {
    return __shfl_sync(gantry_lane_mask(gantry_lanes(item)), value, lane);
}

GANTRY_INLINE_ T gantry_shuffle_down_T(gantry_group_item item, T value, uint32_t distance) {
    return __shfl_down_sync(gantry_lane_mask(gantry_lanes(item)), value, distance);
}

GANTRY_INLINE_ T gantry_shuffle_xor_T(gantry_group_item, T value, uint32_t distance) {
    return __shfl_xor_sync(~0u, value, distance);
}

/* The instructions read five bits of `n`, and know nothing of a short sub-group. */
GANTRY_INLINE_ T gantry_sub_group_shuffle_up_T(gantry_group_item item, T value, uint32_t n) {
    return __shfl_up_sync(gantry_lane_mask(gantry_lanes(item)), value, n < 32 ? n : 0);
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_down_T(gantry_group_item item, T value, uint32_t n) {
    uint32_t lanes = gantry_lanes(item), distance = n < 32 ? n : 0;
    T other = __shfl_down_sync(gantry_lane_mask(lanes), value, distance);
    return lanes == 32 || gantry_sub_group_lane(item) + distance < lanes ? other : value;
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_xor_T(gantry_group_item item, T value, uint32_t n) {
    uint32_t lanes = gantry_lanes(item), distance = n < 32 ? n : 0;
    T other = __shfl_xor_sync(gantry_lane_mask(lanes), value, distance);
    return lanes == 32 || (gantry_sub_group_lane(item) ^ distance) < lanes ? other : value;
}

GANTRY_INLINE_ void gantry_reduce_whole_OP_i32(gantry_group_item item, T *values, uint32_t count) {
#if __CUDA_ARCH__ >= 800
    GANTRY_EACH_(j, count) values[j] = __reduce_OP_sync(~0u, values[j]);
#else
    gantry_butterfly_OP_T(item, values, count);
#endif
}

GANTRY_INLINE_ void gantry_reduce_whole_OP_u32(gantry_group_item item, T *values, uint32_t count) {
#if __CUDA_ARCH__ >= 800
    GANTRY_EACH_(j, count) values[j] = __reduce_OP_sync(~0u, values[j]);
#else
    gantry_butterfly_OP_T(item, values, count);
#endif
}

GANTRY_INLINE_ uint64_t gantry_sub_group_ballot(gantry_group_item item, bool vote) {
    return __ballot_sync(gantry_lane_mask(gantry_lanes(item)), vote);
}

GANTRY_INLINE_ bool gantry_sub_group_any(gantry_group_item item, bool vote) {
    return __any_sync(gantry_lane_mask(gantry_lanes(item)), vote);
}

GANTRY_INLINE_ bool gantry_sub_group_all(gantry_group_item item, bool vote) {
    return __all_sync(gantry_lane_mask(gantry_lanes(item)), vote);
}

GANTRY_INLINE_ bool gantry_group_any(gantry_group_item, bool vote) {
    return __syncthreads_or(vote);
}

GANTRY_INLINE_ bool gantry_group_all(gantry_group_item, bool vote) {
    return __syncthreads_and(vote);
}

GANTRY_INLINE_ T gantry_atomic_load_T(const T *pointer) {
    uint32_t narrow;
    uint64_t wide;
    if (sizeof(T) == 4) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(narrow) : "l"(pointer) : "memory");
    if (sizeof(T) == 8) asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(wide) : "l"(pointer) : "memory");
    return gantry_from_bits_T(sizeof(T) == 4 ? (W)narrow : (W)wide);
}

GANTRY_INLINE_ void gantry_atomic_store_T(T *pointer, T value) {
    uint64_t bits = gantry_bits_T(value);
    if (sizeof(T) == 4) asm volatile("st.release.gpu.b32 [%0], %1;" ::"l"(pointer), "r"((uint32_t)bits) : "memory");
    if (sizeof(T) == 8) asm volatile("st.release.gpu.b64 [%0], %1;" ::"l"(pointer), "l"(bits) : "memory");
}

GANTRY_INLINE_ uint32_t gantry_peek(uint32_t *word) {
    uint32_t value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

GANTRY_INLINE_ uint32_t gantry_add_release(uint32_t *word, uint32_t value) {
    uint32_t old;
    asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(value) : "memory");
    return old;
}

GANTRY_INLINE_ void gantry_raise(uint32_t *word, uint32_t value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
}

GANTRY_INLINE_ T gantry_load_coherent_T(T *pointer) {
    return __ldcg(pointer);
}

GANTRY_INLINE_ void gantry_store_coherent_T(T *pointer, T value) {
    __stcg(pointer, value);
}

GANTRY_INLINE_ void gantry_acquire() {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#endif
}

GANTRY_INLINE_ void gantry_trap() {
    __trap();
}

GANTRY_INLINE_ void gantry_end_item() {
    asm volatile("exit;" ::: "memory");
}
