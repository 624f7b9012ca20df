/* Sub-group and group operations. Each reduction combines values in an order that only the group's size decides. */

GANTRY_FUNCTION void gantry_group_barrier(gantry_group_item) {
    __syncthreads();
}

#if GANTRY_PROGRAM_USES_ & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_REDUCTION_)

struct gantry_add {
    template <typename T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};
struct gantry_min {
    template <typename T> __device__ T operator()(T a, T b) const {
        return min(a, b);
    }
};
struct gantry_max {
    template <typename T> __device__ T operator()(T a, T b) const {
        return max(a, b);
    }
};

/* The items in this item's sub-group. */
GANTRY_INLINE_ uint32_t gantry_lanes() {
    return min(32u, gantry_items() - (gantry_rank() & ~31u));
}

GANTRY_INLINE_ uint32_t gantry_lane_mask() {
    return ~0u >> (32 - gantry_lanes());
}

GANTRY_FUNCTION void gantry_sub_group_barrier(gantry_group_item) {
    __syncwarp(gantry_lane_mask());
}

/* Gives every lane of a whole sub-group the result. */
template <typename T, typename Combine> GANTRY_INLINE_ T gantry_reduce_all_lanes(T value, Combine combine) {
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) value = combine(value, __shfl_xor_sync(~0u, value, distance));
    return value;
}

/* Gives lane 0 the result for the first `count` lanes. */
template <typename T, typename Combine> GANTRY_INLINE_ T gantry_reduce_lanes(uint32_t count, T value, Combine combine) {
    if (count == 32) return gantry_reduce_all_lanes(value, combine);
#pragma unroll 1
    for (uint32_t distance = 1; distance < count; distance *= 2) {
        T other = __shfl_down_sync(gantry_lane_mask(), value, distance);
        if (gantry_rank() % 32 + distance < count) value = combine(value, other);
    }
    return value;
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_sub_group(gantry_item_state *, T value, Combine combine) {
    value = gantry_reduce_lanes(gantry_lanes(), value, combine);
    return gantry_lanes() == 32 ? value : __shfl_sync(gantry_lane_mask(), value, 0);
}

/* One buffer for every type, so that a kernel's static local memory doesn't grow with its reductions. */
GANTRY_INLINE_ uint64_t *gantry_group_partials(gantry_item_state *state) {
    __shared__ uint64_t partials[2][GANTRY_REDUCTION_LOCAL_BYTES / 16];
    return partials[state->group_half ^= 1];
}

/* Combines the values of the group's first `count` items. One barrier is enough: the next reduction writes the other
 * half of the buffer, and the one after it comes after another barrier. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_items(gantry_item_state *state, uint32_t count, T value, Combine combine) {
    uint32_t rank = gantry_rank(), lane = rank % 32, sub_groups = (count + 31) / 32;
    T *partials = (T *)gantry_group_partials(state);
    if (rank - lane < count) {
        value = gantry_reduce_lanes(min(32u, count - (rank - lane)), value, combine);
        if (lane == 0) partials[rank / 32] = value;
    }
    __syncthreads();

    /* Four chains, so that the loads overlap. No shuffles: a short sub-group has too few lanes for them. */
    T chains[4] = {partials[0], partials[1], partials[2], partials[3]};
#pragma unroll 1
    for (uint32_t i = 4; i < sub_groups; i += 4)
#pragma unroll
        for (uint32_t j = 0; j < 4; j++)
            if (i + j < sub_groups) chains[j] = combine(chains[j], partials[i + j]);
#pragma unroll
    for (uint32_t j = 1; j < 4; j++)
        if (j < sub_groups) chains[0] = combine(chains[0], chains[j]);
    return chains[0];
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_group(gantry_item_state *state, T value, Combine combine) {
    return gantry_reduce_items(state, gantry_items(), value, combine);
}

#define GANTRY_REDUCTION_(scope, operation, suffix, T)                                                      \
    GANTRY_INLINE_ T gantry_##scope##_reduce_##operation##_##suffix(gantry_group_item item, T value) {      \
        return gantry_reduce_##scope((gantry_item_state *)item.gantry_state_, value, gantry_##operation()); \
    }
#define GANTRY_REDUCTIONS_(scope, suffix, T) \
    GANTRY_REDUCTION_(scope, add, suffix, T) \
    GANTRY_REDUCTION_(scope, min, suffix, T) GANTRY_REDUCTION_(scope, max, suffix, T)
#define GANTRY_COLLECTIVES_(suffix, T)                                                               \
    GANTRY_FUNCTION T gantry_sub_group_shuffle_##suffix(gantry_group_item, T value, uint32_t lane) { \
        return __shfl_sync(gantry_lane_mask(), value, lane);                                         \
    }                                                                                                \
    GANTRY_REDUCTIONS_(sub_group, suffix, T)                                                         \
    GANTRY_REDUCTIONS_(group, suffix, T)
GANTRY_TYPES_(GANTRY_COLLECTIVES_)

#endif
