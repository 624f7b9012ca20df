/* Planted faults, each on the line that is marked. faults.cu has the same kernels in CUDA. */
#include <gantry/kernel.h>

/* One item of a launch, which harness/faults.c names. */
GANTRY_FUNCTION bool is_in_chosen_group(gantry_group_item item) {
    return item.group_id[0] == 2 && item.group_id[1] == item.group_count[1] - 2;
}

GANTRY_FUNCTION bool is_chosen(gantry_group_item item) {
    return is_in_chosen_group(item) && item.local_id[0] == item.group_size[0] * 5 / 8 &&
           item.local_id[1] == item.group_size[1] * 3 / 4;
}

GANTRY_FUNCTION uint32_t rank_of(gantry_group_item item) {
    return item.local_id[0] + item.group_size[0] * item.local_id[1];
}

GANTRY_FUNCTION GANTRY_LOCAL uint32_t *tile_of(gantry_group_item item) {
    return (GANTRY_LOCAL uint32_t *)gantry_scratch(item);
}

/* ---- Global memory ----------------------------------------------------------------------------------------------- */

GANTRY_KERNEL void off_by_one(gantry_item item, uint32_t count, GANTRY_GLOBAL const float *x, GANTRY_GLOBAL float *y) {
    if (item.id[0] <= count) y[item.id[0]] = x[0]; /* fault */
}

GANTRY_KERNEL void reduce_to_word(gantry_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (item.id[0] == 700) gantry_reduce_add(item, data + index, 1); /* fault */
}

GANTRY_KERNEL void write_word(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) data[index] = 1; /* fault */
}

GANTRY_KERNEL void write_byte(gantry_group_item item, GANTRY_GLOBAL uint8_t *data, int32_t index) {
    if (is_chosen(item)) data[index] = 1; /* fault */
}

GANTRY_KERNEL void write_long(gantry_group_item item, GANTRY_GLOBAL uint64_t *data, int32_t index) {
    if (is_chosen(item)) data[index] = 1; /* fault */
}

GANTRY_KERNEL void read_word(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) data[0] = data[index]; /* fault */
}

GANTRY_KERNEL void add_word(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) gantry_atomic_add_u32(data + index, 1); /* fault */
}

GANTRY_KERNEL void add_float(gantry_group_item item, GANTRY_GLOBAL float *data, int32_t index) {
    if (is_chosen(item)) gantry_atomic_add_f32(data + index, 1.0f); /* fault */
}

GANTRY_KERNEL void all_write(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    data[index] = rank_of(item); /* fault */
}

GANTRY_KERNEL void write_through(gantry_group_item item, GANTRY_GLOBAL const uint64_t *address, int32_t index) {
    if (is_chosen(item)) ((GANTRY_GLOBAL uint32_t *)*address)[index] = 1; /* fault */
}

typedef struct view {
    uint64_t count, address;
} view;

GANTRY_KERNEL void write_view(gantry_group_item item, view words) {
    if (is_chosen(item)) ((GANTRY_GLOBAL uint32_t *)words.address)[words.count] = 1; /* fault */
}

typedef struct point {
    uint32_t x, y, z;
} point;

GANTRY_FUNCTION point make_point(uint32_t value) {
    point made = {value, value, value};
    return made;
}

GANTRY_KERNEL void write_point(gantry_group_item item, GANTRY_GLOBAL point *data, int32_t index) {
    if (is_chosen(item)) data[index] = make_point(1); /* fault */
}

/* ---- Scratch ----------------------------------------------------------------------------------------------------- */

GANTRY_KERNEL void write_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) tile_of(item)[index] = 1; /* fault */
    gantry_group_barrier(item);
    if (is_chosen(item) && data[0]) data[1] = tile_of(item)[data[0]];
}

GANTRY_KERNEL void read_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    tile_of(item)[rank_of(item)] = 1;
    gantry_group_barrier(item);
    if (is_chosen(item)) data[0] = tile_of(item)[index]; /* fault */
}

GANTRY_KERNEL void add_to_scratch(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) data[0] = gantry_atomic_add_u32(tile_of(item) + index, 1); /* fault */
}

GANTRY_KERNEL void reverse_too_soon(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    tile_of(item)[rank_of(item)] = 1; /* fault */
    if (!is_in_chosen_group(item)) gantry_group_barrier(item);
    data[rank_of(item)] = tile_of(item)[31 - rank_of(item)];
}

GANTRY_KERNEL void read_too_soon(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    tile_of(item)[rank_of(item)] = 1;
    if (is_chosen(item)) data[0] = tile_of(item)[2]; /* fault */
}

