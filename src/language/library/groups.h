/* Collectives of a group. Each takes the row of gantry_partials, puts values there, passes a barrier, gets them, and
 * calls gantry_release_partials. */

GANTRY_INLINE_ GANTRY_LOCAL gantry_partial_row *gantry_partials(gantry_group_item item) {
    return gantry_group_memory(item) + (GANTRY_STATE_(item)->group_half ^ 1);
}

/* It needs no barrier: the next collective writes the other row, and the one after it comes after another barrier. */
GANTRY_INLINE_ void gantry_release_partials(gantry_group_item item) {
    GANTRY_STATE_(item)->group_half ^= 1;
}

GANTRY_INLINE_ void gantry_put_T(GANTRY_LOCAL uint64_t *word, T value) {
    *(GANTRY_LOCAL T *)word = value;
}

GANTRY_INLINE_ T gantry_get_T(GANTRY_LOCAL uint64_t *word) {
    return *(GANTRY_LOCAL T *)word;
}

/* Each sub-group leaves the results for those of the group's first `items` that it has; then all wait. */
GANTRY_INLINE_ void gantry_leave_partials_OP_T(gantry_group_item item, GANTRY_LOCAL gantry_partial_row *partials,
                                               uint32_t items, T *values, uint32_t count) {
    uint32_t rank = gantry_rank(item), first = rank & -GANTRY_LANES_;
    if (first < items) {
        gantry_reduce_lanes_OP_T(item, gantry_min_u32(GANTRY_LANES_, items - first), values, count);
        GANTRY_EACH_(j, count) if (rank == first) gantry_put_T(&partials[j].of[rank / GANTRY_LANES_], values[j]);
    }
    gantry_group_barrier(item);
}

/* Combines `first` with a row's later values, up to `end`. Most groups have few, whose loads can overlap. */
GANTRY_INLINE_ T gantry_combine_row_OP_T(GANTRY_LOCAL uint64_t *row, T first, uint32_t end) {
#pragma unroll
    for (uint32_t i = 1; i < 8; i++)
        if (i < end) first = gantry_OP_T(first, gantry_get_T(row + i));
#pragma unroll 1
    for (uint32_t i = 8; i < end; i++) first = gantry_OP_T(first, gantry_get_T(row + i));
    return first;
}

/* Gives every item the results of those. Shuffles are quicker where there are many, but need whole sub-groups. */
GANTRY_INLINE_ void gantry_combine_partials_OP_T(gantry_group_item item, GANTRY_LOCAL gantry_partial_row *partials,
                                                 uint32_t items, T *values, uint32_t count) {
    uint32_t sub_groups = gantry_sub_groups(item, items), lane = gantry_sub_group_lane(item);
    if (sub_groups > 8 && GANTRY_FITS_LANES_(sub_groups) && gantry_items(item) % GANTRY_LANES_ == 0) {
        GANTRY_EACH_(j, count) {
            values[j] = lane < sub_groups ? gantry_get_T(&partials[j].of[lane])
                                          : gantry_neutral_OP_T(gantry_get_T(&partials[j].of[0]));
        }
        gantry_reduce_lanes_OP_T(item, GANTRY_LANES_, values, count);
        return;
    }
    GANTRY_EACH_(j, count) values[j] = gantry_get_T(&partials[j].of[0]);
    if (count == 1) {
        values[0] = gantry_combine_row_OP_T(partials->of, values[0], sub_groups);
        return;
    }
#pragma unroll 1
    for (uint32_t i = 1; i < sub_groups; i++) {
        GANTRY_EACH_(j, count) values[j] = gantry_OP_T(values[j], gantry_get_T(&partials[j].of[i]));
    }
}

GANTRY_INLINE_ T gantry_group_reduce_OP_T(gantry_group_item item, T value) {
    gantry_leave_partials_OP_T(item, gantry_partials(item), gantry_items(item), &value, 1);
    gantry_combine_partials_OP_T(item, gantry_partials(item), gantry_items(item), &value, 1);
    gantry_release_partials(item);
    return value;
}
