/* AMD's own instructions. */

/* clang-format off */
GANTRY_INLINE_ float gantry_widen_f16(uint16_t bits) { return __builtin_bit_cast(_Float16, bits); }
GANTRY_INLINE_ uint16_t gantry_to_f16_f32(float x) { return __builtin_bit_cast(uint16_t, (_Float16)x); }
GANTRY_INLINE_ float gantry_fast_sqrt_f32(float x) { return __builtin_amdgcn_sqrtf(x); }
GANTRY_INLINE_ float gantry_fast_rsqrt_f32(float x) { return __builtin_amdgcn_rsqf(x); }
GANTRY_INLINE_ void *gantry_memcpy(void *to, const void *from, uint64_t bytes) { return __builtin_memcpy(to, from, bytes); }
/* clang-format on */
