/* Grid reductions. Each group leaves its partial results in the grid state before it arrives at a barrier. At a
 * counter, each then reduces them all for itself. In a tree, group 0 does so, and leaves the results beside each flag.
 */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_REDUCTION_

/* A barrier of the group lies between any use of one of these and the next write to it. */
struct gantry_reduction_memory {
    uint64_t own[GANTRY_REDUCTION_BATCH][GANTRY_MAX_SUB_GROUPS_];
    uint64_t gathered[GANTRY_REDUCTION_BATCH][GANTRY_MAX_SUB_GROUPS_];
};

GANTRY_INLINE_ gantry_reduction_memory &gantry_reduction() {
    __shared__ gantry_reduction_memory memory;
    return memory;
}

template <typename T> GANTRY_INLINE_ T *gantry_results(const gantry_item_state *state, uint32_t shard) {
    return (T *)gantry_word(state, GANTRY_FLAGS_ + shard) + 4;
}

/* Run by the first sub-group, once each has left its results. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_publish(T *partials, T *values, uint32_t count, Combine combine) {
    uint32_t rank = gantry_rank(), sub_groups = gantry_sub_groups(gantry_items());
    GANTRY_EACH_(j, count) values[j] = *(T *)&gantry_reduction().own[j][min(rank, sub_groups - 1)];
    gantry_reduce_lanes(sub_groups, values, count, combine);
    GANTRY_EACH_(j, count) if (rank == 0) gantry_store_coherent(&partials[gantry_group_rank() * count + j], values[j]);
}

template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_gather(const T *partials, T *values, uint32_t count, Combine combine) {
    uint32_t rank = gantry_rank(), items = gantry_items(), groups = gantry_groups();
    GANTRY_EACH_(j, count) if (rank < groups) values[j] = gantry_load_coherent(&partials[rank * count + j]);
#pragma unroll 4
    for (uint32_t i = rank + items; i < groups; i += items) {
        GANTRY_EACH_(j, count) values[j] = combine(values[j], gantry_load_coherent(&partials[i * count + j]));
    }
    gantry_leave_partials(gantry_reduction().gathered, min(items, groups), values, count, combine);
    gantry_combine_partials(gantry_reduction().gathered, min(items, groups), values, count, combine);
}

/* `count` is at most GANTRY_REDUCTION_BATCH. A group may leave its next results while others still read its last, so
 * reductions take turns at two places. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_reduce_batch(gantry_item_state *state, T *values, uint32_t count, Combine combine) {
    gantry_reduction_memory &memory = gantry_reduction();
    uint32_t rank = gantry_rank(), phase = 0;
    T *partials = (T *)(state->grid + GANTRY_GRID_STATE_FIXED_BYTES +
                        (state->grid_half ^= 1) * gantry_groups() * (GANTRY_GRID_STATE_GROUP_BYTES / 2));
    bool gathers = !state->tree || gantry_is_first_group();

    gantry_flush();
    gantry_leave_partials(memory.own, gantry_items(), values, count, combine);
    if (rank < GANTRY_LANES_) {
        gantry_publish(partials, values, count, combine);
        phase = gantry_meet(state);
        if (!gathers && rank == 0) {
            const T *results = gantry_results<T>(state, gantry_group_rank() % GANTRY_BARRIER_SHARDS);
            GANTRY_EACH_(j, count) * (T *)memory.gathered[j] = gantry_load_coherent(&results[j]);
        }
    }
    __syncthreads();
    if (!gathers) {
        GANTRY_EACH_(j, count) values[j] = *(T *)memory.gathered[j];
        return;
    }

    gantry_gather(partials, values, count, combine);
    if (!state->tree || rank >= GANTRY_LANES_) return;
#pragma unroll 1
    for (uint32_t shard = rank; shard < GANTRY_BARRIER_SHARDS; shard += gantry_items()) {
        GANTRY_EACH_(j, count) gantry_store_coherent(&gantry_results<T>(state, shard)[j], values[j]);
    }
    gantry_raise_flags(state, phase);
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
