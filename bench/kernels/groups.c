/* Kernels with barriers, in the forms that a textbook gives for a GPU. None is tuned for a CPU. */
#include <gantry/kernel.h>

#define TILE 16
#define WIDE_TILE 32
#define WIDE_TILE_ROWS 8
#define GROUP 256
#define BINS 256

/* One sum for each group. */
GANTRY_KERNEL void tree_sum(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in,
                            GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float *sums = gantry_scratch(item);
    uint32_t self = item.local_id[0], i = item.id[0];
    sums[self] = i < n ? in[i] : 0;
    gantry_group_barrier(item);
    for (uint32_t stride = item.group_size[0] / 2; stride > 0; stride /= 2) {
        if (self < stride) sums[self] += sums[self + stride];
        gantry_group_barrier(item);
    }
    if (self == 0) out[item.group_id[0]] = sums[0];
}

/* Hillis and Steele's inclusive scan, within each group. */
GANTRY_KERNEL void scan(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in, GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float *sums = gantry_scratch(item);
    uint32_t self = item.local_id[0], i = item.id[0];
    sums[self] = i < n ? in[i] : 0;
    gantry_group_barrier(item);
    for (uint32_t offset = 1; offset < item.group_size[0]; offset *= 2) {
        float before = self >= offset ? sums[self - offset] : 0;
        gantry_group_barrier(item);
        sums[self] += before;
        gantry_group_barrier(item);
    }
    if (i < n) out[i] = sums[self];
}

/* The input holds two matrices of n by n, where n is a multiple of the tile. */
GANTRY_KERNEL void matrix_product(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in,
                                  GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float a_tile[TILE][TILE];
    GANTRY_LOCAL float b_tile[TILE][TILE];
    GANTRY_GLOBAL const float *a = in, *b = in + n * n;
    uint32_t x = item.local_id[0], y = item.local_id[1], column = item.id[0], row = item.id[1];
    float sum = 0;
    for (uint32_t start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        gantry_group_barrier(item);
        for (uint32_t k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        gantry_group_barrier(item);
    }
    out[row * n + column] = sum;
}

/* Each item moves several rows of a tile, which is padded against bank conflicts. */
GANTRY_KERNEL void transpose(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in,
                             GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float tile[WIDE_TILE][WIDE_TILE + 1];
    uint32_t x = item.local_id[0], y = item.local_id[1];
    uint32_t left = item.group_id[0] * WIDE_TILE, top = item.group_id[1] * WIDE_TILE;
    for (uint32_t j = 0; j < WIDE_TILE; j += WIDE_TILE_ROWS) tile[y + j][x] = in[(top + y + j) * n + left + x];
    gantry_group_barrier(item);
    for (uint32_t j = 0; j < WIDE_TILE; j += WIDE_TILE_ROWS) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

/* Five points, with zeros beyond the edge. The items at a tile's edge load its halo. */
GANTRY_KERNEL void halo_stencil(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in,
                                GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float tile[TILE + 2][TILE + 2];
    uint32_t x = item.local_id[0] + 1, y = item.local_id[1] + 1, column = item.id[0], row = item.id[1];
    uint32_t i = row * n + column;
    tile[y][x] = in[i];
    if (x == 1) tile[y][0] = column > 0 ? in[i - 1] : 0;
    if (x == TILE) tile[y][TILE + 1] = column + 1 < n ? in[i + 1] : 0;
    if (y == 1) tile[0][x] = row > 0 ? in[i - n] : 0;
    if (y == TILE) tile[TILE + 1][x] = row + 1 < n ? in[i + n] : 0;
    gantry_group_barrier(item);
    out[i] = 0.2f * (tile[y][x] + tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x]);
}

/* Sorts each group's keys. */
GANTRY_KERNEL void bitonic_sort(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const uint32_t *in,
                                GANTRY_GLOBAL uint32_t *out) {
    GANTRY_LOCAL uint32_t *keys = gantry_scratch(item);
    uint32_t self = item.local_id[0], i = item.id[0];
    keys[self] = i < n ? in[i] : 0xffffffffu;
    gantry_group_barrier(item);
    for (uint32_t run = 2; run <= item.group_size[0]; run *= 2) {
        for (uint32_t distance = run / 2; distance > 0; distance /= 2) {
            uint32_t partner = self ^ distance;
            if (partner > self) {
                uint32_t mine = keys[self], theirs = keys[partner];
                if ((mine > theirs) == ((self & run) == 0)) {
                    keys[self] = theirs;
                    keys[partner] = mine;
                }
            }
            gantry_group_barrier(item);
        }
    }
    if (i < n) out[i] = keys[self];
}

/* Adds the counts of the keys' top bytes to the output. */
GANTRY_KERNEL void histogram(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const uint32_t *in,
                             GANTRY_GLOBAL uint32_t *out) {
    GANTRY_LOCAL uint32_t counts[BINS];
    uint32_t self = item.local_id[0];
    for (uint32_t bin = self; bin < BINS; bin += item.group_size[0]) counts[bin] = 0;
    gantry_group_barrier(item);
    for (uint32_t i = item.id[0]; i < n; i += item.size[0]) gantry_atomic_add(&counts[in[i] >> 24], 1);
    gantry_group_barrier(item);
    for (uint32_t bin = self; bin < BINS; bin += item.group_size[0]) gantry_atomic_add(&out[bin], counts[bin]);
}

/* A group takes one row of n. */
GANTRY_KERNEL void softmax(gantry_group_item item, uint32_t n, GANTRY_GLOBAL const float *in,
                           GANTRY_GLOBAL float *out) {
    GANTRY_LOCAL float partial[GROUP];
    uint32_t self = item.local_id[0], start = item.group_id[0] * n;
    float largest = -INFINITY;
    for (uint32_t i = self; i < n; i += GROUP) largest = fmaxf(largest, in[start + i]);
    partial[self] = largest;
    gantry_group_barrier(item);
    for (uint32_t stride = GROUP / 2; stride > 0; stride /= 2) {
        if (self < stride) partial[self] = fmaxf(partial[self], partial[self + stride]);
        gantry_group_barrier(item);
    }
    largest = partial[0];
    gantry_group_barrier(item);

    float sum = 0;
    for (uint32_t i = self; i < n; i += GROUP) {
        float power = expf(in[start + i] - largest);
        out[start + i] = power;
        sum += power;
    }
    partial[self] = sum;
    gantry_group_barrier(item);
    for (uint32_t stride = GROUP / 2; stride > 0; stride /= 2) {
        if (self < stride) partial[self] += partial[self + stride];
        gantry_group_barrier(item);
    }
    for (uint32_t i = self; i < n; i += GROUP) out[start + i] /= partial[0];
}
