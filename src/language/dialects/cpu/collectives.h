/* Collectives for a whole group at once, as split.h calls them. Each gives the bits that fibers would. */

/* One that leaves any value as it is. */
/* clang-format off */
GANTRY_INLINE_ T gantry_nothing_add_F(void) { return -(T)0; }
GANTRY_INLINE_ T gantry_nothing_OP_F(void) { return __FINITE_MATH_ONLY__ ? gantry_identity_OP_T() : NAN; }
GANTRY_INLINE_ T gantry_nothing_OP_I(void) { return gantry_identity_OP_T(); }
/* clang-format on */

GANTRY_INLINE_ void gantry_mask_absent_OP_T(T *values, const uint8_t *running, int64_t count) {
    for (int64_t i = 0; running && i < count; i++)
        if (!running[i]) values[i] = gantry_nothing_OP_T();
}

/* See GANTRY_CPU_COLUMNS. */
GANTRY_NEVER_INLINE_ T gantry_all_reduce_OP_T(T *values, const uint8_t *running, int64_t count) {
    T columns[GANTRY_CPU_COLUMNS];
    gantry_mask_absent_OP_T(values, running, count);
    for (int j = 0; j < GANTRY_CPU_COLUMNS; j++) columns[j] = gantry_nothing_OP_T();
    for (; count >= GANTRY_CPU_COLUMNS; count -= GANTRY_CPU_COLUMNS, values += GANTRY_CPU_COLUMNS) {
        _Pragma("GCC unroll 1") for (int j = 0; j < GANTRY_CPU_COLUMNS; j++) columns[j] =
            gantry_OP_T(columns[j], values[j]);
    }
    _Pragma("GCC unroll 1") for (int j = 0; j < count; j++) columns[j] = gantry_OP_T(columns[j], values[j]);
    for (int half = GANTRY_CPU_COLUMNS / 2; half; half /= 2)
        for (int j = 0; j < half; j++) columns[j] = gantry_OP_T(columns[j], columns[j + half]);
    return columns[0];
}

GANTRY_NEVER_INLINE_ void gantry_all_scan_OP_T(T *results, T *values, const uint32_t *lanes, const uint8_t *running,
                                               int64_t count) {
    T sum = gantry_nothing_OP_T();
    gantry_mask_absent_OP_T(values, running, count);
    for (int64_t i = 0; i < count; i++) results[i] = sum = gantry_OP_T(sum, values[i]);
}

GANTRY_INLINE_ void gantry_all_exclusive_scan_OP_T(T *results, T *values, const uint32_t *lanes, const uint8_t *running,
                                                   int64_t count) {
    results[0] = gantry_identity_OP_T();
    gantry_all_scan_OP_T(results + 1, values, lanes, running, count - 1);
}

/* An item whose source doesn't exist gets its own value. */
GANTRY_INLINE_ void gantry_all_shuffle_T(T *restrict results, T *values, const uint32_t *lanes, const uint8_t *running,
                                         int64_t count) {
    for (int32_t i = 0; i < (int32_t)count; i++)
        results[i] = values[lanes[i] < (uint32_t)count ? (int32_t)lanes[i] : i];
}

GANTRY_INLINE_ T gantry_unshared_OP_T(T *pointer, T value) {
    T old = *pointer;
    *pointer = gantry_OP_T(old, value);
    return old;
}

GANTRY_INLINE_ T gantry_unshared_sub_I(T *pointer, T value) {
    return gantry_unshared_add_T(pointer, (T) - (W)value);
}

GANTRY_INLINE_ T gantry_unshared_sub_F(T *pointer, T value) {
    return gantry_unshared_add_T(pointer, -value);
}
