/* What OpenCL C has of its own. */

/* clang-format off */
GANTRY_INLINE_ T gantry_rsqrt_F(T x) { return rsqrt(x); }
GANTRY_INLINE_ int32_t gantry_popcount_I(T x) { return (int32_t)popcount(x); }
GANTRY_INLINE_ int32_t gantry_clz_I(T x) { return (int32_t)clz(x); }
GANTRY_INLINE_ T gantry_mul_hi_I(T a, T b) { return mul_hi(a, b); }

GANTRY_INLINE_ float gantry_fast_exp_f32(float x) { return native_exp(x); }
GANTRY_INLINE_ float gantry_fast_exp2_f32(float x) { return native_exp2(x); }
GANTRY_INLINE_ float gantry_fast_log_f32(float x) { return native_log(x); }
GANTRY_INLINE_ float gantry_fast_log2_f32(float x) { return native_log2(x); }
GANTRY_INLINE_ float gantry_fast_sin_f32(float x) { return native_sin(x); }
GANTRY_INLINE_ float gantry_fast_cos_f32(float x) { return native_cos(x); }
GANTRY_INLINE_ float gantry_fast_sqrt_f32(float x) { return native_sqrt(x); }
GANTRY_INLINE_ float gantry_fast_rsqrt_f32(float x) { return native_rsqrt(x); }
GANTRY_INLINE_ float gantry_fast_divide_f32(float x, float y) { return native_divide(x, y); }
/* clang-format on */

/* A driver for the CPU makes these calls, which keep a loop from being vectorised. */
GANTRY_INLINE_ float gantry_widen_f16(uint16_t bits) {
    return GANTRY_ON_CPU_ ? gantry_unpack_half(bits) : vload_half(0, (__private half *)&bits);
}

GANTRY_INLINE_ uint16_t gantry_to_f16_f32(float x) {
    uint16_t bits = gantry_pack_half(x);
    if (!GANTRY_ON_CPU_) vstore_half_rte(x, 0, (__private half *)&bits);
    return bits;
}
