/* Kernels of common kinds. Matrices are square, and sizes are multiples of the tiles'. */
#include <gantry/kernel.h>

/* ---- Streams ----------------------------------------------------------------------------------------------------- */

GANTRY_KERNEL void copy(gantry_item item, const double *restrict a, double *restrict c) {
    c[item.id[0]] = a[item.id[0]];
}

GANTRY_KERNEL void triad(gantry_item item, double scale, const double *restrict b, const double *restrict c,
                         double *restrict a) {
    a[item.id[0]] = b[item.id[0]] + scale * c[item.id[0]];
}

GANTRY_KERNEL void dot(gantry_item item, const double *restrict a, const double *restrict b, double *sum) {
    gantry_reduce_add(item, sum, a[item.id[0]] * b[item.id[0]]);
}

/* ---- Matrices ---------------------------------------------------------------------------------------------------- */

GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(32, 32) void multiply_tiled(gantry_group_item item, const float *restrict a,
                                                                     const float *restrict b, float *restrict c) {
    GANTRY_LOCAL float left[32][32], right[32][32];
    int n = item.size[0], x = item.local_id[0], y = item.local_id[1], column = item.id[0], row = item.id[1];
    float sum = 0;
    for (int start = 0; start < n; start += 32) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        gantry_group_barrier(item);
#pragma unroll
        for (int k = 0; k < 32; k++) sum += left[y][k] * right[k][x];
        gantry_group_barrier(item);
    }
    c[row * n + column] = sum;
}

/* A group makes 128 by 128 of the product, and an item four blocks of 4 by 4. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(16, 16) void multiply_blocked(gantry_group_item item, const float *restrict a,
                                                                       const float *restrict b, float *restrict c) {
    GANTRY_LOCAL _Alignas(16) float left[8][128];
    GANTRY_LOCAL gantry_f32x4 right[8][32];
    int n = 8 * item.size[0], x = item.local_id[0], y = item.local_id[1], rank = 16 * y + x;
    int top = 128 * item.group_id[1], side = 128 * item.group_id[0];
    gantry_f32x4 sums[8][2] = {0};
    for (int start = 0; start < n; start += 8) {
        gantry_f32x4 part = *(const gantry_f32x4 *)&a[(top + rank / 2) * n + start + rank % 2 * 4];
        left[rank % 2 * 4][rank / 2] = part.x;
        left[rank % 2 * 4 + 1][rank / 2] = part.y;
        left[rank % 2 * 4 + 2][rank / 2] = part.z;
        left[rank % 2 * 4 + 3][rank / 2] = part.w;
        right[rank / 32][rank % 32] = *(const gantry_f32x4 *)&b[(start + rank / 32) * n + side + rank % 32 * 4];
        gantry_group_barrier(item);
#pragma unroll
        for (int k = 0; k < 8; k++) {
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float factor = left[k][i / 4 * 64 + 4 * y + i % 4];
                sums[i][0] += factor * right[k][x];
                sums[i][1] += factor * right[k][16 + x];
            }
        }
        gantry_group_barrier(item);
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        gantry_f32x4 *row = (gantry_f32x4 *)&c[(top + i / 4 * 64 + 4 * y + i % 4) * n + side];
        row[x] = sums[i][0];
        row[16 + x] = sums[i][1];
    }
}

/* An item moves four elements. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(32, 8) void transpose(gantry_group_item item, const float *restrict in,
                                                               float *restrict out) {
    GANTRY_LOCAL float tile[32][33];
    int n = item.size[0], x = item.local_id[0], y = item.local_id[1];
    int top = 32 * item.group_id[1], side = 32 * item.group_id[0];
    for (int i = 0; i < 32; i += 8) tile[y + i][x] = in[(top + y + i) * n + side + x];
    gantry_group_barrier(item);
    for (int i = 0; i < 32; i += 8) out[(side + y + i) * n + top + x] = tile[x][y + i];
}

GANTRY_CONSTANT float weights[7][7];

/* An item makes four rows of one column. `in` has six more rows and columns than `out`. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(32, 8) void convolve(gantry_group_item item, const float *restrict in,
                                                              float *restrict out) {
    GANTRY_LOCAL float tile[38][38];
    int n = item.size[0], x = item.local_id[0], y = item.local_id[1];
    int top = 32 * item.group_id[1], side = 32 * item.group_id[0];
#pragma unroll
    for (int i = 0; i < 6; i++) {
        int at = 256 * i + 32 * y + x;
        if (at < 38 * 38) tile[at / 38][at % 38] = in[(top + at / 38) * (n + 6) + side + at % 38];
    }
    gantry_group_barrier(item);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        float sum = 0;
#pragma unroll
        for (int k = 0; k < 49; k++) sum += weights[k / 7][k % 7] * tile[4 * y + i + k / 7][x + k % 7];
        out[(top + 4 * y + i) * n + side + x] = sum;
    }
}

/* ---- Neural networks --------------------------------------------------------------------------------------------- */

