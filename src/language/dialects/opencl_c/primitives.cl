/* What library/primitives.h asks of OpenCL C. */

GANTRY_INLINE_ void gantry_group_barrier(gantry_group_item item) {
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
}

GANTRY_INLINE_ void gantry_join_lanes(gantry_group_item item, uint lanes) {
#if GANTRY_PTX_
    __asm__ volatile("bar.warp.sync %0;" : : "r"(~0u >> (32 - lanes)) : "memory");
#elif GANTRY_INTEL_
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
#endif
}

GANTRY_INLINE_ uint gantry_sub_group_shuffle_u32(gantry_group_item item, uint value, uint lane) {
#if GANTRY_PTX_
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                     : "=r"(value)
                     : "r"(value), "r"(lane), "r"(~0u >> (32 - gantry_lanes(item))));
#elif GANTRY_INTEL_
    value = intel_sub_group_shuffle(value, lane);
#endif
    return value;
}

GANTRY_INLINE_ ulong gantry_sub_group_ballot(gantry_group_item item, bool vote) {
    uint bits = vote;
#if GANTRY_PTX_
    __asm__ volatile("{ .reg .pred vote; setp.ne.u32 vote, %1, 0; vote.sync.ballot.b32 %0, vote, %2; }"
                     : "=r"(bits)
                     : "r"(bits), "r"(~0u >> (32 - gantry_lanes(item))));
#elif GANTRY_INTEL_
    bits = sub_group_reduce_add(bits << gantry_sub_group_lane(item));
#endif
    return bits;
}

GANTRY_INLINE_ bool gantry_sub_group_any(gantry_group_item item, bool vote) {
#if GANTRY_INTEL_
    return sub_group_any(vote);
#else
    return gantry_sub_group_ballot(item, vote) != 0;
#endif
}

GANTRY_INLINE_ T gantry_sub_group_scan_OP_I(gantry_group_item item, T value) {
#if GANTRY_INTEL_
    return sub_group_scan_inclusive_OP(value);
#else
    return gantry_scan_lanes_OP_T(item, value);
#endif
}

GANTRY_INLINE_ __local gantry_partial_row *gantry_group_memory(gantry_group_item item) {
    return (__local gantry_partial_row *)GANTRY_STATE_(item)->memory;
}

GANTRY_INLINE_ __local gantry_partial_row *gantry_grid_memory(gantry_group_item item) {
    return gantry_group_memory(item) + 2;
}

/* It releases too. The mem_fence of OpenCL C 1.2 promises either only within a group. */
GANTRY_INLINE_ void gantry_acquire(void) {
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

GANTRY_INLINE_ GANTRY_ORDERED_ void gantry_acquire_sums(void) {
    gantry_acquire();
}

GANTRY_INLINE_ uint gantry_peek(__global uint *word) {
    return GANTRY_PEEK_((__global GANTRY_CELL_u32 *)word);
}

GANTRY_INLINE_ uint gantry_add_release(__global uint *word, uint value) {
    gantry_acquire();
    return atomic_add(word, value);
}

GANTRY_INLINE_ void gantry_raise(__global uint *word, uint value) {
    gantry_acquire();
    GANTRY_POKE_((__global GANTRY_CELL_u32 *)word, value);
}

GANTRY_INLINE_ void gantry_pause(uint tries) {
    if (tries % 65536 == 0) gantry_yield();
}

GANTRY_INLINE_ GANTRY_ORDERED_ T gantry_atomic_load_T(const SPACE T *pointer) {
    W bits = GANTRY_PEEK_((SPACE GANTRY_CELL_W *)pointer);
    gantry_acquire();
    return gantry_from_bits_T(bits);
}

GANTRY_INLINE_ GANTRY_ORDERED_ void gantry_atomic_store_T(SPACE T *pointer, T value) {
    gantry_acquire();
    GANTRY_POKE_((SPACE GANTRY_CELL_W *)pointer, gantry_bits_T(value));
}

GANTRY_INLINE_ T gantry_atomic_exchange_T(SPACE T *pointer, T value) {
    return gantry_from_bits_T(GANTRY_ATOMIC_W(_xchg)((SPACE W *)pointer, gantry_bits_T(value)));
}

GANTRY_INLINE_ T gantry_atomic_compare_exchange_I(SPACE T *pointer, T expected, T value) {
    return GANTRY_ATOMIC_W(_cmpxchg)(pointer, expected, value);
}

GANTRY_INLINE_ T gantry_atomic_add_I(SPACE T *pointer, T value) {
    return GANTRY_ATOMIC_W(_add)(pointer, value);
}

/* Pinned and shared memory lie across PCIe, which carries only add, swap and compare-and-swap. AMD's GPUs drop any
 * other atomic there. */
GANTRY_INLINE_ T gantry_atomic_OP_I(SPACE T *pointer, T value) {
#if defined(__AMDGCN__) && GANTRY_IS_GLOBAL_(SPACE)
    return gantry_update_OP_T(pointer, value);
#else
    return GANTRY_ATOMIC_W(_OP)(pointer, value);
#endif
}

GANTRY_INLINE_ T gantry_atomic_add_F(SPACE T *pointer, T value) {
#if GANTRY_PTX_ >= 60 && GANTRY_IS_GLOBAL_(SPACE)
    __asm__ volatile("atom.global.add" GANTRY_PTX_T " %0, [%1], %2;"
                     : "=" GANTRY_REGISTER_T(value)
                     : "l"(pointer), GANTRY_REGISTER_T(value)
                     : "memory");
    return value;
#else
    return gantry_update_add_T(pointer, value);
#endif
}

GANTRY_INLINE_ void gantry_release_to_host(void) {
    gantry_acquire();
}

GANTRY_INLINE_ void gantry_end_item(void) {}
