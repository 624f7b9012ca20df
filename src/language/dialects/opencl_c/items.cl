/* Turning the hardware's indices into items, for each kind of entry point. */

/* The items that one thread of a range kernel runs: `first`, moved along one dimension by each index below `end`. They
 * are a group's width apart, so that each of a sub-group's accesses stays contiguous. */
typedef struct gantry_walk {
    gantry_item first;
    uint index, end, stride;
} gantry_walk;

GANTRY_INLINE_ gantry_walk gantry_walk_direct(gantry_launch_header launch) {
    uint x = (uint)get_global_id(0), y = (uint)get_global_id(1), z = (uint)get_global_id(2);
    uint width = (uint)launch.size[0], height = (uint)launch.size[1], depth = (uint)launch.size[2];
    gantry_walk walk = {
        {{(uint)launch.offset[0] + x, (uint)launch.offset[1] + y, (uint)launch.offset[2] + z}, {width, height, depth}},
        0,
        x < width && y < height && z < depth,
        1};
    return walk;
}

GANTRY_INLINE_ gantry_walk gantry_walk_line(gantry_launch_header launch) {
    uint size = (uint)launch.size[0], stride = (uint)get_local_size(0), span = launch.items_per_thread * stride;
    uint first = (uint)get_group_id(0) * span;
    gantry_walk walk = {
        {{(uint)launch.offset[0], 0, 0}, {size, 1, 1}}, first + (uint)get_local_id(0), min(size, first + span), stride};
    return walk;
}

GANTRY_INLINE_ gantry_walk gantry_walk_rows(gantry_launch_header launch) {
    gantry_walk walk = gantry_walk_direct(launch);
    bool inside = (uint)get_global_id(0) < (uint)launch.size[0] && (uint)get_global_id(2) < (uint)launch.size[2];
    walk.stride = (uint)get_local_size(1);
    uint span = launch.items_per_thread * walk.stride, first = (uint)get_group_id(1) * span;
    walk.first.id[1] = (uint)launch.offset[1];
    walk.index = first + (uint)get_local_id(1);
    walk.end = inside ? min((uint)launch.size[1], first + span) : 0;
    return walk;
}

GANTRY_INLINE_ ulong3 gantry_unfold(gantry_launch_header launch) {
    ulong group = launch.first_group + get_group_id(0);
    if (group < launch.group_count[0]) return (ulong3)(group, 0, 0);
    ulong row = group / launch.group_count[0];
    return (ulong3)(group % launch.group_count[0], row % launch.group_count[1], row / launch.group_count[1]);
}

/* Bounds are compared as what is left of the range, since a masked item's index could pass 2^64. */
GANTRY_INLINE_ gantry_walk gantry_walk_folded(gantry_launch_header launch) {
    ulong3 group = gantry_unfold(launch);
    ulong span = launch.items_per_thread * get_local_size(0);
    ulong x = group.x * span, y = group.y * get_local_size(1), z = group.z * get_local_size(2);
    bool inside = x < launch.size[0] && get_local_id(1) < launch.size[1] - y && get_local_id(2) < launch.size[2] - z;
    gantry_walk walk = {
        {{launch.offset[0] + x, launch.offset[1] + y + get_local_id(1), launch.offset[2] + z + get_local_id(2)},
         {launch.size[0], launch.size[1], launch.size[2]}},
        (uint)get_local_id(0),
        inside ? (uint)min(span, launch.size[0] - x) : 0,
        (uint)get_local_size(0)};
    return walk;
}

GANTRY_INLINE_ gantry_item gantry_walk_item(gantry_walk walk, uint dimension) {
    walk.first.id[dimension] += walk.index;
    return walk.first;
}

GANTRY_INLINE_ gantry_group_item gantry_make_group_item(gantry_launch_header launch, bool folded, __local void *scratch,
                                                        __global void *grid_state, __local ulong *results) {
    ulong3 group = folded ? gantry_unfold(launch) : (ulong3)(get_group_id(0), get_group_id(1), get_group_id(2));
    gantry_group_item item = {{launch.offset[0] + group.x * get_local_size(0) + get_local_id(0),
                               launch.offset[1] + group.y * get_local_size(1) + get_local_id(1),
                               launch.offset[2] + group.z * get_local_size(2) + get_local_id(2)},
                              {launch.size[0], launch.size[1], launch.size[2]},
                              {group.x, group.y, group.z},
                              {launch.group_count[0], launch.group_count[1], launch.group_count[2]},
                              {(uint)get_local_id(0), (uint)get_local_id(1), (uint)get_local_id(2)},
                              {(uint)get_local_size(0), (uint)get_local_size(1), (uint)get_local_size(2)},
                              scratch,
                              grid_state,
                              launch.scratch_bytes,
                              results};
    return item;
}

/* OpenCL C lets no kernel take a bool, a size_t, a pointer to a pointer, or a struct that holds a pointer or one of
 * those. So a pointer arrives untyped, and a value as a word, or a struct of words, of its size and alignment.
 * Intel's compiler may crash on a parameter whose type is spelt with a comma, so the word gets a name. */
#define GANTRY_EITHER_(condition, A, B) \
    __typeof__(__builtin_choose_expr(condition, *(__private A *)0, *(__private B *)0))
#define GANTRY_NUMBER_(condition, A, B) __typeof__(__builtin_choose_expr(condition, (A)0, (B)0))
#define GANTRY_WORD_(T)                                                                    \
    GANTRY_NUMBER_(_Alignof(T) >= 4, GANTRY_NUMBER_(_Alignof(T) == 4, uint32_t, uint64_t), \
                   GANTRY_NUMBER_(_Alignof(T) == 1, uint8_t, uint16_t))
#define GANTRY_DECLARE_NOTHING_(index)
#define GANTRY_DECLARE_CARRIER_(index, T)                                                         \
    typedef T __attribute__((may_alias)) GANTRY_ENTRY_NAME(value_##index);                        \
    typedef GANTRY_WORD_(T) GANTRY_ENTRY_NAME(word_##index);                                      \
    typedef struct __attribute__((aligned(_Alignof(T)))) {                                        \
        GANTRY_WORD_(T) gantry_words[sizeof(T) / sizeof(GANTRY_WORD_(T))];                        \
    } GANTRY_ENTRY_NAME(words_##index);                                                           \
    typedef GANTRY_EITHER_(sizeof(T) == sizeof(GANTRY_WORD_(T)), GANTRY_ENTRY_NAME(word_##index), \
                           GANTRY_ENTRY_NAME(words_##index)) GANTRY_ENTRY_NAME(carrier_##index);
#define GANTRY_TAKE_POINTER_(index) , __global void *gantry_##index
#define GANTRY_TAKE_VALUE_(index, T) , GANTRY_ENTRY_NAME(carrier_##index) gantry_##index
#define GANTRY_PASS_POINTER_(index) , gantry_##index
#define GANTRY_PASS_VALUE_(index, T) , *(GANTRY_ENTRY_NAME(value_##index) *)&gantry_##index

/* A driver aligns a local argument for what it points to. */
typedef ulong2 gantry_aligned;

#define GANTRY_FIRST_OF_(x, y, z) x
#define GANTRY_FIRST_(three) GANTRY_FIRST_OF_(three)
