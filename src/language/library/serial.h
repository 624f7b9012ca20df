/* Replacements for a device whose sub-groups have one item. A group then has thousands of partial results, which only
 * item 0 should combine. Its memory is one row, and then a batch of results. */

GANTRY_INLINE_ GANTRY_LOCAL gantry_partial_row *gantry_partials(gantry_group_item item) {
    return gantry_group_memory(item);
}

GANTRY_INLINE_ GANTRY_LOCAL uint64_t *gantry_batch(gantry_group_item item) {
    return (GANTRY_LOCAL uint64_t *)(gantry_group_memory(item) + 1);
}

GANTRY_INLINE_ void gantry_release_partials(gantry_group_item item) {
    gantry_group_barrier(item);
}

/* Leaves the group's result at a place in the batch. */
GANTRY_INLINE_ void gantry_fold_OP_T(gantry_group_item item, T value, uint32_t place) {
    gantry_put_T(&gantry_partials(item)->of[gantry_rank(item)], value);
    gantry_group_barrier(item);
    if (gantry_rank(item) == 0) {
        gantry_combine_partials_OP_T(item, gantry_partials(item), gantry_items(item), &value, 1);
        gantry_put_T(gantry_batch(item) + place, value);
    }
    gantry_release_partials(item);
}

GANTRY_INLINE_ T gantry_group_reduce_OP_T(gantry_group_item item, T value) {
    gantry_fold_OP_T(item, value, 0);
    return gantry_get_T(gantry_batch(item));
}

/* The result for the group's first `items`, which may differ from item to item. */
GANTRY_INLINE_ T gantry_scan_row_OP_T(gantry_group_item item, T value, uint32_t items) {
    GANTRY_LOCAL uint64_t *row = gantry_partials(item)->of;
    gantry_put_T(row + gantry_rank(item), value);
    gantry_group_barrier(item);
    if (gantry_rank(item) == 0) {
        for (uint32_t i = 1; i < gantry_items(item); i++) {
            value = gantry_OP_T(value, gantry_get_T(row + i));
            gantry_put_T(row + i, value);
        }
    }
    gantry_group_barrier(item);
    value = items != 0 ? gantry_get_T(row + items - 1) : gantry_identity_OP_T();
    gantry_release_partials(item);
    return value;
}

GANTRY_INLINE_ T gantry_group_scan_OP_T(gantry_group_item item, T value) {
    return gantry_scan_row_OP_T(item, value, gantry_rank(item) + 1);
}

GANTRY_INLINE_ T gantry_group_exclusive_scan_OP_T(gantry_group_item item, T value) {
    return gantry_scan_row_OP_T(item, value, gantry_rank(item));
}

GANTRY_INLINE_ void gantry_reduce_batch_OP_T(gantry_group_item item, T *values, uint32_t count) {
    GANTRY_LOCAL uint64_t *batch = gantry_batch(item);
    for (uint32_t j = 0; j < count; j++) gantry_fold_OP_T(item, values[j], j);
    if (gantry_rank(item) == 0) {
        GANTRY_GLOBAL T *results = (GANTRY_GLOBAL T *)gantry_next_results(item);
        GANTRY_EACH_(j, count) results[gantry_group_rank() * count + j] = gantry_get_T(batch + j);
        uint32_t phase = gantry_meet(item);
        if (!GANTRY_STATE_(item)->tree || gantry_is_first_group()) {
            gantry_gather_OP_T(item, results, 1, values, count);
            if (GANTRY_STATE_(item)->tree) gantry_spread_T(item, phase, values, count);
        } else {
            GANTRY_EACH_(j, count) values[j] = gantry_totals_T(item, gantry_group_rank() % GANTRY_BARRIER_SHARDS)[j];
        }
        GANTRY_EACH_(j, count) gantry_put_T(batch + j, values[j]);
    }
    gantry_group_barrier(item);
    GANTRY_EACH_(j, count) values[j] = gantry_get_T(batch + j);
}
