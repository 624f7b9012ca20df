/* Grid barriers and reductions.
 *
 * Every word that groups meet at holds a phase in its top bit. The arrivals at one barrier add up to exactly that bit,
 * so the last one flips it and leaves the rest zero: nothing is ever reset, and a launch may end on a barrier. */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_BARRIER_

/* The grid state's words, each GANTRY_BARRIER_STRIDE bytes after the last. */
enum {
    GANTRY_COUNTER_,
    GANTRY_SHARDS_,
    GANTRY_FLAGS_ = GANTRY_SHARDS_ + GANTRY_BARRIER_SHARDS,
    GANTRY_RESULT_ = GANTRY_FLAGS_ + GANTRY_BARRIER_SHARDS
};

GANTRY_INLINE_ unsigned *gantry_word(const gantry_group_item &item, uint32_t index) {
    return (unsigned *)(((gantry_item_state *)item.gantry_state_)->grid + index * GANTRY_BARRIER_STRIDE);
}

/* A cooperative launch is never folded. */
GANTRY_INLINE_ uint32_t gantry_group_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

GANTRY_INLINE_ uint32_t gantry_groups() {
    return gridDim.x * gridDim.y * gridDim.z;
}

GANTRY_INLINE_ bool gantry_same_phase(unsigned a, unsigned b) {
    return (int)(a ^ b) >= 0;
}

GANTRY_INLINE_ unsigned gantry_peek(const unsigned *word) {
    unsigned value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

/* Adds one of `count` arrivals, releasing the group's writes. Gives the word as it was, and whether this was the last.
 */
GANTRY_INLINE_ unsigned gantry_arrive(unsigned *word, bool first, uint32_t count, bool *last) {
    unsigned share = first ? 0x80000000u - (count - 1) : 1, old;
    asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;" : "=r"(old) : "l"(word), "r"(share) : "memory");
    *last = !gantry_same_phase(old, old + share);
    return old;
}

/* Acquires what was released before a flip that this thread has seen. Polling with acquiring loads instead would
 * empty the unit's cache at each try. */
GANTRY_INLINE_ void gantry_acquire(const unsigned *word) {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    unsigned value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
#endif
}

GANTRY_INLINE_ void gantry_await_flip(const unsigned *word, unsigned old) {
    while (gantry_same_phase(gantry_peek(word), old)) {
    }
    gantry_acquire(word);
}

/* One item of each group calls this. The last to arrive needn't ask again. */
GANTRY_INLINE_ void gantry_meet_at_counter(const gantry_group_item &item) {
    unsigned *counter = gantry_word(item, GANTRY_COUNTER_);
    bool last;
    unsigned old = gantry_arrive(counter, gantry_group_rank() == 0, gantry_groups(), &last);
    if (last)
        gantry_acquire(counter);
    else
        gantry_await_flip(counter, old);
}

/* Every item calls this, and group 0 calls `while_all_wait` once all have arrived. There are at least as many groups
 * as shards, so every shard and every flag flips once, and all keep one phase. */
template <typename Action>
GANTRY_INLINE_ void gantry_meet_at_tree(const gantry_group_item &item, Action while_all_wait) {
    uint32_t rank = gantry_rank(item), group = gantry_group_rank(), shard = group % GANTRY_BARRIER_SHARDS;
    uint32_t count = (gantry_groups() - shard + GANTRY_BARRIER_SHARDS - 1) / GANTRY_BARRIER_SHARDS;
    unsigned old =
        group == 0 && rank < GANTRY_BARRIER_SHARDS ? gantry_peek(gantry_word(item, GANTRY_FLAGS_ + rank)) : 0;
    if (rank == 0) {
        bool last;
        unsigned shard_old = gantry_arrive(gantry_word(item, GANTRY_SHARDS_ + shard), group == shard, count, &last);
        if (group != 0) gantry_await_flip(gantry_word(item, GANTRY_FLAGS_ + shard), shard_old);
    }
    if (group != 0) return;

#pragma unroll 1
    for (uint32_t i = rank; i < GANTRY_BARRIER_SHARDS; i += gantry_items(item))
        gantry_await_flip(gantry_word(item, GANTRY_SHARDS_ + i), old);
    __syncthreads();
    while_all_wait();
#pragma unroll 1
    for (uint32_t i = rank; i < GANTRY_BARRIER_SHARDS; i += gantry_items(item))
        asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(gantry_word(item, GANTRY_FLAGS_ + i)), "r"(~old)
                     : "memory");
}

GANTRY_FUNCTION void gantry_grid_barrier(gantry_group_item item) {
    /* No state means a launch that isn't cooperative, of a kernel that was declared not to come here. */
    if (!((gantry_item_state *)item.gantry_state_)->grid) __trap();
    __syncthreads();
    if (item.gantry_method_ == GANTRY_BARRIER_TREE)
        gantry_meet_at_tree(item, [] {});
    else if (gantry_rank(item) == 0)
        gantry_meet_at_counter(item);
    __syncthreads();
}

#endif
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_REDUCTION_

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_partials(const gantry_group_item &item, const T *partials, Combine combine) {
    uint32_t rank = gantry_rank(item), items = gantry_items(item), groups = gantry_groups();
    T value = __ldcg(&partials[min(rank, groups - 1)]);
#pragma unroll 4
    for (uint32_t i = rank + items; i < groups; i += items) value = combine(value, __ldcg(&partials[i]));
    return gantry_reduce_first(item, min(items, groups), value, combine);
}

/* Each group leaves its partial result before it arrives. With few groups, each then reduces them all for itself; with
 * many, group 0 does so for all. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_grid(const gantry_group_item &item, T value, Combine combine) {
    gantry_item_state *state = (gantry_item_state *)item.gantry_state_;
    if (!state->grid) __trap();
    T *partials = (T *)((uint64_t *)(state->grid + GANTRY_GRID_STATE_FIXED_BYTES) +
                        state->grid_reductions++ % 2 * gantry_groups());
    bool leader = gantry_rank(item) == 0;
    value = gantry_reduce_group(item, value, combine);
    if (leader) __stcg(&partials[gantry_group_rank()], value);

    if (item.gantry_method_ == GANTRY_BARRIER_COUNTER) {
        if (leader) gantry_meet_at_counter(item);
        __syncthreads();
        return gantry_reduce_partials(item, partials, combine);
    }
    T *result = (T *)gantry_word(item, GANTRY_RESULT_);
    gantry_meet_at_tree(item, [&] {
        T total = gantry_reduce_partials(item, partials, combine);
        if (leader) __stcg(result, total);
        __syncthreads();
    });
    __syncthreads();
    return __ldcg(result);
}

#define GANTRY_GRID_REDUCTIONS_(suffix, T) GANTRY_REDUCTIONS_(grid, suffix, T)
GANTRY_TYPES_(GANTRY_GRID_REDUCTIONS_)

#endif
