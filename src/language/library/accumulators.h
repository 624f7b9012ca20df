/* Range reductions, while a thread runs its items.
 *
 * Each path of calls to one has a slot, which is a constant once the calls are inlined, so its accumulator ends up in
 * registers. That is a target, which is the pointer's complement or else 0, and GANTRY_COLUMNS_ values, so that items
 * in different columns can run side by side. A slot is steady if all items give it one pointer, as each sum of floats
 * is.
 *
 * A thread opens each slot, runs its items, and closes each. When all threads have, one settles each. */

/* What changes no bit of a result, not even a zero's sign or a NaN. */
/* clang-format off */
GANTRY_INLINE_ T gantry_blank_OP_I(void) { return gantry_identity_OP_T(); }
GANTRY_INLINE_ T gantry_blank_add_F(void) { return -(T)0; }
GANTRY_INLINE_ T gantry_blank_OP_F(void) { return (T)NAN; }
/* clang-format on */

GANTRY_INLINE_ T *gantry_columns_T(gantry_context *here, uint32_t slot) {
    return (T *)(here->values + slot * GANTRY_COLUMNS_);
}

/* NVIDIA's atomic takes a subnormal float for zero, which shows only beside a tiny value. */
GANTRY_INLINE_ void gantry_commit_add_f32(uint64_t target, float value) {
    if (target && (gantry_bits_f32(value) & 0x7f800000u) > 0x10000000u)
        gantry_atomic_add_f32((GANTRY_GLOBAL float *)~target, value);
    else if (target)
        gantry_update_add_f32((GANTRY_GLOBAL float *)~target, value);
}

GANTRY_INLINE_ void gantry_commit_OP_T(uint64_t target, T value) {
    if (target) gantry_atomic_OP_T((GANTRY_GLOBAL T *)~target, value);
}

GANTRY_INLINE_ void gantry_open_OP_T(gantry_context *here, uint32_t slot, bool is_steady) {
    here->targets[slot] = 0;
    here->steady |= (uint32_t)is_steady << slot;
    for (uint32_t i = 0; i < GANTRY_COLUMNS_; i++) gantry_columns_T(here, slot)[i] = gantry_blank_OP_T();
}

/* Under `full`, a bad pointer is found here, where the item and the line are known. */
GANTRY_INLINE_ void gantry_show_target_T(GANTRY_GLOBAL T *pointer) {
#if GANTRY_CHECKS_ACCESSES_
    gantry_atomic_load_T(pointer);
#endif
}

/* Vectorisers know an `or` over a loop, even under a condition, but not an assignment. */
GANTRY_INLINE_ void gantry_reduce_OP_T(gantry_context *here, uint32_t slot, GANTRY_GLOBAL T *pointer, T value) {
    T *own = gantry_columns_T(here, slot);
    uint64_t target = ~(uint64_t)pointer;
    gantry_show_target_T(pointer);
    if (here->steady >> slot & 1) {
        own += here->column;
        if (GANTRY_COLUMNS_ > 1) target |= here->targets[slot];
    } else if (target != here->targets[slot]) {
        gantry_commit_OP_T(here->targets[slot], *own);
        *own = gantry_blank_OP_T();
    }
    here->targets[slot] = target;
    *own = gantry_OP_T(*own, value);
}
