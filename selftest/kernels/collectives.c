/* Shuffles and reductions. Arrays have one entry for each item, group after group; the groups lie along dimension 0. */
#include <gantry/kernel.h>

GANTRY_FUNCTION uint32_t group_items(gantry_group_item item) {
    return item.group_size[0] * item.group_size[1] * item.group_size[2];
}

GANTRY_FUNCTION uint32_t place_in_group(gantry_group_item item) {
    return item.local_id[0] + item.group_size[0] * (item.local_id[1] + item.group_size[1] * item.local_id[2]);
}

GANTRY_FUNCTION uint64_t place_in_launch(gantry_group_item item) {
    return item.group_id[0] * group_items(item) + place_in_group(item);
}

GANTRY_FUNCTION uint32_t next_lane(gantry_group_item item) {
    uint32_t lane = gantry_sub_group_lane(item) + 1;
    return lane == gantry_sub_group_size(item) || place_in_group(item) + 1 == group_items(item) ? 0 : lane;
}

/* `results` holds one such array after another. */
#define RESULT(index) results[(index)*item.group_count[0] * group_items(item) + place_in_launch(item)]

#define REDUCE(first, scope, suffix)                                       \
    RESULT(first) = gantry_##scope##_reduce_add_##suffix(item, value);     \
    RESULT(first + 1) = gantry_##scope##_reduce_min_##suffix(item, value); \
    RESULT(first + 2) = gantry_##scope##_reduce_max_##suffix(item, value)

#define KERNELS(suffix, T)                                                                           \
    GANTRY_KERNEL void within_groups_##suffix(gantry_group_item item, GANTRY_GLOBAL const T *values, \
                                              GANTRY_GLOBAL T *results) {                            \
        T value = values[place_in_launch(item)];                                                     \
        REDUCE(0, sub_group, suffix);                                                                \
        REDUCE(3, group, suffix);                                                                    \
        RESULT(6) = gantry_sub_group_shuffle_##suffix(item, value, next_lane(item));                 \
    }                                                                                                \
    GANTRY_KERNEL void across_groups_##suffix(gantry_group_item item, GANTRY_GLOBAL const T *values, \
                                              GANTRY_GLOBAL T *results) {                            \
        T value = values[place_in_launch(item)];                                                     \
        REDUCE(0, grid, suffix);                                                                     \
    }

KERNELS(i32, int32_t)
KERNELS(u32, uint32_t)
KERNELS(i64, int64_t)
KERNELS(u64, uint64_t)
KERNELS(f32, float)
KERNELS(f64, double)

/* The last result is the place of the item in the next lane, passed through scratch. */
GANTRY_KERNEL void describe_sub_groups(gantry_group_item item, GANTRY_GLOBAL uint32_t *results) {
    RESULT(0) = gantry_sub_group_size(item);
    RESULT(1) = gantry_sub_group_count(item);
    RESULT(2) = gantry_sub_group_id(item);
    RESULT(3) = gantry_sub_group_lane(item);
    GANTRY_LOCAL uint32_t *places = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    places[place_in_group(item)] = (uint32_t)place_in_launch(item);
    gantry_sub_group_barrier(item);
    RESULT(4) = places[place_in_group(item) - gantry_sub_group_lane(item) + next_lane(item)];
}

/* Only reductions stand between the writes and the reads, and they must leave the scratch alone. */
GANTRY_KERNEL void reductions_as_barriers(gantry_group_item item, GANTRY_GLOBAL uint32_t *slots,
                                          GANTRY_GLOBAL uint32_t *right_items) {
    GANTRY_LOCAL uint32_t *words = (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
    uint32_t own = (uint32_t)item.id[0], first = own - item.local_id[0], last = item.group_size[0] - 1;
    words[item.local_id[0]] = own + 1;
    bool right = gantry_group_reduce_add_u32(item, 1) == item.group_size[0];
    right = words[last - item.local_id[0]] == first + last - item.local_id[0] + 1 && right;

    slots[own] = own + 1;
    right = gantry_grid_reduce_add_u64(item, 1) == item.size[0] && right;
    right = slots[item.size[0] - 1 - own] == item.size[0] - own && right;
    if (right && words[item.local_id[0]] == own + 1) gantry_atomic_add_u32(right_items, 1);
}

/* Sums five values, more than one meeting takes, and then only the first two of them. */
GANTRY_KERNEL void several_sums(gantry_group_item item, GANTRY_GLOBAL uint32_t *slots,
                                GANTRY_GLOBAL uint32_t *right_items) {
    uint64_t items = item.size[0], sums[5], ids = items * (items - 1) / 2;
    for (uint32_t j = 0; j < 5; j++) sums[j] = item.id[0] * j + 1;
    slots[item.id[0]] = 1;
    gantry_grid_reduce_add_each_u64(item, sums, 5);
    bool right = slots[items - 1 - item.id[0]] == 1;
    gantry_grid_reduce_add_each_u64(item, sums, 2);
    for (uint32_t j = 0; j < 5; j++) right = right && sums[j] == (ids * j + items) * (j < 2 ? items : 1);
    if (right) gantry_atomic_add_u32(right_items, 1);
}
