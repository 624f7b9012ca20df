/* An item's place, and sub-groups. Each reduction combines values in an order that only the group's size decides. */

GANTRY_INLINE_ GANTRY_LOCAL void *gantry_scratch(gantry_group_item item) {
    return item.gantry_scratch_;
}

GANTRY_INLINE_ uint64_t gantry_scratch_size(gantry_group_item item) {
    return item.gantry_scratch_bytes_;
}

/* An item's place in its group, and the group's size, counting dimension 0 fastest. */
GANTRY_INLINE_ uint32_t gantry_rank(gantry_group_item item) {
    return GANTRY_LOCAL_ID_(0) +
           GANTRY_GROUP_SIZE_(0) * (GANTRY_LOCAL_ID_(1) + GANTRY_GROUP_SIZE_(1) * GANTRY_LOCAL_ID_(2));
}

GANTRY_INLINE_ uint32_t gantry_items(gantry_group_item item) {
    return GANTRY_GROUP_SIZE_(0) * GANTRY_GROUP_SIZE_(1) * GANTRY_GROUP_SIZE_(2);
}

/* The items in this item's sub-group. It is a constant where the group's size is a known multiple of one. */
GANTRY_INLINE_ uint32_t gantry_lanes(gantry_group_item item) {
    uint32_t rest = gantry_items(item) % GANTRY_LANES_;
    return rest != 0 && gantry_rank(item) >= gantry_items(item) - rest ? rest : GANTRY_LANES_;
}

GANTRY_INLINE_ uint32_t gantry_sub_groups(gantry_group_item item, uint32_t items) {
    return (items + (GANTRY_LANES_ - 1)) / GANTRY_LANES_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_size(gantry_group_item item) {
    (void)item;
    return GANTRY_LANES_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_count(gantry_group_item item) {
    return gantry_sub_groups(item, gantry_items(item));
}

GANTRY_INLINE_ uint32_t gantry_sub_group_id(gantry_group_item item) {
    return gantry_rank(item) / GANTRY_LANES_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_lane(gantry_group_item item) {
    return gantry_rank(item) % GANTRY_LANES_;
}

GANTRY_INLINE_ void gantry_sub_group_barrier(gantry_group_item item) {
    gantry_join_lanes(item, gantry_lanes(item));
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_T(gantry_group_item item, T value, uint32_t lane) {
    uint64_t bits = gantry_bits_T(value);
    uint64_t high = sizeof(T) == 8 ? gantry_sub_group_shuffle_u32(item, (uint32_t)(bits >> 32), lane) : 0;
    return gantry_from_bits_T((W)(high << 32 | gantry_sub_group_shuffle_u32(item, (uint32_t)bits, lane)));
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_up_T(gantry_group_item item, T value, uint32_t n) {
    uint32_t lane = gantry_sub_group_lane(item);
    return gantry_sub_group_shuffle_T(item, value, n <= lane ? lane - n : lane);
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_down_T(gantry_group_item item, T value, uint32_t n) {
    uint32_t lane = gantry_sub_group_lane(item);
    return gantry_sub_group_shuffle_T(item, value, n < gantry_lanes(item) - lane ? lane + n : lane);
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_xor_T(gantry_group_item item, T value, uint32_t n) {
    uint32_t lane = gantry_sub_group_lane(item);
    return gantry_sub_group_shuffle_T(item, value, (lane ^ n) < gantry_lanes(item) ? lane ^ n : lane);
}

/* Past the last lane, it gives anything. */
GANTRY_INLINE_ T gantry_shuffle_down_T(gantry_group_item item, T value, uint32_t distance) {
    return gantry_sub_group_shuffle_down_T(item, value, distance);
}

/* In a whole sub-group. */
GANTRY_INLINE_ T gantry_shuffle_xor_T(gantry_group_item item, T value, uint32_t distance) {
    return gantry_sub_group_shuffle_T(item, value, gantry_sub_group_lane(item) ^ distance);
}

GANTRY_INLINE_ void gantry_butterfly_OP_T(gantry_group_item item, T *values, uint32_t count) {
#pragma unroll
    for (int distance = 32; distance > 0; distance /= 2) {
        if (distance >= (int)GANTRY_LANES_) continue;
        GANTRY_EACH_(j, count) values[j] = gantry_OP_T(values[j], gantry_shuffle_xor_T(item, values[j], distance));
    }
}

GANTRY_INLINE_ void gantry_reduce_whole_OP_T(gantry_group_item item, T *values, uint32_t count) {
    gantry_butterfly_OP_T(item, values, count);
}

/* Gives lane 0 the results for the first `lanes`, and where those are a whole sub-group, gives them to every lane. */
GANTRY_INLINE_ void gantry_reduce_lanes_OP_T(gantry_group_item item, uint32_t lanes, T *values, uint32_t count) {
    if (lanes == GANTRY_LANES_) {
        gantry_reduce_whole_OP_T(item, values, count);
        return;
    }
#pragma unroll 1
    for (uint32_t distance = 1; distance < lanes; distance *= 2) {
        GANTRY_EACH_(j, count) {
            T other = gantry_shuffle_down_T(item, values[j], distance);
            if (gantry_sub_group_lane(item) + distance < lanes) values[j] = gantry_OP_T(values[j], other);
        }
    }
}

GANTRY_INLINE_ T gantry_sub_group_reduce_OP_T(gantry_group_item item, T value) {
    gantry_reduce_lanes_OP_T(item, gantry_lanes(item), &value, 1);
    return gantry_lanes(item) == GANTRY_LANES_ ? value : gantry_sub_group_shuffle_T(item, value, 0);
}
