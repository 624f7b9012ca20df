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

GANTRY_INLINE_ unsigned *gantry_word(const gantry_item_state *state, uint32_t index) {
    return (unsigned *)(state->grid + index * GANTRY_BARRIER_STRIDE);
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

/* Acquires what was released before a flip that this thread has seen. Polling with acquiring loads instead would
 * empty the unit's cache at each try. */
GANTRY_INLINE_ void gantry_acquire(const unsigned *word) {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.acquire.gpu;" ::: "memory");
#else
    [[maybe_unused]] unsigned value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
#endif
}

GANTRY_INLINE_ void gantry_await_flip(const unsigned *word, unsigned old) {
    while (gantry_same_phase(gantry_peek(word), old)) {
    }
}

GANTRY_INLINE_ bool gantry_is_root(const gantry_item_state *state) {
    return state->tree && gantry_group_rank() == 0;
}

/* A group's first item arrives for it, releasing its writes, and waits. At the counter, the last to arrive needn't ask
 * again. In the tree, groups arrive at a shard and wait at its flag, but for the root, which raises the flags. A tree
 * has at least as many groups as shards, so every shard and flag flips each time, and all keep one phase. */
GANTRY_INLINE_ void gantry_arrive(const gantry_item_state *state) {
    uint32_t group = gantry_group_rank(), shard = state->tree ? group % GANTRY_BARRIER_SHARDS : 0;
    uint32_t count = state->tree ? (gantry_groups() - 1 - shard) / GANTRY_BARRIER_SHARDS + 1 : gantry_groups();
    unsigned *arrivals = gantry_word(state, state->tree ? GANTRY_SHARDS_ + shard : GANTRY_COUNTER_);
    unsigned *watched = gantry_word(state, state->tree ? GANTRY_FLAGS_ + shard : GANTRY_COUNTER_);
    unsigned share = group == shard ? 0x80000000u - (count - 1) : 1, old;
    asm volatile("atom.add.release.gpu.global.u32 %0, [%1], %2;" : "=r"(old) : "l"(arrivals), "r"(share) : "memory");
    if (state->tree ? group != 0 : gantry_same_phase(old, old + share)) gantry_await_flip(watched, old);
    gantry_acquire(watched);
}

/* Returns when every group has arrived, and in a tree, but for the root, when the root has let them go. The group has
 * passed a barrier of its own since its last writes. Gives the root the phase that is ending. */
GANTRY_INLINE_ unsigned gantry_gather(const gantry_item_state *state) {
    /* No state means a launch that isn't cooperative, of a kernel that was declared not to come here. */
    if (!state->grid) __trap();
    uint32_t rank = gantry_rank();
    bool watches = gantry_is_root(state) && rank < GANTRY_BARRIER_SHARDS;
    unsigned old = watches ? gantry_peek(gantry_word(state, GANTRY_FLAGS_ + rank)) : 0;
    if (rank == 0) gantry_arrive(state);
#pragma unroll 1
    for (uint32_t i = rank; watches && i < GANTRY_BARRIER_SHARDS; i += gantry_items()) {
        gantry_await_flip(gantry_word(state, GANTRY_SHARDS_ + i), old);
        gantry_acquire(gantry_word(state, GANTRY_SHARDS_ + i));
    }
    __syncthreads();
    return old;
}

GANTRY_INLINE_ void gantry_raise_flags(const gantry_item_state *state, unsigned old) {
#pragma unroll 1
    for (uint32_t i = gantry_rank(); i < GANTRY_BARRIER_SHARDS; i += gantry_items())
        asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(gantry_word(state, GANTRY_FLAGS_ + i)), "r"(~old)
                     : "memory");
}

GANTRY_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    const gantry_item_state *state = (gantry_item_state *)item.gantry_state_;
    __syncthreads();
    unsigned old = gantry_gather(state);
    if (gantry_is_root(state)) gantry_raise_flags(state, old);
}

#endif
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_REDUCTION_

/* Each group leaves its partial results before it arrives. At a counter, each then reduces them all for itself; in a
 * tree, the root does so for all. `count` is at most GANTRY_REDUCTION_BATCH. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_reduce_batch(gantry_item_state *state, T *values, uint32_t count, Combine combine) {
    if (!state->grid) __trap();
    uint32_t rank = gantry_rank(), items = gantry_items(), groups = gantry_groups();
    T *results = (T *)gantry_word(state, GANTRY_RESULT_);
    T *partials = (T *)(state->grid + GANTRY_GRID_STATE_FIXED_BYTES +
                        (state->grid_half ^= 1) * groups * (GANTRY_GRID_STATE_GROUP_BYTES / 2));
    for (uint32_t j = 0; j < count; j++) {
        values[j] = gantry_reduce_group(state, values[j], combine);
        if (rank == 0) __stcg(&partials[gantry_group_rank() * count + j], values[j]);
    }
    unsigned old = gantry_gather(state);
    if (state->tree && !gantry_is_root(state)) {
        for (uint32_t j = 0; j < count; j++) values[j] = __ldcg(&results[j]);
        return;
    }

    if (rank < groups)
        for (uint32_t j = 0; j < count; j++) values[j] = __ldcg(&partials[rank * count + j]);
#pragma unroll 2
    for (uint32_t i = rank + items; i < groups; i += items)
        for (uint32_t j = 0; j < count; j++) values[j] = combine(values[j], __ldcg(&partials[i * count + j]));
    for (uint32_t j = 0; j < count; j++) values[j] = gantry_reduce_items(state, min(items, groups), values[j], combine);
    if (!state->tree) return;
    for (uint32_t j = 0; rank == 0 && j < count; j++) __stcg(&results[j], values[j]);
    __syncthreads();
    gantry_raise_flags(state, old);
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_grid(gantry_item_state *state, T value, Combine combine) {
    gantry_reduce_batch(state, &value, 1, combine);
    return value;
}

#define GANTRY_GRID_REDUCTIONS_(suffix, T)                                                                        \
    GANTRY_REDUCTIONS_(grid, suffix, T)                                                                           \
    GANTRY_INLINE_ void gantry_grid_reduce_add_each_##suffix(gantry_group_item item, T *values, uint32_t count) { \
        for (uint32_t done = 0; done < count; done += GANTRY_REDUCTION_BATCH)                                     \
            gantry_reduce_batch((gantry_item_state *)item.gantry_state_, values + done,                           \
                                min(count - done, (uint32_t)GANTRY_REDUCTION_BATCH), gantry_add());               \
    }
GANTRY_TYPES_(GANTRY_GRID_REDUCTIONS_)

#endif
