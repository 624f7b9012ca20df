/* Grid barriers and reductions.
 *
 * The counter, which begins the grid state, holds a phase in its top bit. The arrivals at one barrier add up to exactly
 * that bit, so the last one flips it and leaves the rest zero: nothing is ever reset. A cooperative launch is never
 * folded. */
#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_BARRIER_

GANTRY_INLINE_ uint gantry_group_rank(void) {
    return (uint)(get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)));
}

GANTRY_INLINE_ uint gantry_groups(void) {
    return (uint)(get_num_groups(0) * get_num_groups(1) * get_num_groups(2));
}

GANTRY_INLINE_ uint gantry_phase(gantry_group_item item) {
    return GANTRY_PEEK_(__global, uint, item.gantry_state_) >> 31;
}

/* Run by one item of each group, after a barrier of the group. It returns once all groups have arrived. */
GANTRY_INLINE_ void gantry_meet(gantry_group_item item) {
    uint share = gantry_group_rank() == 0 ? 0x80000000u - (gantry_groups() - 1) : 1;
    gantry_fence();
    uint phase = atomic_add((__global uint *)item.gantry_state_, share) >> 31;
    for (uint tries = 1; gantry_phase(item) == phase; tries++)
        if (tries % 65536 == 0) gantry_yield();
    gantry_fence();
}

GANTRY_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    gantry_group_barrier(item);
    if (gantry_rank() == 0) gantry_meet(item);
    gantry_group_barrier(item);
}

#endif

#if GANTRY_PROGRAM_USES_ & GANTRY_USES_GRID_REDUCTION_

/* Each group leaves its results in the grid state, and after a meeting reduces them all for itself. One may leave its
 * next results while others still read its last, so each phase has its own place. */
GANTRY_INLINE_ __global ulong *gantry_grid_partials(gantry_group_item item, uint phase, uint index) {
    __global ulong *first = (__global ulong *)item.gantry_state_ + GANTRY_GRID_STATE_FIXED_BYTES / 8;
    return first + (phase * GANTRY_REDUCTION_BATCH + index) * gantry_groups();
}

/* The phase can't change until this group has arrived. */
GANTRY_INLINE_ void gantry_publish(gantry_group_item item, uint how, ulong bits, uint index) {
    bits = gantry_reduce_to_first(item, how, bits);
    if (gantry_rank() == 0) gantry_grid_partials(item, gantry_phase(item), index)[gantry_group_rank()] = bits;
    gantry_group_barrier(item);
}

/* Leaves the launch's results for the first `count` that were published in the group's own batch. */
GANTRY_INLINE_ void gantry_gather(gantry_group_item item, uint how, uint count) {
    uint rank = gantry_rank(), groups = gantry_groups(), lanes = gantry_lanes();
    if (rank < GANTRY_SUB_GROUP_SIZE_) {
        if (rank == 0) gantry_meet(item);
        gantry_sync_lanes();
        uint phase = gantry_phase(item) ^ 1;
        for (uint j = 0; j < count; j++) {
            const __global ulong *partials = gantry_grid_partials(item, phase, j);
            ulong bits = partials[min(rank, groups - 1)];
            for (uint i = rank + lanes; i < groups; i += lanes) bits = gantry_combine(how, bits, partials[i]);
            bits = gantry_reduce_lanes(how, bits, min(groups, lanes));
            if (rank == 0) item.gantry_results_[j] = bits;
        }
    }
    gantry_group_barrier(item);
}

GANTRY_INLINE_ ulong gantry_reduce_grid(gantry_group_item item, uint how, ulong bits) {
    gantry_publish(item, how, bits, 0);
    gantry_gather(item, how, 1);
    return item.gantry_results_[0];
}

#define GANTRY_GRID_REDUCTIONS_(suffix, T)                                                                         \
    GANTRY_REDUCTIONS_(grid, suffix, T)                                                                            \
    GANTRY_INLINE_ void gantry_grid_reduce_add_each_##suffix(gantry_group_item item, T *values, uint32_t count) {  \
        uint how = GANTRY_##suffix##_ + GANTRY_add_;                                                               \
        for (uint done = 0; done < count; done += GANTRY_REDUCTION_BATCH) {                                        \
            uint batch = count - done < GANTRY_REDUCTION_BATCH ? count - done : GANTRY_REDUCTION_BATCH;            \
            for (uint j = 0; j < batch; j++) gantry_publish(item, how, gantry_from_##suffix(values[done + j]), j); \
            gantry_gather(item, how, batch);                                                                       \
            for (uint j = 0; j < batch; j++) values[done + j] = gantry_to_##suffix(item.gantry_results_[j]);       \
        }                                                                                                          \
    }
GANTRY_TYPES_(GANTRY_GRID_REDUCTIONS_)

#endif
