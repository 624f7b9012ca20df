/* What library/primitives.h asks of the CPU. A wait costs a switch between fibers, so each reduction is replaced by a
 * service that needs just one. */

GANTRY_INLINE_ void *gantry_scratch(gantry_group_item item) {
    return __builtin_assume_aligned(item.gantry_scratch_, 128);
}

GANTRY_INLINE_ void gantry_sub_group_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_SUB_GROUP, 0, NULL);
}

GANTRY_INLINE_ void gantry_group_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_GROUP, 0, NULL);
}

GANTRY_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_GRID, 0, NULL);
}

GANTRY_INLINE_ T gantry_sub_group_shuffle_T(gantry_group_item item, T value, uint32_t lane) {
    return gantry_from_bits_T((W)gantry_cpu_library_.shuffle(item.gantry_state_, gantry_bits_T(value), lane));
}

GANTRY_INLINE_ gantry_partial_row *gantry_partials(gantry_group_item item) {
    return (gantry_partial_row *)((gantry_cpu_group_view *)item.gantry_state_)->partials;
}

GANTRY_INLINE_ void gantry_release_partials(gantry_group_item item) {
    gantry_group_barrier(item);
}

/* The checks would take the partial results for memory out of bounds. */
GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION void gantry_put_T(uint64_t *word, T value) {
    *word = gantry_bits_T(value);
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION T gantry_get_T(uint64_t *word) {
    return gantry_from_bits_T((W)*word);
}

GANTRY_FUNCTION uint64_t gantry_cpu_OP_T(uint64_t left, uint64_t right) {
    return gantry_bits_T(gantry_OP_T(gantry_from_bits_T((W)left), gantry_from_bits_T((W)right)));
}

GANTRY_INLINE_ T gantry_cpu_reduce_OP_T(gantry_cpu_group_view *group, gantry_cpu_scope scope, T value) {
    return gantry_from_bits_T((W)gantry_cpu_library_.reduce(group, scope, gantry_bits_T(value), gantry_cpu_OP_T));
}

GANTRY_INLINE_ T gantry_sub_group_reduce_OP_T(gantry_group_item item, T value) {
    return gantry_cpu_reduce_OP_T(item.gantry_state_, GANTRY_CPU_SUB_GROUP, value);
}

GANTRY_INLINE_ T gantry_group_reduce_OP_T(gantry_group_item item, T value) {
    return gantry_cpu_reduce_OP_T(item.gantry_state_, GANTRY_CPU_GROUP, value);
}

GANTRY_INLINE_ T gantry_cpu_before_OP_T(gantry_group_item item, gantry_cpu_scope scope, T value) {
    uint64_t start = gantry_bits_T(gantry_nothing_OP_T());
    return gantry_from_bits_T(
        (W)gantry_cpu_library_.scan(item.gantry_state_, scope, gantry_bits_T(value), gantry_cpu_OP_T, start));
}

GANTRY_INLINE_ T gantry_sub_group_scan_OP_T(gantry_group_item item, T value) {
    return gantry_OP_T(gantry_cpu_before_OP_T(item, GANTRY_CPU_SUB_GROUP, value), value);
}

GANTRY_INLINE_ T gantry_group_scan_OP_T(gantry_group_item item, T value) {
    return gantry_OP_T(gantry_cpu_before_OP_T(item, GANTRY_CPU_GROUP, value), value);
}

GANTRY_INLINE_ T gantry_sub_group_exclusive_scan_OP_T(gantry_group_item item, T value) {
    T before = gantry_cpu_before_OP_T(item, GANTRY_CPU_SUB_GROUP, value);
    return gantry_sub_group_lane(item) != 0 ? before : gantry_identity_OP_T();
}

GANTRY_INLINE_ T gantry_group_exclusive_scan_OP_T(gantry_group_item item, T value) {
    T before = gantry_cpu_before_OP_T(item, GANTRY_CPU_GROUP, value);
    return gantry_rank(item) != 0 ? before : gantry_identity_OP_T();
}

GANTRY_INLINE_ void gantry_reduce_batch_OP_T(gantry_group_item item, T *values, uint32_t count) {
    for (uint32_t j = 0; j < count; j++)
        values[j] = gantry_cpu_reduce_OP_T(item.gantry_state_, GANTRY_CPU_GRID, values[j]);
}

/* Items share threads, so each atomic that a kernel can spin on gives the others a chance to run. */
GANTRY_FUNCTION T gantry_atomic_load_T(const T *pointer) {
    T value;
    gantry_cpu_library_.poll();
    __atomic_load(pointer, &value, __ATOMIC_ACQUIRE);
    return value;
}

GANTRY_FUNCTION void gantry_atomic_store_T(T *pointer, T value) {
    __atomic_store(pointer, &value, __ATOMIC_RELEASE);
}

GANTRY_FUNCTION T gantry_atomic_exchange_T(T *pointer, T value) {
    T old;
    gantry_cpu_library_.poll();
    __atomic_exchange(pointer, &value, &old, __ATOMIC_ACQ_REL);
    return old;
}

GANTRY_FUNCTION T gantry_atomic_compare_exchange_I(T *pointer, T expected, T value) {
    gantry_cpu_library_.poll();
    __atomic_compare_exchange_n(pointer, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return expected;
}

/* It tells the checks of one access, whatever it takes to make it. An update that changes no bit, as most minima don't,
 * leaves the cache line shared. */
GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION T gantry_update_OP_T(T *pointer, T value) {
    T old, next;
    if (GANTRY_CHECKS_ACCESSES_)
        gantry_cpu_library_.access(pointer, sizeof(T), GANTRY_CPU_READS | GANTRY_CPU_WRITES | GANTRY_CPU_ATOMIC);
    __atomic_load(pointer, &old, __ATOMIC_RELAXED);
    do next = gantry_OP_T(old, value);
    while (gantry_bits_T(old) != gantry_bits_T(next) &&
           !__atomic_compare_exchange(pointer, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return old;
}

GANTRY_INLINE_ T gantry_atomic_min_I(T *pointer, T value) {
    return gantry_update_min_T(pointer, value);
}

GANTRY_INLINE_ T gantry_atomic_max_I(T *pointer, T value) {
    return gantry_update_max_T(pointer, value);
}

/* Adding or or-ing a literal zero is how CUDA programmers spell an atomic load. */
GANTRY_INLINE_ T gantry_atomic_OP_I(T *pointer, T value) {
    if ((GANTRY_CHECKS_ACCESSES_ || __builtin_constant_p(value)) && value == 0) gantry_cpu_library_.poll();
    return __atomic_fetch_OP(pointer, value, __ATOMIC_RELAXED);
}

GANTRY_INLINE_ void gantry_trap(void) {
    __builtin_trap();
}

/* The checks would take the log's atomics for the program's own, which order its accesses. */
GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION uint32_t gantry_log_count(uint32_t *counter, uint32_t value) {
    return __atomic_fetch_add(counter, value, __ATOMIC_ACQ_REL);
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION uint32_t gantry_log_raise(uint32_t *counter, uint32_t value) {
    uint32_t old = value - 1;
    __atomic_compare_exchange_n(counter, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return old;
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION uint32_t gantry_log_peek(uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION void gantry_log_publish(uint32_t *word, uint32_t value) {
    __atomic_store_n(word, value, __ATOMIC_RELEASE);
}

GANTRY_INLINE_ void gantry_release_to_host(void) {}

GANTRY_CPU_UNCHECKED_ GANTRY_FUNCTION __attribute__((cold, noreturn)) void gantry_end_launch(void) {
    gantry_cpu_library_.fault(NULL);
    __builtin_trap();
}

GANTRY_INLINE_ void gantry_stop(gantry_context *here) {
    (void)here;
    gantry_end_launch();
}
