/* How the CPU ends a range reduction. Each block of items has a partial result, whichever thread runs it. */

GANTRY_INLINE_ void gantry_show_target_T(T *pointer) {
    if (GANTRY_CHECKS_ACCESSES_) gantry_cpu_show_update(pointer, sizeof(T));
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION void gantry_cpu_show_update(const void *pointer, uint64_t bytes) {
    gantry_cpu_library_.access(pointer, bytes, GANTRY_CPU_READS | GANTRY_CPU_WRITES | GANTRY_CPU_ATOMIC);
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION void gantry_cpu_merge_OP_T(gantry_cpu_partial *partial, uint64_t target,
                                                                 T value) {
    T old = gantry_from_bits_T((W)partial->bits);
    if (!target) return;
    if (target != partial->target) gantry_commit_OP_T(partial->target, old);
    partial->bits = gantry_bits_T(target == partial->target ? gantry_OP_T(old, value) : value);
    partial->target = target;
}

GANTRY_INLINE_ void gantry_close_OP_T(gantry_context *here, uint32_t slot, gantry_cpu_partial *partials) {
    T *columns = gantry_columns_T(here, slot);
#pragma GCC unroll 8
    for (uint32_t half = GANTRY_COLUMNS_ / 2; half > 0; half /= 2)
        for (uint32_t i = 0; i < half; i++) columns[i] = gantry_OP_T(columns[i], columns[i + half]);
    gantry_cpu_merge_OP_T(partials + slot, here->targets[slot], columns[0]);
}

GANTRY_INLINE_ void gantry_settle_OP_T(uint32_t slot, gantry_cpu_blocks blocks) {
    gantry_cpu_partial all = {0, 0};
    for (uint64_t i = 0; i < blocks.count; i++) {
        const gantry_cpu_partial *each = &blocks.partials[i * blocks.slots + slot];
        gantry_cpu_merge_OP_T(&all, each->target, gantry_from_bits_T((W)each->bits));
    }
    gantry_commit_OP_T(all.target, gantry_from_bits_T((W)all.bits));
}
