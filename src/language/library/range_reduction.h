/* How a GPU ends a range reduction. Each group combines its threads' accumulators. Where order can't show, it then
 * updates the target. For a sum of floats it leaves its result in the grid state, and the last to arrive adds them up.
 * All threads of a group come here, those with no item too. */

GANTRY_INLINE_ GANTRY_GLOBAL T *gantry_group_sums_T(gantry_group_item item, uint32_t slot) {
    return (GANTRY_GLOBAL T *)(GANTRY_STATE_(item)->grid + GANTRY_GRID_STATE_FIXED_BYTES +
                               slot * gantry_groups() * GANTRY_GRID_STATE_SUM_BYTES);
}

/* It is 0 between launches. */
GANTRY_INLINE_ GANTRY_GLOBAL uint64_t *gantry_sum_target(gantry_group_item item, uint32_t slot) {
    return (GANTRY_GLOBAL uint64_t *)gantry_word(item, GANTRY_SHARDS_ + slot) + 1;
}

GANTRY_INLINE_ void gantry_close_add_F(gantry_context *here, uint32_t slot, gantry_group_item item) {
    uint64_t target = gantry_group_reduce_max_u64(item, here->targets[slot]);
    T sum = gantry_group_reduce_add_T(item, *gantry_columns_T(here, slot));
    if (gantry_rank(item) != 0) return;
    if (gantry_groups() == 1) {
        gantry_commit_add_T(target, sum);
        return;
    }
    gantry_store_coherent_T(gantry_group_sums_T(item, slot) + gantry_group_rank(), sum);
    if (target) gantry_store_coherent_u64(gantry_sum_target(item, slot), target);
}

/* Threads whose target is not the group's greatest update their own. */
GANTRY_INLINE_ void gantry_close_OP_T(gantry_context *here, uint32_t slot, gantry_group_item item) {
    uint64_t target = gantry_group_reduce_max_u64(item, here->targets[slot]);
    T value = *gantry_columns_T(here, slot);
    if (!(here->steady >> slot & 1) && here->targets[slot] != target) {
        gantry_commit_OP_T(here->targets[slot], value);
        value = gantry_blank_OP_T();
    }
    value = gantry_group_reduce_OP_T(item, value);
    if (gantry_rank(item) == 0) gantry_commit_OP_T(target, value);
}

/* Says whether the item is in the first sub-group of the last group to arrive, which then sees all groups' sums. */
GANTRY_INLINE_ bool gantry_arrives_last(gantry_group_item item) {
    uint32_t is_last = 0, old;
    if (gantry_rank(item) >= GANTRY_LANES_ || gantry_groups() == 1) return false;
    if (gantry_rank(item) == 0)
        is_last = gantry_arrive(gantry_word(item, GANTRY_COUNTER_), gantry_is_first_group(), gantry_groups(), &old);
    if (!gantry_sub_group_shuffle_u32(item, is_last, 0)) return false;
    gantry_acquire_sums();
    gantry_sub_group_barrier(item);
    return true;
}

/* For a dialect to replace, if some of its devices can't order memory among groups. */
GANTRY_INLINE_ void gantry_acquire_sums(void) {
    gantry_acquire();
}

/* Loads go in batches, so that they overlap. */
GANTRY_INLINE_ void gantry_settle_add_F(uint32_t slot, gantry_group_item item) {
    if (!GANTRY_STATE_(item)->has_arrived) GANTRY_STATE_(item)->is_last = gantry_arrives_last(item);
    GANTRY_STATE_(item)->has_arrived = true;
    if (!GANTRY_STATE_(item)->is_last) return;

    GANTRY_GLOBAL T *sums = gantry_group_sums_T(item, slot);
    uint32_t rank = gantry_rank(item), lanes = gantry_lanes(item), groups = gantry_groups();
    uint64_t target = rank == 0 ? gantry_load_coherent_u64(gantry_sum_target(item, slot)) : 0;
    T sum = gantry_blank_add_T(), batch[32 / sizeof(T)];
#pragma unroll 1
    for (uint32_t i = rank; i < groups;) {
#pragma unroll
        for (uint32_t j = 0; j < 32 / sizeof(T); j++, i += lanes)
            batch[j] = i < groups ? gantry_load_coherent_T(sums + i) : gantry_blank_add_T();
#pragma unroll
        for (uint32_t j = 0; j < 32 / sizeof(T); j++) sum += batch[j];
    }
    gantry_reduce_lanes_add_T(item, lanes, &sum, 1);
    gantry_commit_add_T(target, sum);
    if (target) gantry_store_coherent_u64(gantry_sum_target(item, slot), 0);
}

GANTRY_INLINE_ void gantry_settle_OP_T(uint32_t slot, gantry_group_item item) {}
