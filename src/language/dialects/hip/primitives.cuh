/* What library/primitives.h and the entry points ask of HIP. Ordering is asked of the compiler, by the memory model in
 * LLVM's "User Guide for AMDGPU Backend", since each generation has other caches and other instructions for them. */

/* Launches don't overlap, and accesses aren't checked. */
GANTRY_INLINE_ void gantry_follow_predecessor() {}
GANTRY_INLINE_ void gantry_admit_successor(const gantry_launch_header &) {}
GANTRY_INLINE_ void gantry_announce(const uint64_t *) {}

/* Lanes run in lockstep, so this only keeps the compiler from moving accesses. */
GANTRY_INLINE_ void gantry_join_lanes(gantry_group_item, uint32_t) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

GANTRY_INLINE_ uint32_t gantry_sub_group_shuffle_u32(gantry_group_item, uint32_t value, uint32_t lane) {
    return __builtin_amdgcn_ds_bpermute(4 * lane, value);
}

GANTRY_INLINE_ uint64_t gantry_sub_group_ballot(gantry_group_item, bool vote) {
    return __ballot(vote);
}

/* Where each die has a cache of its own, the model waits for it to be written back. LLVM 19 drops that wait if it sees
 * no access in flight. */
GANTRY_INLINE_ void gantry_await_caches() {
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) || \
    defined(__gfx9_4_generic__)
    asm volatile("s_waitcnt vmcnt(0)" ::: "memory");
#endif
}

/* A release waits only for its own wavefront's stores, and a barrier of the group may wait for none. */
GANTRY_INLINE_ void gantry_flush() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
    gantry_await_caches();
}

GANTRY_INLINE_ void gantry_acquire() {
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    gantry_await_caches();
}

GANTRY_INLINE_ T gantry_atomic_load_T(const T *pointer) {
    return gantry_from_bits_T(__hip_atomic_load((const W *)pointer, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT));
}

GANTRY_INLINE_ void gantry_atomic_store_T(T *pointer, T value) {
    gantry_flush();
    gantry_store_coherent_W((W *)pointer, gantry_bits_T(value));
}

GANTRY_INLINE_ T gantry_load_coherent_T(T *pointer) {
    return __hip_atomic_load(pointer, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

GANTRY_INLINE_ void gantry_store_coherent_T(T *pointer, T value) {
    __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

GANTRY_INLINE_ uint32_t gantry_peek(uint32_t *word) {
    return gantry_load_coherent_u32(word);
}

GANTRY_INLINE_ uint32_t gantry_add_release(uint32_t *word, uint32_t value) {
    gantry_flush();
    return __hip_atomic_fetch_add(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

GANTRY_INLINE_ void gantry_raise(uint32_t *word, uint32_t value) {
    gantry_atomic_store_u32(word, value);
}

GANTRY_INLINE_ void gantry_trap() {
    __builtin_trap();
}

/* Its whole sub-group ends with it. */
GANTRY_INLINE_ void gantry_end_item() {
    __builtin_amdgcn_endpgm();
}
