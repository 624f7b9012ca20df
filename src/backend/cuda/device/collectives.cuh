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
GANTRY_INLINE_ uint32_t gantry_lanes(const gantry_group_item &item) {
    return min(32u, gantry_items(item) - (gantry_rank(item) & ~31u));
}

GANTRY_INLINE_ uint32_t gantry_lane_mask(uint32_t lanes) {
    return ~0u >> (32 - lanes);
}

GANTRY_FUNCTION void gantry_sub_group_barrier(gantry_group_item item) {
    __syncwarp(gantry_lane_mask(gantry_lanes(item)));
}

/* Combines the values of the first `count` of a sub-group's `lanes`, and gives every lane the result. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_lanes(uint32_t lane, uint32_t lanes, uint32_t count, T value, Combine combine) {
    if (count == 32) {
#pragma unroll
        for (int distance = 16; distance > 0; distance /= 2)
            value = combine(value, __shfl_xor_sync(~0u, value, distance));
        return value;
    }
    uint32_t mask = gantry_lane_mask(lanes);
#pragma unroll 1
    for (uint32_t distance = 1; distance < count; distance *= 2) {
        T other = __shfl_down_sync(mask, value, distance);
        if (lane + distance < count) value = combine(value, other);
    }
    return __shfl_sync(mask, value, 0);
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_sub_group(const gantry_group_item &item, T value, Combine combine) {
    uint32_t lanes = gantry_lanes(item);
    return gantry_reduce_lanes(gantry_rank(item) % 32, lanes, lanes, value, combine);
}

/* One buffer for every type, so that a kernel's static local memory doesn't grow with its reductions. */
GANTRY_INLINE_ uint64_t *gantry_group_partials(const gantry_group_item &item) {
    __shared__ uint64_t partials[2][GANTRY_REDUCTION_LOCAL_BYTES / 16];
    return partials[((gantry_item_state *)item.gantry_state_)->group_reductions++ % 2];
}

/* Combines the values of the group's first `count` items. One barrier is enough: the next reduction writes the other
 * buffer, and the one after it comes after another barrier. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_first(const gantry_group_item &item, uint32_t count, T value, Combine combine) {
    uint32_t rank = gantry_rank(item), lane = rank % 32, lanes = gantry_lanes(item), sub_groups = (count + 31) / 32;
    T *partials = (T *)gantry_group_partials(item);
    if (rank - lane < count) {
        value = gantry_reduce_lanes(lane, lanes, min(32u, count - (rank - lane)), value, combine);
        if (lane == 0) partials[rank / 32] = value;
    }
    __syncthreads();

    /* A few values are quicker to add in turn than to shuffle, and a short sub-group has too few lanes for them. */
    if (sub_groups > 8 && gantry_items(item) % 32 == 0)
        return gantry_reduce_lanes(lane, 32, sub_groups, partials[min(lane, sub_groups - 1)], combine);
    value = partials[0];
    for (uint32_t i = 1; i < sub_groups; i++) value = combine(value, partials[i]);
    return value;
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_group(const gantry_group_item &item, T value, Combine combine) {
    return gantry_reduce_first(item, gantry_items(item), value, combine);
}

#define GANTRY_REDUCTION_(scope, operation, suffix, T)                                                  \
    GANTRY_FUNCTION T gantry_##scope##_reduce_##operation##_##suffix(gantry_group_item item, T value) { \
        return gantry_reduce_##scope(item, value, gantry_##operation());                                \
    }
#define GANTRY_REDUCTIONS_(scope, suffix, T) \
    GANTRY_REDUCTION_(scope, add, suffix, T) \
    GANTRY_REDUCTION_(scope, min, suffix, T) GANTRY_REDUCTION_(scope, max, suffix, T)
#define GANTRY_COLLECTIVES_(suffix, T)                                                                    \
    GANTRY_FUNCTION T gantry_sub_group_shuffle_##suffix(gantry_group_item item, T value, uint32_t lane) { \
        return __shfl_sync(gantry_lane_mask(gantry_lanes(item)), value, lane);                            \
    }                                                                                                     \
    GANTRY_REDUCTIONS_(sub_group, suffix, T)                                                              \
    GANTRY_REDUCTIONS_(group, suffix, T)
GANTRY_TYPES_(GANTRY_COLLECTIVES_)

#endif
