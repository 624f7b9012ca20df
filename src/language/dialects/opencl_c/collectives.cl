/* Scratch, and sub-group and group operations. Each reduction combines values in an order that only the group's size
 * decides. */

GANTRY_INLINE_ __local void *gantry_scratch(gantry_group_item item) {
    return item.gantry_scratch_;
}

GANTRY_INLINE_ uint64_t gantry_scratch_size(gantry_group_item item) {
    return item.gantry_scratch_bytes_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_size(gantry_group_item item) {
    return GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_count(gantry_group_item item) {
    return (gantry_items() + GANTRY_SUB_GROUP_SIZE_ - 1) / GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_id(gantry_group_item item) {
    return gantry_rank() / GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_INLINE_ uint32_t gantry_sub_group_lane(gantry_group_item item) {
    return gantry_rank() % GANTRY_SUB_GROUP_SIZE_;
}

GANTRY_INLINE_ void gantry_sub_group_barrier(gantry_group_item item) {
    gantry_sync_lanes();
}

GANTRY_INLINE_ void gantry_group_barrier(gantry_group_item item) {
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
}

#if GANTRY_PROGRAM_USES_ & (GANTRY_USES_SUB_GROUP_ | GANTRY_USES_GROUP_REDUCTION_)

/* C has no templates, so a value travels as its bits, with a constant that names its type and operation. Inlining
 * leaves only that one's code. */
enum { GANTRY_add_, GANTRY_min_, GANTRY_max_ };
enum { GANTRY_i32_ = 0, GANTRY_u32_ = 4, GANTRY_f32_ = 8, GANTRY_i64_ = 12, GANTRY_u64_ = 16, GANTRY_f64_ = 20 };

#define GANTRY_BITS_(suffix, T, Word, least, most)                                        \
    GANTRY_INLINE_ ulong gantry_from_##suffix(T value) {                                  \
        return as_##Word(value);                                                          \
    }                                                                                     \
    GANTRY_INLINE_ T gantry_to_##suffix(ulong bits) {                                     \
        return as_##T((Word)bits);                                                        \
    }                                                                                     \
    GANTRY_INLINE_ ulong gantry_combine_##suffix(uint operation, ulong a, ulong b) {      \
        T x = gantry_to_##suffix(a), y = gantry_to_##suffix(b);                           \
        if (operation == GANTRY_add_) return gantry_from_##suffix(x + y);                 \
        return gantry_from_##suffix(operation == GANTRY_min_ ? least(x, y) : most(x, y)); \
    }
GANTRY_BITS_(i32, int, uint, min, max)
GANTRY_BITS_(u32, uint, uint, min, max)
GANTRY_BITS_(f32, float, uint, fmin, fmax)
GANTRY_BITS_(i64, long, ulong, min, max)
GANTRY_BITS_(u64, ulong, ulong, min, max)
#ifdef cl_khr_fp64
GANTRY_BITS_(f64, double, ulong, fmin, fmax)
#endif

#define GANTRY_COMBINE_AS_(suffix, T) \
    if (how / 4 * 4 == GANTRY_##suffix##_) return gantry_combine_##suffix(how % 4, a, b);
GANTRY_INLINE_ ulong gantry_combine(uint how, ulong a, ulong b) {
    GANTRY_TYPES_(GANTRY_COMBINE_AS_)
    return a;
}

GANTRY_INLINE_ ulong gantry_shuffle(uint how, ulong bits, uint lane) {
    ulong high = how >= GANTRY_i64_ ? gantry_shuffle_word((uint)(bits >> 32), lane) : 0;
    return high << 32 | gantry_shuffle_word((uint)bits, lane);
}

/* A whole sub-group calls it, and lane 0 gets the result for the first `lanes`. */
GANTRY_INLINE_ ulong gantry_reduce_lanes(uint how, ulong bits, uint lanes) {
    uint lane = gantry_rank() % GANTRY_SUB_GROUP_SIZE_;
    for (uint apart = 1; apart < GANTRY_SUB_GROUP_SIZE_; apart *= 2) {
        ulong other = gantry_shuffle(how, bits, min(lane + apart, lanes - 1));
        if (lane + apart < lanes) bits = gantry_combine(how, bits, other);
    }
    return bits;
}

GANTRY_INLINE_ ulong gantry_reduce_sub_group(gantry_group_item item, uint how, ulong bits) {
    return gantry_shuffle(how, gantry_reduce_lanes(how, bits, gantry_lanes()), 0);
}

/* A group's reductions work in a batch of results, followed by a partial result for each sub-group. Gives item 0 the
 * group's result. A barrier must follow before the next. */
GANTRY_INLINE_ ulong gantry_reduce_to_first(gantry_group_item item, uint how, ulong bits) {
    __local ulong *partials = item.gantry_results_ + GANTRY_REDUCTION_BATCH;
    uint rank = gantry_rank(), count = gantry_sub_group_count(item);
    bits = gantry_reduce_lanes(how, bits, gantry_lanes());
    if (rank % GANTRY_SUB_GROUP_SIZE_ == 0) partials[rank / GANTRY_SUB_GROUP_SIZE_] = bits;
    gantry_group_barrier(item);
    if (rank >= GANTRY_SUB_GROUP_SIZE_) return bits;
    bits = partials[min(rank, count - 1)];
    for (uint i = rank + GANTRY_SUB_GROUP_SIZE_; i < count; i += GANTRY_SUB_GROUP_SIZE_)
        bits = gantry_combine(how, bits, partials[i]);
    return gantry_reduce_lanes(how, bits, min(count, GANTRY_SUB_GROUP_SIZE_));
}

GANTRY_INLINE_ ulong gantry_reduce_group(gantry_group_item item, uint how, ulong bits) {
    bits = gantry_reduce_to_first(item, how, bits);
    if (gantry_rank() == 0) item.gantry_results_[0] = bits;
    gantry_group_barrier(item);
    return item.gantry_results_[0];
}

#define GANTRY_REDUCTION_(scope, operation, suffix, T)                                                 \
    GANTRY_INLINE_ T gantry_##scope##_reduce_##operation##_##suffix(gantry_group_item item, T value) { \
        uint how = GANTRY_##suffix##_ + GANTRY_##operation##_;                                         \
        return gantry_to_##suffix(gantry_reduce_##scope(item, how, gantry_from_##suffix(value)));      \
    }
#define GANTRY_REDUCTIONS_(scope, suffix, T) \
    GANTRY_REDUCTION_(scope, add, suffix, T) \
    GANTRY_REDUCTION_(scope, min, suffix, T) \
    GANTRY_REDUCTION_(scope, max, suffix, T)
#define GANTRY_COLLECTIVES_(suffix, T)                                                                    \
    GANTRY_REDUCTIONS_(sub_group, suffix, T)                                                              \
    GANTRY_REDUCTIONS_(group, suffix, T)                                                                  \
    GANTRY_INLINE_ T gantry_sub_group_shuffle_##suffix(gantry_group_item item, T value, uint32_t lane) {  \
        return gantry_to_##suffix(gantry_shuffle(GANTRY_##suffix##_, gantry_from_##suffix(value), lane)); \
    }
GANTRY_TYPES_(GANTRY_COLLECTIVES_)

#endif
