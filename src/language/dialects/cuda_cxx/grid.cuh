/* Grid barriers.
 *
 * Every word that groups meet at holds a phase in its top bit. The arrivals at one barrier add up to exactly that bit,
 * so the last one flips it and leaves the rest zero: nothing is ever reset, and a launch may end on a barrier. */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_BARRIER_

/* The grid state's words, each GANTRY_BARRIER_STRIDE bytes after the last. */
enum { GANTRY_COUNTER_, GANTRY_SHARDS_, GANTRY_FLAGS_ = GANTRY_SHARDS_ + GANTRY_BARRIER_SHARDS };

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

GANTRY_INLINE_ bool gantry_is_first_group() {
    return (blockIdx.x | blockIdx.y | blockIdx.z) == 0;
}

GANTRY_INLINE_ bool gantry_same_phase(unsigned a, unsigned b) {
    return (int)(a ^ b) >= 0;
}

/* Polling with acquiring loads would empty the unit's cache at each try. */
GANTRY_INLINE_ void gantry_await_flip(const unsigned *word, unsigned old) {
    while (gantry_same_phase(gantry_peek(word), old)) {
    }
}

/* One of `count` groups arrives at a word, releasing its writes. Says whether it was the last. */
GANTRY_INLINE_ bool gantry_arrive(unsigned *word, bool is_first, uint32_t count, unsigned *old) {
    unsigned share = is_first ? 0x80000000u - (count - 1) : 1;
    *old = gantry_add_release(word, share);
    return !gantry_same_phase(*old, *old + share);
}

GANTRY_INLINE_ void gantry_meet_at_counter(const gantry_item_state *state) {
    unsigned *counter = gantry_word(state, GANTRY_COUNTER_), old;
    if (!gantry_arrive(counter, gantry_is_first_group(), gantry_groups(), &old)) gantry_await_flip(counter, old);
    gantry_acquire();
}

/* Group g arrives at shard g % GANTRY_BARRIER_SHARDS and waits at its flag, but for group 0, which watches the shards.
 * A tree has at least as many groups as shards, so every shard and flag flips each time, and all keep one phase.
 * Lanes may run in lockstep, so none waits for another of its own sub-group: only lane 0 watches group 0's shard. */
GANTRY_INLINE_ unsigned gantry_meet_in_tree(const gantry_item_state *state) {
    uint32_t rank = gantry_rank(), group = gantry_group_rank(), shard = group % GANTRY_BARRIER_SHARDS;
    unsigned *flag = gantry_word(state, GANTRY_FLAGS_ + shard), phase = group == 0 ? gantry_peek(flag) : 0, old;
    if (rank == 0) {
        uint32_t members = (gantry_groups() - 1 - shard) / GANTRY_BARRIER_SHARDS + 1;
        gantry_arrive(gantry_word(state, GANTRY_SHARDS_ + shard), group == shard, members, &old);
        if (group != 0) gantry_await_flip(flag, old);
    }
#pragma unroll 1
    for (uint32_t i = rank; group == 0 && i < GANTRY_BARRIER_SHARDS; i += gantry_items())
        gantry_await_flip(gantry_word(state, GANTRY_SHARDS_ + i), phase);
    gantry_acquire();
    gantry_join_lanes(min(GANTRY_LANES_, gantry_items()));
    return phase;
}

/* Run by a group's first sub-group, after a barrier of the group. It returns once all groups have arrived. In a tree,
 * group 0 must then raise the flags for the rest, with the phase that it was given. */
GANTRY_INLINE_ unsigned gantry_meet(const gantry_item_state *state) {
    /* A launch that isn't cooperative comes here only if its kernel was declared not to. It faults on the null state,
     * and in a folded entry point the compiler then drops all that follows. */
    if (state->folded) gantry_trap();
    if (state->tree) return gantry_meet_in_tree(state);
    if (gantry_rank() == 0) gantry_meet_at_counter(state);
    return 0;
}

GANTRY_INLINE_ void gantry_raise_flags(const gantry_item_state *state, unsigned phase) {
#pragma unroll 1
    for (uint32_t i = gantry_rank(); i < GANTRY_BARRIER_SHARDS; i += gantry_items())
        gantry_raise(gantry_word(state, GANTRY_FLAGS_ + i), ~phase);
}

/* The other sub-groups go straight on to wait, since each instruction of theirs would delay the first one's arrival. */
GANTRY_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    const gantry_item_state *state = (gantry_item_state *)item.gantry_state_;
    gantry_flush();
    __syncthreads();
    if (gantry_rank() < GANTRY_LANES_) {
        unsigned phase = gantry_meet(state);
        if (state->tree && gantry_is_first_group()) gantry_raise_flags(state, phase);
    }
    __syncthreads();
}

#endif