GANTRY_KERNEL void overwrite_too_soon(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    tile_of(item)[rank_of(item)] = 1;
    gantry_group_barrier(item);
    data[rank_of(item)] = tile_of(item)[31 - rank_of(item)];
    if (is_chosen(item)) tile_of(item)[rank_of(item)] = 2; /* fault */
}

GANTRY_KERNEL void count_plainly(gantry_group_item item) {
    if (rank_of(item) == 0) tile_of(item)[1] = 0;
    gantry_group_barrier(item);
    if (rank_of(item) == 2 || is_chosen(item)) tile_of(item)[1] += 1; /* fault */
}

GANTRY_KERNEL void count_before_cleared(gantry_group_item item) {
    if (rank_of(item) == 2) tile_of(item)[1] = 0;
    if (is_chosen(item)) gantry_atomic_add_u32(tile_of(item) + 1, 1); /* fault */
}

GANTRY_KERNEL void meet_too_few(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    tile_of(item)[rank_of(item)] = 1;
    gantry_sub_group_barrier(item);
    if (is_chosen(item)) data[0] = tile_of(item)[2]; /* fault */
}

/* ---- Barriers ---------------------------------------------------------------------------------------------------- */

GANTRY_KERNEL void return_early(gantry_group_item item) {
    if (is_chosen(item)) return;
    gantry_group_barrier(item); /* fault */
}

GANTRY_KERNEL void wait_in_branches(gantry_group_item item) {
    if (is_chosen(item))
        gantry_group_barrier(item); /* fault */
    else
        gantry_group_barrier(item);
}

GANTRY_KERNEL void wait_for_other_scope(gantry_group_item item) {
    if (is_chosen(item))
        gantry_sub_group_barrier(item); /* fault */
    else
        gantry_group_barrier(item);
}

GANTRY_KERNEL void loop_less(gantry_group_item item) {
    for (uint32_t i = is_chosen(item); i < 3; i++) gantry_group_barrier(item); /* fault */
}

/* ---- Others wait for the item that faults ------------------------------------------------------------------------ */

GANTRY_KERNEL void write_before_flag(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (is_chosen(item)) data[index] = 1; /* fault */
    if (is_chosen(item)) gantry_atomic_store_u32(data, 1);
    while (is_in_chosen_group(item) && !gantry_atomic_load_u32(data)) continue;
}

GANTRY_KERNEL void write_before_grid(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    if (item.group_id[0] == item.group_count[0] - 1 && item.local_id[0] == 3) data[index] = 1; /* fault */
    gantry_grid_barrier(item);
}

/* ---- No fault ---------------------------------------------------------------------------------------------------- */

GANTRY_KERNEL void share_rightly(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {
    GANTRY_LOCAL uint32_t *tile = tile_of(item), *lock = tile + 128, *total = tile + 129;
    uint32_t rank = rank_of(item);
    tile[rank] = rank;
    if (rank == 0) *lock = *total = 0;
    gantry_sub_group_barrier(item);
    uint32_t neighbours = tile[rank ^ 1];
    gantry_group_barrier(item);
    ((GANTRY_LOCAL uint8_t *)tile)[rank] = 0;
    while (gantry_atomic_compare_exchange_u32(lock, 0, 1)) continue;
    *total += neighbours;
    gantry_atomic_store_u32(lock, 0);
    gantry_group_barrier(item);
    data[rank] = *total;
}

/* ---- GANTRY_LOCAL variables -------------------------------------------------------------------------------------- */

GANTRY_KERNEL void read_static(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    GANTRY_LOCAL uint32_t first[32], second[32];
    first[rank_of(item)] = second[31 - rank_of(item)] = rank_of(item);
    gantry_group_barrier(item);
    if (is_chosen(item)) data[0] = first[index] + second[data[1]]; /* fault */
}

GANTRY_FUNCTION GANTRY_LOCAL uint32_t *helpers_array(void) {
    GANTRY_LOCAL uint32_t words[5];
    return words;
}

/* Only the first of the helper's words is written. */
GANTRY_KERNEL void read_helpers_array(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    GANTRY_LOCAL uint32_t own[32];
    own[rank_of(item)] = tile_of(item)[rank_of(item)] = 1;
    if (rank_of(item) == 0) helpers_array()[0] = 1;
    gantry_group_barrier(item);
    if (is_chosen(item)) data[0] = helpers_array()[index] + own[3] + tile_of(item)[31]; /* fault */
}

GANTRY_KERNEL void share_too_soon(gantry_group_item item, GANTRY_GLOBAL uint32_t *data, int32_t index) {
    GANTRY_LOCAL uint32_t first[32], second[32];
    first[rank_of(item)] = second[rank_of(item)] = 1;
    if (is_chosen(item)) data[0] = second[index] + first[rank_of(item)]; /* fault */
}
