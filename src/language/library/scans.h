/* Scans and votes, of sub-groups and of groups. */

/* clang-format off */
GANTRY_INLINE_ T gantry_identity_add_T(void) { return 0; }
GANTRY_INLINE_ T gantry_identity_min_F(void) { return INFINITY; }
GANTRY_INLINE_ T gantry_identity_max_F(void) { return -INFINITY; }
GANTRY_INLINE_ T gantry_identity_min_I(void) { return gantry_max_T((T)(~(W)0 >> 1), (T)~(W)0); }
GANTRY_INLINE_ T gantry_identity_max_I(void) { return ~gantry_identity_min_T(); }

/* A lane that has nothing `earlier` is given its own value, which only a sum must leave out. */
GANTRY_INLINE_ T gantry_scan_step_add_T(T earlier, T own, bool has) { return has ? gantry_add_T(earlier, own) : own; }
GANTRY_INLINE_ T gantry_scan_step_OP_T(T earlier, T own, bool has) { return gantry_OP_T(earlier, own); }
/* clang-format on */

GANTRY_INLINE_ T gantry_scan_lanes_OP_T(gantry_group_item item, T value) {
#pragma unroll
    for (int distance = 1; distance <= 32; distance *= 2) {
        if (distance >= (int)GANTRY_LANES_) continue;
        T earlier = gantry_sub_group_shuffle_up_T(item, value, distance);
        value = gantry_scan_step_OP_T(earlier, value, gantry_sub_group_lane(item) >= (uint32_t)distance);
    }
    return value;
}

GANTRY_INLINE_ T gantry_sub_group_scan_OP_T(gantry_group_item item, T value) {
    return gantry_scan_lanes_OP_T(item, value);
}

/* A sub-group's exclusive scan, from its inclusive one. */
GANTRY_INLINE_ T gantry_exclude_add_I(gantry_group_item item, T scanned, T value) {
    return (T)((W)scanned - (W)value);
}

GANTRY_INLINE_ T gantry_exclude_OP_T(gantry_group_item item, T scanned, T value) {
    T earlier = gantry_sub_group_shuffle_up_T(item, scanned, 1);
    return gantry_sub_group_lane(item) != 0 ? earlier : gantry_identity_OP_T();
}

GANTRY_INLINE_ T gantry_sub_group_exclusive_scan_OP_T(gantry_group_item item, T value) {
    return gantry_exclude_OP_T(item, gantry_sub_group_scan_OP_T(item, value), value);
}

/* Combines the values of all earlier sub-groups, given each one's scan. The first sub-group gets anything. */
GANTRY_INLINE_ T gantry_earlier_sub_groups_OP_T(gantry_group_item item, T scanned) {
    GANTRY_LOCAL uint64_t *totals = gantry_partials(item)->of;
    uint32_t id = gantry_sub_group_id(item), lane = gantry_sub_group_lane(item), count = gantry_sub_group_count(item);
    if (lane == gantry_lanes(item) - 1) gantry_put_T(totals + id, scanned);
    gantry_group_barrier(item);
    T earlier = gantry_get_T(totals);
    if (count > 8 && GANTRY_FITS_LANES_(count) && gantry_items(item) % GANTRY_LANES_ == 0) {
        earlier = lane < id ? gantry_get_T(totals + lane) : gantry_neutral_OP_T(earlier);
        gantry_reduce_whole_OP_T(item, &earlier, 1);
    } else {
        earlier = gantry_combine_row_OP_T(totals, earlier, id);
    }
    gantry_release_partials(item);
    return earlier;
}

GANTRY_INLINE_ T gantry_group_scan_OP_T(gantry_group_item item, T value) {
    T scanned = gantry_sub_group_scan_OP_T(item, value), earlier = gantry_earlier_sub_groups_OP_T(item, scanned);
    return gantry_sub_group_id(item) != 0 ? gantry_OP_T(earlier, scanned) : scanned;
}

/* A float's identity would change a result of -0 or NaN, so it is combined with nothing. */
GANTRY_INLINE_ T gantry_group_exclusive_scan_OP_T(gantry_group_item item, T value) {
    T scanned = gantry_sub_group_scan_OP_T(item, value), own = gantry_exclude_OP_T(item, scanned, value);
    T earlier = gantry_earlier_sub_groups_OP_T(item, scanned);
    if (gantry_sub_group_id(item) == 0) return own;
    return gantry_sub_group_lane(item) != 0 ? gantry_OP_T(earlier, own) : earlier;
}

GANTRY_INLINE_ T gantry_group_broadcast_T(gantry_group_item item, T value, uint32_t rank) {
    GANTRY_LOCAL uint64_t *word = gantry_partials(item)->of;
    if (gantry_rank(item) == rank) gantry_put_T(word, value);
    gantry_group_barrier(item);
    value = gantry_get_T(word);
    gantry_release_partials(item);
    return value;
}

GANTRY_INLINE_ uint64_t gantry_sub_group_ballot(gantry_group_item item, bool vote) {
    return gantry_sub_group_reduce_add_u64(item, (uint64_t)vote << gantry_sub_group_lane(item));
}

GANTRY_INLINE_ bool gantry_sub_group_any(gantry_group_item item, bool vote) {
    return gantry_sub_group_ballot(item, vote) != 0;
}

GANTRY_INLINE_ bool gantry_sub_group_all(gantry_group_item item, bool vote) {
    return !gantry_sub_group_any(item, !vote);
}

GANTRY_INLINE_ bool gantry_group_any(gantry_group_item item, bool vote) {
    return gantry_group_reduce_max_u32(item, vote) != 0;
}

GANTRY_INLINE_ bool gantry_group_all(gantry_group_item item, bool vote) {
    return !gantry_group_any(item, !vote);
}
