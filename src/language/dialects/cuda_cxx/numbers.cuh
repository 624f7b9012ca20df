/* What CUDA and HIP have instructions for, and spell alike. Their minima take -0 for less than +0. */

/* clang-format off */
GANTRY_INLINE_ T gantry_min_F(T a, T b) { return GANTRY_C_T(fmin)(a, b); }
GANTRY_INLINE_ T gantry_max_F(T a, T b) { return GANTRY_C_T(fmax)(a, b); }
GANTRY_INLINE_ T gantry_rsqrt_F(T x) { return GANTRY_C_T(rsqrt)(x); }
GANTRY_INLINE_ void gantry_sincos_F(T x, T *sine, T *cosine) { GANTRY_C_T(sincos)(x, sine, cosine); }

GANTRY_INLINE_ float gantry_fast_exp_f32(float x) { return __expf(x); }
GANTRY_INLINE_ float gantry_fast_log_f32(float x) { return __logf(x); }
GANTRY_INLINE_ float gantry_fast_log2_f32(float x) { return __log2f(x); }
GANTRY_INLINE_ float gantry_fast_sin_f32(float x) { return __sinf(x); }
GANTRY_INLINE_ float gantry_fast_cos_f32(float x) { return __cosf(x); }
GANTRY_INLINE_ float gantry_fast_pow_f32(float x, float y) { return __powf(x, y); }
GANTRY_INLINE_ float gantry_fast_divide_f32(float x, float y) { return __fdividef(x, y); }

GANTRY_INLINE_ int32_t gantry_popcount_I(T x) { return sizeof(T) == 4 ? __popc((uint32_t)x) : __popcll((uint64_t)x); }
GANTRY_INLINE_ int32_t gantry_clz_I(T x) { return sizeof(T) == 4 ? __clz((int32_t)x) : __clzll((int64_t)x); }
GANTRY_INLINE_ int32_t gantry_mul_hi_i32(int32_t a, int32_t b) { return __mulhi(a, b); }
GANTRY_INLINE_ uint32_t gantry_mul_hi_u32(uint32_t a, uint32_t b) { return __umulhi(a, b); }
GANTRY_INLINE_ int64_t gantry_mul_hi_i64(int64_t a, int64_t b) { return __mul64hi(a, b); }
GANTRY_INLINE_ uint64_t gantry_mul_hi_u64(uint64_t a, uint64_t b) { return __umul64hi(a, b); }
/* clang-format on */
