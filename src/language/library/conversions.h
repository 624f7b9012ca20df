/* The conversions that devices would each make in their own way. A half is its bits. All are written as choices among
 * values that have been computed, which compilers vectorise. */

/* A NaN gives 0, and anything else that is out of range the nearest integer that there is. Fractions are left out
 * too, as GCC makes a conversion there and back into a rounding that keeps the sign of zero. */
GANTRY_INLINE_ int32_t gantry_to_i32_F(T x) {
    T size = GANTRY_C_T(fabs)(x);
    int32_t whole = (int32_t)(((size >= 1) & (size < 0x1p31f)) ? x : 0);
    return x >= 0x1p31f ? 2147483647 : x <= -0x1p31f ? -2147483647 - 1 : whole;
}

GANTRY_INLINE_ uint32_t gantry_to_u32_F(T x) {
    uint32_t whole = (uint32_t)(((x > 0) & (x < 0x1p32f)) ? x : 0);
    return x >= 0x1p32f ? ~0u : whole;
}

GANTRY_INLINE_ int64_t gantry_to_i64_F(T x) {
    T size = GANTRY_C_T(fabs)(x);
    int64_t whole = (int64_t)(((size >= 1) & (size < 0x1p63f)) ? x : 0);
    return x >= 0x1p63f ? 9223372036854775807L : x <= -0x1p63f ? -9223372036854775807L - 1 : whole;
}

GANTRY_INLINE_ uint64_t gantry_to_u64_F(T x) {
    uint64_t whole = (uint64_t)(((x > 0) & (x < 0x1p64f)) ? x : 0);
    return x >= 0x1p64f ? ~0UL : whole;
}

/* A narrow integer's bounds are exact as floats, so they can be applied first, which takes fewer steps. */
GANTRY_INLINE_ T gantry_whole_from_F(T x, T low) {
    T kept = GANTRY_C_T(fabs)(x) >= 1 ? x : 0;
    return kept > low ? kept : low;
}

GANTRY_INLINE_ int32_t gantry_whole_up_to_F(T x, T high) {
    return (int32_t)(x < high ? x : high);
}

/* clang-format off */
GANTRY_INLINE_ int8_t gantry_to_i8_F(T x) { return (int8_t)gantry_whole_up_to_T(gantry_whole_from_T(x, -128), 127); }
GANTRY_INLINE_ uint8_t gantry_to_u8_F(T x) { return (uint8_t)gantry_whole_up_to_T(x > 0 ? x : 0, 255); }
GANTRY_INLINE_ int16_t gantry_to_i16_F(T x) { return (int16_t)gantry_whole_up_to_T(gantry_whole_from_T(x, -32768), 32767); }
GANTRY_INLINE_ uint16_t gantry_to_u16_F(T x) { return (uint16_t)gantry_whole_up_to_T(x > 0 ? x : 0, 65535); }

GANTRY_INLINE_ float gantry_widen_f16(uint16_t bits) { return gantry_unpack_half(bits); }
GANTRY_INLINE_ float gantry_widen_bf16(uint16_t bits) { return gantry_from_bits_f32((uint32_t)bits << 16); }
GANTRY_INLINE_ uint16_t gantry_to_f16_f32(float x) { return gantry_pack_half(x); }
GANTRY_INLINE_ uint16_t gantry_to_bf16_f32(float x) { return gantry_pack_bfloat(x); }
GANTRY_INLINE_ uint16_t gantry_to_f16_T(T x) { return gantry_to_f16_f32(gantry_odd_float_T(x)); }
GANTRY_INLINE_ uint16_t gantry_to_bf16_T(T x) { return gantry_to_bf16_f32(gantry_odd_float_T(x)); }
/* clang-format on */

/* Rounds towards zero, and sets the last bit if that lost anything. Rounding the result again to a half then gives
 * what one rounding would have. */
GANTRY_INLINE_ float gantry_odd_float_F(T x) {
    float near = (float)x;
    uint32_t bits = gantry_bits_f32(near) - (x < 0 ? near < x : near > x);
    return gantry_from_bits_f32(bits | (near != x));
}

GANTRY_INLINE_ float gantry_odd_float_I(T x) {
    bool is_negative = !(x > 0) && x;
    W size = is_negative ? 0 - (W)x : (W)x;
    W lost = ((W)1 << gantry_max_i32(8 * (int32_t)sizeof(T) - 24 - gantry_clz_W(size), 0)) - 1;
    float kept = (float)((size | ((size & lost) + lost)) & ~lost);
    return is_negative ? -kept : kept;
}

GANTRY_INLINE_ float gantry_unpack_half(uint16_t bits) {
    uint32_t size = bits & 0x7fffu, small = gantry_bits_f32((float)(int32_t)size * 0x1p-24f);
    uint32_t wide = size < 0x400 ? small : (size << 13) + (size < 0x7c00 ? 112u << 23 : 224u << 23);
    return gantry_from_bits_f32(wide | (bits & 0x8000u) << 16);
}

/* Adding a half leaves a subnormal's digits, rounded, at the end of a float. */
GANTRY_INLINE_ uint16_t gantry_pack_half(float x) {
    uint32_t bits = gantry_bits_f32(x), size = bits & 0x7fffffffu;
    uint32_t small = gantry_bits_f32(gantry_from_bits_f32(size) + 0.5f) - 0x3f000000u;
    uint32_t normal = (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint32_t narrow = size < 0x38800000u ? small : size < 0x47800000u ? normal : 0x7c00;
    return (uint16_t)(size > 0x7f800000u ? 0x7fff : narrow | (bits >> 16 & 0x8000));
}

GANTRY_INLINE_ uint16_t gantry_pack_bfloat(float x) {
    uint32_t bits = gantry_bits_f32(x);
    return (uint16_t)((bits & 0x7fffffffu) > 0x7f800000u ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}
