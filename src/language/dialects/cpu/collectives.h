/* Scratch, barriers, shuffles and reductions. All are inlined, so that the item is never copied. */

GANTRY_CPU_INLINE_ void *gantry_scratch(gantry_group_item item) {
    return __builtin_assume_aligned(item.gantry_scratch_, 128);
}

GANTRY_CPU_INLINE_ uint64_t gantry_scratch_size(gantry_group_item item) {
    return item.gantry_scratch_bytes_;
}

GANTRY_CPU_INLINE_ uint32_t gantry_cpu_index_in_group_(gantry_group_item item) {
    return item.local_id[0] + item.group_size[0] * (item.local_id[1] + item.group_size[1] * item.local_id[2]);
}

GANTRY_CPU_INLINE_ uint32_t gantry_sub_group_size(gantry_group_item item) {
    (void)item;
    return GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_CPU_INLINE_ uint32_t gantry_sub_group_count(gantry_group_item item) {
    return (item.group_size[0] * item.group_size[1] * item.group_size[2] - 1) / GANTRY_SUB_GROUP_SIZE_ + 1;
}

GANTRY_CPU_INLINE_ uint32_t gantry_sub_group_id(gantry_group_item item) {
    return gantry_cpu_index_in_group_(item) / GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_CPU_INLINE_ uint32_t gantry_sub_group_lane(gantry_group_item item) {
    return gantry_cpu_index_in_group_(item) % GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_CPU_INLINE_ void gantry_sub_group_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_SUB_GROUP, 0, NULL);
}

GANTRY_CPU_INLINE_ void gantry_group_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_GROUP, 0, NULL);
}

GANTRY_CPU_INLINE_ void gantry_grid_barrier(gantry_group_item item) {
    gantry_cpu_library_.reduce(item.gantry_state_, GANTRY_CPU_GRID, 0, NULL);
}

#define GANTRY_CPU_DEFINE_SHUFFLE_(suffix, T)                                                                \
    GANTRY_CPU_INLINE_ uint64_t gantry_cpu_pack_##suffix(T value) {                                          \
        uint64_t bits = 0;                                                                                   \
        __builtin_memcpy(&bits, &value, sizeof value);                                                       \
        return bits;                                                                                         \
    }                                                                                                        \
    GANTRY_CPU_INLINE_ T gantry_cpu_unpack_##suffix(uint64_t bits) {                                         \
        T value;                                                                                             \
        __builtin_memcpy(&value, &bits, sizeof value);                                                       \
        return value;                                                                                        \
    }                                                                                                        \
    GANTRY_CPU_INLINE_ T gantry_sub_group_shuffle_##suffix(gantry_group_item item, T value, uint32_t lane) { \
        uint64_t bits = gantry_cpu_pack_##suffix(value);                                                     \
        return gantry_cpu_unpack_##suffix(gantry_cpu_library_.shuffle(item.gantry_state_, bits, lane));      \
    }

#define GANTRY_CPU_DEFINE_REDUCTION_(scope, SCOPE, name, suffix, T)                                       \
    GANTRY_CPU_INLINE_ T gantry_##scope##_reduce_##name##_##suffix(gantry_group_item item, T value) {     \
        uint64_t bits = gantry_cpu_pack_##suffix(value);                                                  \
        bits = gantry_cpu_library_.reduce(item.gantry_state_, SCOPE, bits, gantry_cpu_##name##_##suffix); \
        return gantry_cpu_unpack_##suffix(bits);                                                          \
    }

#define GANTRY_CPU_DEFINE_OPERATOR_(name, suffix, T, operation)                            \
    GANTRY_FUNCTION uint64_t gantry_cpu_##name##_##suffix(uint64_t left, uint64_t right) { \
        T a = gantry_cpu_unpack_##suffix(left), b = gantry_cpu_unpack_##suffix(right);     \
        return gantry_cpu_pack_##suffix((T)operation(a, b));                               \
    }                                                                                      \
    GANTRY_CPU_DEFINE_REDUCTION_(sub_group, GANTRY_CPU_SUB_GROUP, name, suffix, T)         \
    GANTRY_CPU_DEFINE_REDUCTION_(group, GANTRY_CPU_GROUP, name, suffix, T)                 \
    GANTRY_CPU_DEFINE_REDUCTION_(grid, GANTRY_CPU_GRID, name, suffix, T)

#define GANTRY_CPU_WRAPPING_ADD_(a, b) ((uint64_t)(a) + (uint64_t)(b))
#define GANTRY_CPU_DEFINE_INTEGER_SUMS_(suffix, T) GANTRY_CPU_DEFINE_OPERATOR_(add, suffix, T, GANTRY_CPU_WRAPPING_ADD_)
#define GANTRY_CPU_DEFINE_FLOAT_SUMS_(suffix, T) GANTRY_CPU_DEFINE_OPERATOR_(add, suffix, T, GANTRY_CPU_ADD_)
#define GANTRY_CPU_DEFINE_EXTREMES_(suffix, T)                   \
    GANTRY_CPU_DEFINE_OPERATOR_(min, suffix, T, GANTRY_CPU_MIN_) \
    GANTRY_CPU_DEFINE_OPERATOR_(max, suffix, T, GANTRY_CPU_MAX_)

GANTRY_TYPES_(GANTRY_CPU_DEFINE_SHUFFLE_)
GANTRY_TYPES_(GANTRY_CPU_DEFINE_EXTREMES_)
GANTRY_INTEGER_TYPES_(GANTRY_CPU_DEFINE_INTEGER_SUMS_)
GANTRY_FLOAT_TYPES_(GANTRY_CPU_DEFINE_FLOAT_SUMS_)

#define GANTRY_CPU_DEFINE_EACH_(suffix, T)                                                                            \
    GANTRY_CPU_INLINE_ void gantry_grid_reduce_add_each_##suffix(gantry_group_item item, T *values, uint32_t count) { \
        for (uint32_t i = 0; i < count; i++) values[i] = gantry_grid_reduce_add_##suffix(item, values[i]);            \
    }
GANTRY_TYPES_(GANTRY_CPU_DEFINE_EACH_)
