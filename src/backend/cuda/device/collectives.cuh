/* Sub-group and group operations. Each reduction combines values in an order that only the group's size decides. */

GANTRY_FUNCTION void gantry_group_barrier(gantry_group_item) {
    __syncthreads();
}

#if GANTRY_PROGRAM_USES_ & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_REDUCTION_)

/* `neutral` gives a value that changes no result of which `any` is a part. */
#define GANTRY_OPERATION_(name, result, unchanging)                     \
    struct gantry_##name {                                              \
        template <typename T> __device__ T operator()(T a, T b) const { \
            return result;                                              \
        }                                                               \
        template <typename T> __device__ T neutral(T any) const {       \
            return unchanging;                                          \
        }                                                               \
    };
GANTRY_OPERATION_(add, a + b, -T(0))
GANTRY_OPERATION_(min, min(a, b), any)
GANTRY_OPERATION_(max, max(a, b), any)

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

/* Several values are reduced side by side, so that their shuffles overlap. Unrolling keeps them in registers. */
#define GANTRY_EACH_(j, count) _Pragma("unroll") for (uint32_t j = 0; j < GANTRY_REDUCTION_BATCH; j++) if (j < (count))

/* Gives lane 0 the results for the first `lanes`, and where those are a whole sub-group, gives them to every lane. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_reduce_lanes(uint32_t lanes, T *values, uint32_t count, Combine combine) {
    if (lanes == 32) {
#pragma unroll
        for (int distance = 16; distance > 0; distance /= 2) {
            GANTRY_EACH_(j, count) values[j] = combine(values[j], __shfl_xor_sync(~0u, values[j], distance));
        }
        return;
    }
#pragma unroll 1
    for (uint32_t distance = 1; distance < lanes; distance *= 2) {
        GANTRY_EACH_(j, count) {
            T other = __shfl_down_sync(gantry_lane_mask(), values[j], distance);
            if (gantry_rank() % 32 + distance < lanes) values[j] = combine(values[j], other);
        }
    }
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_sub_group(gantry_item_state *, T value, Combine combine) {
    gantry_reduce_lanes(gantry_lanes(), &value, 1, combine);
    return gantry_lanes() == 32 ? value : __shfl_sync(gantry_lane_mask(), value, 0);
}

/* Each sub-group leaves the results for those of the group's first `items` that it has; then all wait. One type of
 * buffer serves every type of value, so that a kernel's static local memory doesn't grow with its reductions. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_leave_partials(uint64_t (*partials)[32], uint32_t items, T *values, uint32_t count,
                                          Combine combine) {
    uint32_t rank = gantry_rank(), first = rank & ~31u;
    if (first < items) {
        gantry_reduce_lanes(min(32u, items - first), values, count, combine);
        GANTRY_EACH_(j, count) if (rank == first) * (T *)&partials[j][rank / 32] = values[j];
    }
    __syncthreads();
}

/* Gives every item the results of those. Shuffles are quicker where there are many, but need whole sub-groups. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_combine_partials(uint64_t (*partials)[32], uint32_t items, T *values, uint32_t count,
                                            Combine combine) {
    uint32_t sub_groups = (items + 31) / 32, lane = gantry_rank() % 32;
    if (sub_groups > 8 && gantry_items() % 32 == 0) {
        GANTRY_EACH_(j, count)
        values[j] = lane < sub_groups ? *(T *)&partials[j][lane] : combine.neutral(*(T *)partials[j]);
        gantry_reduce_lanes(32, values, count, combine);
        return;
    }
    GANTRY_EACH_(j, count) values[j] = *(T *)partials[j];
#pragma unroll 1
    for (uint32_t i = 1; i < sub_groups; i++) {
        GANTRY_EACH_(j, count) values[j] = combine(values[j], *(T *)&partials[j][i]);
    }
}

GANTRY_INLINE_ uint64_t (*gantry_group_partials(gantry_item_state *state))[32] {
    __shared__ uint64_t partials[2][32];
    return &partials[state->group_half ^= 1];
}

/* One barrier is enough: the next reduction writes the other half of the buffer, and the one after it comes after
 * another barrier. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_group(gantry_item_state *state, T value, Combine combine) {
    uint64_t(*partials)[32] = gantry_group_partials(state);
    gantry_leave_partials(partials, gantry_items(), &value, 1, combine);
    gantry_combine_partials(partials, gantry_items(), &value, 1, combine);
    return value;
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
