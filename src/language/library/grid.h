/* Grid barriers.
 *
 * Every word that groups meet at holds a phase in its top bit. The arrivals at one barrier add up to exactly that bit,
 * so the last one flips it and leaves the rest zero: nothing is ever reset, and a launch may end on a barrier. */

/* For a dialect to replace: what each item does before another releases the group's writes; between two tries at a
 * word; and to end the launch. */
GANTRY_INLINE_ void gantry_flush(void) {}
GANTRY_INLINE_ void gantry_pause(uint32_t tries) {}
GANTRY_INLINE_ void gantry_trap(void) {}

GANTRY_INLINE_ GANTRY_GLOBAL uint32_t *gantry_word(gantry_group_item item, uint32_t index) {
    return (GANTRY_GLOBAL uint32_t *)(GANTRY_STATE_(item)->grid + index * GANTRY_BARRIER_STRIDE);
}

/* A cooperative launch is never folded. */
GANTRY_INLINE_ uint32_t gantry_group_rank(void) {
    return GANTRY_GROUP_ID_(0) +
           GANTRY_GROUP_COUNT_(0) * (GANTRY_GROUP_ID_(1) + GANTRY_GROUP_COUNT_(1) * GANTRY_GROUP_ID_(2));
}

GANTRY_INLINE_ uint32_t gantry_groups(void) {
    return GANTRY_GROUP_COUNT_(0) * GANTRY_GROUP_COUNT_(1) * GANTRY_GROUP_COUNT_(2);
}

GANTRY_INLINE_ bool gantry_is_first_group(void) {
    return (GANTRY_GROUP_ID_(0) | GANTRY_GROUP_ID_(1) | GANTRY_GROUP_ID_(2)) == 0;
}

/* The step by which the first sub-group's items share the shards out. */
GANTRY_INLINE_ uint32_t gantry_shard_step(gantry_group_item item) {
    return GANTRY_LANES_ < GANTRY_BARRIER_SHARDS ? gantry_lanes(item) : gantry_items(item);
}

GANTRY_INLINE_ bool gantry_same_phase(uint32_t a, uint32_t b) {
    return (int32_t)(a ^ b) >= 0;
}

/* Polling with acquiring loads would empty the unit's cache at each try. */
GANTRY_INLINE_ void gantry_await_flip(GANTRY_GLOBAL uint32_t *word, uint32_t old) {
    for (uint32_t tries = 1; gantry_same_phase(gantry_peek(word), old); tries++) gantry_pause(tries);
}

/* One of `count` groups arrives at a word, releasing its writes. Says whether it was the last. */
GANTRY_INLINE_ bool gantry_arrive(GANTRY_GLOBAL uint32_t *word, bool is_first, uint32_t count, uint32_t *old) {
    uint32_t share = is_first ? 0x80000000u - (count - 1) : 1;
    *old = gantry_add_release(word, share);
    return !gantry_same_phase(*old, *old + share);
}

GANTRY_INLINE_ void gantry_meet_at_counter(GANTRY_GLOBAL uint32_t *counter) {
    uint32_t old;
    if (!gantry_arrive(counter, gantry_is_first_group(), gantry_groups(), &old)) gantry_await_flip(counter, old);
    gantry_acquire();
}

/* Group g arrives at shard g % GANTRY_BARRIER_SHARDS and waits at its flag, but for group 0, which watches the shards.
 * A tree has at least as many groups as shards, so every shard and flag flips each time, and all keep one phase.
 * Lanes may run in lockstep, so none waits for another of its own sub-group: only lane 0 watches group 0's shard. */
GANTRY_INLINE_ uint32_t gantry_meet_in_tree(gantry_group_item item) {
    uint32_t rank = gantry_rank(item), group = gantry_group_rank(), shard = group % GANTRY_BARRIER_SHARDS;
    GANTRY_GLOBAL uint32_t *flag = gantry_word(item, GANTRY_FLAGS_ + shard);
    uint32_t phase = group == 0 ? gantry_peek(flag) : 0, old;
    if (rank == 0) {
        uint32_t members = (gantry_groups() - 1 - shard) / GANTRY_BARRIER_SHARDS + 1;
        gantry_arrive(gantry_word(item, GANTRY_SHARDS_ + shard), group == shard, members, &old);
        if (group != 0) gantry_await_flip(flag, old);
    }
#pragma unroll 1
    for (uint32_t i = rank; group == 0 && i < GANTRY_BARRIER_SHARDS; i += gantry_shard_step(item))
        gantry_await_flip(gantry_word(item, GANTRY_SHARDS_ + i), phase);
    gantry_acquire();
    gantry_join_lanes(item, gantry_min_u32(GANTRY_LANES_, gantry_items(item)));
    return phase;
}

/* Run by a group's first sub-group, after a barrier of the group. It returns once all groups have arrived. In a tree,
 * group 0 must then raise the flags for the rest, with the phase that it was given. */
GANTRY_INLINE_ uint32_t gantry_meet(gantry_group_item item) {
    /* A launch that isn't cooperative comes here only if its kernel was declared not to. It faults on the null state,
     * and in a folded entry point the compiler then drops all that follows. */
    if (GANTRY_STATE_(item)->folded) gantry_trap();
    if (GANTRY_STATE_(item)->tree) return gantry_meet_in_tree(item);
    if (gantry_rank(item) == 0) gantry_meet_at_counter(gantry_word(item, GANTRY_COUNTER_));
    return 0;
}

GANTRY_INLINE_ void gantry_raise_flags(gantry_group_item item, uint32_t phase) {
#pragma unroll 1
    for (uint32_t i = gantry_rank(item); i < GANTRY_BARRIER_SHARDS; i += gantry_shard_step(item))
        gantry_raise(gantry_word(item, GANTRY_FLAGS_ + i), ~phase);
}

/* The other sub-groups go straight on to wait, since each instruction of theirs would delay the first one's arrival. */
GANTRY_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    gantry_flush();
    gantry_group_barrier(item);
    if (gantry_rank(item) < GANTRY_LANES_) {
        uint32_t phase = gantry_meet(item);
        if (GANTRY_STATE_(item)->tree && gantry_is_first_group()) gantry_raise_flags(item, phase);
    }
    gantry_group_barrier(item);
}
