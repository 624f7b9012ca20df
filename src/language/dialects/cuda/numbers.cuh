/* NVIDIA's own instructions. Those that convert to integers saturate, but only from a float to 32 bits is a NaN 0. */

/* clang-format off */
GANTRY_INLINE_ int32_t gantry_to_i32_f32(float x) { return __float2int_rz(x); }
GANTRY_INLINE_ uint32_t gantry_to_u32_f32(float x) { return __float2uint_rz(x); }
GANTRY_INLINE_ int64_t gantry_to_i64_f32(float x) { return x != x ? 0 : __float2ll_rz(x); }
GANTRY_INLINE_ uint64_t gantry_to_u64_f32(float x) { return x != x ? 0 : __float2ull_rz(x); }
GANTRY_INLINE_ int32_t gantry_to_i32_f64(double x) { return x != x ? 0 : __double2int_rz(x); }
GANTRY_INLINE_ uint32_t gantry_to_u32_f64(double x) { return x != x ? 0 : __double2uint_rz(x); }
GANTRY_INLINE_ int64_t gantry_to_i64_f64(double x) { return x != x ? 0 : __double2ll_rz(x); }
GANTRY_INLINE_ uint64_t gantry_to_u64_f64(double x) { return x != x ? 0 : __double2ull_rz(x); }

GANTRY_INLINE_ void *gantry_memcpy(void *to, const void *from, uint64_t bytes) { return memcpy(to, from, bytes); }
GANTRY_INLINE_ void *gantry_memset(void *to, int32_t byte, uint64_t bytes) { return memset(to, byte, bytes); }
/* clang-format on */

GANTRY_INLINE_ float gantry_widen_f16(uint16_t bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

GANTRY_INLINE_ uint16_t gantry_to_f16_f32(float x) {
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

GANTRY_INLINE_ uint16_t gantry_to_bf16_f32(float x) {
#if __CUDA_ARCH__ >= 800
    uint16_t bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
#else
    return gantry_pack_bfloat(x);
#endif
}

GANTRY_INLINE_ float gantry_fast_exp2_f32(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

GANTRY_INLINE_ float gantry_fast_sqrt_f32(float x) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

GANTRY_INLINE_ float gantry_fast_rsqrt_f32(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

GANTRY_INLINE_ float gantry_fast_tanh_f32(float x) {
#if __CUDA_ARCH__ >= 750
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return tanhf(x);
#endif
}