typedef struct eight {
    _Alignas(16) gantry_bf16 of[8];
} eight;

/* A group has a row of 2,048. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(256) void layer_norm(gantry_group_item item, const eight *restrict in,
                                                              const eight *restrict gains, const eight *restrict biases,
                                                              eight *restrict out) {
    eight x = in[item.id[0]], gain = gains[item.local_id[0]], bias = biases[item.local_id[0]], y;
    float sum = 0, squares = 0;
    for (int i = 0; i < 8; i++) sum += x.of[i];
    float mean = gantry_group_reduce_add(item, sum) / 2048;
    for (int i = 0; i < 8; i++) squares += (x.of[i] - mean) * (x.of[i] - mean);
    float scale = gantry_rsqrt(gantry_group_reduce_add(item, squares) / 2048 + 1e-5f);
    for (int i = 0; i < 8; i++) y.of[i] = (x.of[i] - mean) * scale * gain.of[i] + bias.of[i];
    out[item.id[0]] = y;
}

GANTRY_KERNEL void gelu(gantry_item item, const eight *restrict in, eight *restrict out) {
    eight all = in[item.id[0]];
    for (int i = 0; i < 8; i++) {
        float x = all.of[i];
        all.of[i] = 0.5f * x * (1 + gantry_fast_tanh(0.7978846f * (x + 0.044715f * x * x * x)));
    }
    out[item.id[0]] = all;
}

/* A group has a row of 1,024. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(256) void softmax(gantry_group_item item, const gantry_f32x4 *restrict in,
                                                           gantry_f32x4 *restrict out) {
    gantry_f32x4 v = in[item.id[0]];
    v -= gantry_group_reduce_max(item, gantry_max(gantry_max(v.x, v.y), gantry_max(v.z, v.w)));
    v = (gantry_f32x4){gantry_fast_exp(v.x), gantry_fast_exp(v.y), gantry_fast_exp(v.z), gantry_fast_exp(v.w)};
    out[item.id[0]] = v * (1 / gantry_group_reduce_add(item, v.x + v.y + v.z + v.w));
}

/* ---- Others ------------------------------------------------------------------------------------------------------ */

/* A body's w is its mass. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(256) void n_body(gantry_group_item item, const gantry_f32x4 *restrict bodies,
                                                          gantry_f32x4 *restrict pulls) {
    GANTRY_LOCAL gantry_f32x4 tile[256];
    gantry_f32x4 own = bodies[item.id[0]], pull = {0};
    for (int start = 0, count = item.size[0]; start < count; start += 256) {
        tile[item.local_id[0]] = bodies[start + item.local_id[0]];
        gantry_group_barrier(item);
#pragma unroll 32
        for (int i = 0; i < 256; i++) {
            gantry_f32x4 to = tile[i] - own;
            float inverse = gantry_rsqrt(0.01f + to.x * to.x + to.y * to.y + to.z * to.z);
            pull += to * (tile[i].w * inverse * inverse * inverse);
        }
        gantry_group_barrier(item);
    }
    pull.w = 0;
    pulls[item.id[0]] = pull;
}

/* The running sums within each 1,024. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(256) void scan(gantry_group_item item, const gantry_u32x4 *restrict in,
                                                        gantry_u32x4 *restrict out) {
    gantry_u32x4 v = in[item.id[0]];
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    out[item.id[0]] = v + (gantry_group_scan_add(item, v.w) - v.w);
}

GANTRY_FUNCTION void count_bytes(uint32_t *bins, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) gantry_atomic_add(&bins[word >> shift & 255], 1);
}

/* An item counts 256 bytes. */
GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(256) void histogram(gantry_group_item item, const gantry_u32x4 *restrict in,
                                                             uint32_t *bins) {
    GANTRY_LOCAL uint32_t own[256];
    own[item.local_id[0]] = 0;
    gantry_group_barrier(item);
#pragma unroll 4
    for (int i = 0; i < 16; i++) {
        gantry_u32x4 v = in[(16 * item.group_id[0] + i) * 256 + item.local_id[0]];
        count_bytes(own, v.x);
        count_bytes(own, v.y);
        count_bytes(own, v.z);
        count_bytes(own, v.w);
    }
    gantry_group_barrier(item);
    gantry_atomic_add(&bins[item.local_id[0]], own[item.local_id[0]]);
}
