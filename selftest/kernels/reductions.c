/* Reductions in range kernels. */
#include <gantry/kernel.h>

GANTRY_FUNCTION uint64_t index_of(gantry_item item) {
    return item.id[0] + item.size[0] * (item.id[1] + item.size[1] * item.id[2]);
}

#define ALL_THREE(suffix, T)                                                                                   \
    GANTRY_KERNEL void all_##suffix(gantry_item item, GANTRY_GLOBAL const T *values, GANTRY_GLOBAL T *cells) { \
        gantry_reduce_add_##suffix(item, cells, values[item.id[0]]);                                           \
        gantry_reduce_min_##suffix(item, &cells[1], values[item.id[0]]);                                       \
        gantry_reduce_max(item, cells + 2, values[item.id[0]]);                                                \
    }
/* clang-format off */
ALL_THREE(i32, int32_t) ALL_THREE(u32, uint32_t) ALL_THREE(i64, int64_t) ALL_THREE(u64, uint64_t)
ALL_THREE(f32, float) ALL_THREE(f64, double)
    /* clang-format on */

    GANTRY_KERNEL void sum(gantry_item item, const float *values, float *total) {
    gantry_reduce_add(item, total, values[index_of(item)]);
}

/* Counts the items, and adds up each dimension's ids. */
GANTRY_KERNEL void census(gantry_item item, GANTRY_GLOBAL float *count, GANTRY_GLOBAL uint64_t *ids) {
    gantry_reduce_add(item, count, 1);
    gantry_reduce_add(item, ids, item.id[0]);
    gantry_reduce_add(item, ids + 1, item.id[1]);
    gantry_reduce_add(item, ids + 2, item.id[2]);
}

typedef struct moments {
    float sum, squares;
} moments;

GANTRY_FUNCTION void add_to(gantry_item item, float *total, float value) {
    gantry_reduce_add(item, total, value);
}

GANTRY_FUNCTION void observe(gantry_item item, moments *seen, float value) {
    add_to(item, &seen->sum, value);
    add_to(item, &seen->squares, value * value);
}

GANTRY_KERNEL void paths(gantry_item item, moments *seen, uint32_t last) {
    uint32_t i = item.id[0];
    moments *rare = seen + last;
    if (i == item.size[0] - 1) observe(item, rare, 3);
    if (i % 5 == 0) return;
    if (i % 2) observe(item, seen, i % 4);
    for (uint32_t turn = 0; turn < i % 3; turn++) observe(item, seen + 1, turn + 1);
    if (i == item.size[0]) observe(item, seen + 2, 1);
    add_to(item, &seen->sum, 1);
}

/* Each run of `run` items shares a bin. */
GANTRY_KERNEL void bins(gantry_item item, uint32_t run, uint32_t count, uint32_t *sizes, float *greatest) {
    uint32_t i = item.id[0], bin = i / run % count;
    if (i % 7) gantry_reduce_add(item, sizes + bin, 1);
    gantry_reduce_max(item, greatest + bin, i);
}
