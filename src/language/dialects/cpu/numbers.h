/* What the processor does better than the library. */

GANTRY_INLINE_ T gantry_mul_hi_I(T a, T b) {
    __extension__ typedef unsigned __int128 wide;
    return sizeof(T) == 4 ? (T)((uint64_t)a * (uint64_t)b >> 32) : (T)((wide)a * (wide)b >> 64);
}

GANTRY_INLINE_ int32_t gantry_ctz_I(T x) {
    return x ? __builtin_ctzl((W)x) : 8 * (int32_t)sizeof(T);
}

/* Before version 14, GCC vectorises the library's arithmetic but not x86's conversions. */
GANTRY_INLINE_ float gantry_widen_f16(uint16_t bits) {
#if GANTRY_CPU_HALVES_
    return ((gantry_cpu_half){.bits = bits}).value;
#else
    return gantry_unpack_half(bits);
#endif
}

GANTRY_INLINE_ uint16_t gantry_to_f16_f32(float x) {
#if GANTRY_CPU_HALVES_
    return ((gantry_cpu_half){.value = x}).bits;
#else
    return gantry_pack_half(x);
#endif
}

/* The checks see a loop's accesses, and not the C library's. */
GANTRY_INLINE_ void *gantry_memcpy(void *to, const void *from, uint64_t bytes) {
    return GANTRY_CHECKS_ACCESSES_ ? gantry_memmove(to, from, bytes) : __builtin_memcpy(to, from, bytes);
}
