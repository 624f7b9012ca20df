/* What the language adds to C. */
#include <gantry/kernel.h>

typedef struct pair {
    gantry_f16 small;
    gantry_bf16 large;
} pair;

GANTRY_FUNCTION gantry_f32x4 blend(gantry_f32x4 a, GANTRY_LOCAL const gantry_bf16x4 *b) {
    a += (gantry_f32x4)*b * 2;
    return gantry_max(-a, (gantry_f32x4){1, gantry_rsqrt(a.y), .w = fma(a.x, 2, 3)});
}

GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(32, 2) void share(gantry_group_item item, pair given,
                                                           GANTRY_GLOBAL gantry_f32x4 *out, uint32_t *count) {
    GANTRY_LOCAL gantry_bf16x4 tile[2][32];
    float *scratch = gantry_scratch(item), cosine;
    tile[item.local_id[1]][item.local_id[0]].x = given.small++ * 0.5;
    gantry_sincos(given.large, scratch, &cosine);
    gantry_group_barrier(item);
    out[item.id[0]] = blend(out[0], tile[1]) / gantry_group_reduce_add(item, cosine);
    gantry_atomic_add(count, gantry_sub_group_shuffle_u32(item, gantry_bit_cast(uint32_t, given), 1));
    *count = gantry_popcount(gantry_group_scan_add(item, *count)) + (uint8_t)gantry_fast_exp(cosine);
    gantry_grid_barrier(item);
}
