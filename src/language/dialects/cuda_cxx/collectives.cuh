/* Sub-group and group operations. Each reduction combines values in an order that only the group's size decides. */

GANTRY_FUNCTION void gantry_group_barrier(gantry_group_item) {
    __syncthreads();
}

#if GANTRY_PROGRAM_USES_ & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_REDUCTION_)

enum { GANTRY_MAX_SUB_GROUPS_ = 32 };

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
    return min(GANTRY_LANES_, gantry_items() - (gantry_rank() & -GANTRY_LANES_));
}

GANTRY_FUNCTION void gantry_sub_group_barrier(gantry_group_item) {
    gantry_join_lanes(gantry_lanes());
}

/* Several values are reduced side by side, so that their shuffles overlap. Unrolling keeps them in registers. */
#define GANTRY_EACH_(j, count) _Pragma("unroll") for (uint32_t j = 0; j < GANTRY_REDUCTION_BATCH; j++) if (j < (count))

/* Gives lane 0 the results for the first `lanes`, and where those are a whole sub-group, gives them to every lane. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_reduce_lanes(uint32_t lanes, T *values, uint32_t count, Combine combine) {
    if (lanes == GANTRY_LANES_) {
#pragma unroll
        for (int distance = GANTRY_LANES_ / 2; distance > 0; distance /= 2) {
            GANTRY_EACH_(j, count) values[j] = combine(values[j], gantry_shuffle_xor(values[j], distance));
        }
        return;
    }
#pragma unroll 1
    for (uint32_t distance = 1; distance < lanes; distance *= 2) {
        GANTRY_EACH_(j, count) {
            T other = gantry_shuffle_down(gantry_lanes(), values[j], distance);
            if (gantry_rank() % GANTRY_LANES_ + distance < lanes) values[j] = combine(values[j], other);
        }
    }
}

template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_sub_group(gantry_item_state *, T value, Combine combine) {
    gantry_reduce_lanes(gantry_lanes(), &value, 1, combine);
    return gantry_lanes() == GANTRY_LANES_ ? value : gantry_shuffle(gantry_lanes(), value, 0);
}

/* Each sub-group leaves the results for those of the group's first `items` that it has; then all wait. One type of
 * buffer serves every type of value, so that a kernel's static local memory doesn't grow with its reductions. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_leave_partials(uint64_t (*partials)[GANTRY_MAX_SUB_GROUPS_], uint32_t items, T *values,
                                          uint32_t count, Combine combine) {
    uint32_t rank = gantry_rank(), first = rank & -GANTRY_LANES_;
    if (first < items) {
        gantry_reduce_lanes(min(GANTRY_LANES_, items - first), values, count, combine);
        GANTRY_EACH_(j, count) if (rank == first) * (T *)&partials[j][rank / GANTRY_LANES_] = values[j];
    }
    __syncthreads();
}

/* Gives every item the results of those. Shuffles are quicker where there are many, but need whole sub-groups. */
template <typename T, typename Combine>
GANTRY_INLINE_ void gantry_combine_partials(uint64_t (*partials)[GANTRY_MAX_SUB_GROUPS_], uint32_t items, T *values,
                                            uint32_t count, Combine combine) {
    uint32_t sub_groups = gantry_sub_groups(items), lane = gantry_rank() % GANTRY_LANES_;
    if (sub_groups > 8 && gantry_items() % GANTRY_LANES_ == 0) {
        GANTRY_EACH_(j, count)
        values[j] = lane < sub_groups ? *(T *)&partials[j][lane] : combine.neutral(*(T *)partials[j]);
        gantry_reduce_lanes(GANTRY_LANES_, values, count, combine);
        return;
    }
    GANTRY_EACH_(j, count) values[j] = *(T *)partials[j];
#pragma unroll 1
    for (uint32_t i = 1; i < sub_groups; i++) {
        GANTRY_EACH_(j, count) values[j] = combine(values[j], *(T *)&partials[j][i]);
    }
}

GANTRY_INLINE_ uint64_t (*gantry_group_partials(gantry_item_state *state))[GANTRY_MAX_SUB_GROUPS_] {
    __shared__ uint64_t partials[2][GANTRY_MAX_SUB_GROUPS_];
    return &partials[state->group_half ^= 1];
}

/* One barrier is enough: the next reduction writes the other half of the buffer, and the one after it comes after
 * another barrier. */
template <typename T, typename Combine>
GANTRY_INLINE_ T gantry_reduce_group(gantry_item_state *state, T value, Combine combine) {
    uint64_t(*partials)[GANTRY_MAX_SUB_GROUPS_] = gantry_group_partials(state);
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
        return gantry_shuffle(gantry_lanes(), value, lane);                                          \
    }                                                                                                \
    GANTRY_REDUCTIONS_(sub_group, suffix, T)                                                         \
    GANTRY_REDUCTIONS_(group, suffix, T)
GANTRY_TYPES_(GANTRY_COLLECTIVES_)

#endif
