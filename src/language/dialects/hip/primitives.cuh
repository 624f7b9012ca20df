/* What language/dialects/cuda_cxx/basics.cuh asks of a back end. Ordering is asked of the compiler, by the memory model
 * in LLVM's "User Guide for AMDGPU Backend", since each generation has other caches and other instructions for them. */

#define GANTRY_INLINE_ static __device__ __forceinline__
#define GANTRY_AGENT_ __HIP_MEMORY_SCOPE_AGENT

/* Launches don't overlap. */
GANTRY_INLINE_ void gantry_follow_predecessor() {}

GANTRY_INLINE_ void gantry_admit_successor(const gantry_launch_header &) {}

/* Lanes run in lockstep, so this only keeps the compiler from moving accesses. */
GANTRY_INLINE_ void gantry_join_lanes(uint32_t) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

GANTRY_INLINE_ uint32_t gantry_own_lane() {
    uint32_t low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
    return GANTRY_SUB_GROUP_SIZE_ == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0u, low);
}

/* The hardware takes the lane modulo the wavefront's size. */
template <typename T> GANTRY_INLINE_ T gantry_shuffle(uint32_t, T value, uint32_t lane) {
    int words[sizeof(T) / 4];
    __builtin_memcpy(words, &value, sizeof value);
    for (int &word : words) word = __builtin_amdgcn_ds_bpermute(4 * lane, word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

template <typename T> GANTRY_INLINE_ T gantry_shuffle_down(uint32_t lanes, T value, uint32_t distance) {
    return gantry_shuffle(lanes, value, gantry_own_lane() + distance);
}

template <typename T> GANTRY_INLINE_ T gantry_shuffle_xor(T value, int distance) {
    return gantry_shuffle(GANTRY_SUB_GROUP_SIZE_, value, gantry_own_lane() ^ distance);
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

template <typename T> GANTRY_INLINE_ T gantry_load_acquire(const T *pointer) {
    return __hip_atomic_load(pointer, __ATOMIC_ACQUIRE, GANTRY_AGENT_);
}

template <typename T> GANTRY_INLINE_ void gantry_store_release(T *pointer, T value) {
    gantry_flush();
    __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, GANTRY_AGENT_);
}

template <typename T> GANTRY_INLINE_ T gantry_load_coherent(const T *pointer) {
    return __hip_atomic_load(pointer, __ATOMIC_RELAXED, GANTRY_AGENT_);
}

template <typename T> GANTRY_INLINE_ void gantry_store_coherent(T *pointer, T value) {
    __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, GANTRY_AGENT_);
}

GANTRY_INLINE_ unsigned gantry_peek(const unsigned *word) {
    return gantry_load_coherent(word);
}

GANTRY_INLINE_ unsigned gantry_add_release(unsigned *word, unsigned value) {
    gantry_flush();
    return __hip_atomic_fetch_add(word, value, __ATOMIC_RELAXED, GANTRY_AGENT_);
}

GANTRY_INLINE_ void gantry_raise(unsigned *word, unsigned value) {
    gantry_store_release(word, value);
}

GANTRY_INLINE_ void gantry_trap() {
    __builtin_trap();
}
