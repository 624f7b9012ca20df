/* Conversions to halves, and from any float. checks/conversions.c has the same struct. */
#include <gantry/kernel.h>

#define TO_HALVES(suffix, T)                                                                                  \
    GANTRY_KERNEL void to_halves_##suffix(gantry_item item, const T *x, gantry_f16 *f16, gantry_bf16 *bf16) { \
        f16[item.id[0]] = x[item.id[0]];                                                                      \
        bf16[item.id[0]] = x[item.id[0]];                                                                     \
    }

#ifdef DOUBLES
typedef double real;
#else
typedef float real;
#endif

typedef struct converted {
    _Alignas(8) real widened;
    int64_t integers[8];
    int64_t truth;
} converted;

#define FROM(suffix, T)                                                                                             \
    GANTRY_KERNEL void from_##suffix(gantry_item item, const T *values, converted *results) {                       \
        T x = values[item.id[0]];                                                                                   \
        results[item.id[0]] = (converted){                                                                          \
            x, {(int8_t)x, (uint8_t)x, (int16_t)x, (uint16_t)x, (int32_t)x, (uint32_t)x, x, (uint64_t)x}, (bool)x}; \
    }

/* clang-format off */
FROM(f16, gantry_f16) FROM(bf16, gantry_bf16) TO_HALVES(f16, gantry_f16) TO_HALVES(bf16, gantry_bf16)
#ifdef DOUBLES
FROM(f64, double) TO_HALVES(f64, double)
#else
FROM(f32, float) TO_HALVES(f32, float)
TO_HALVES(i8, int8_t) TO_HALVES(i16, int16_t) TO_HALVES(i32, int32_t) TO_HALVES(i64, int64_t)
TO_HALVES(u8, uint8_t) TO_HALVES(u16, uint16_t) TO_HALVES(u32, uint32_t) TO_HALVES(u64, uint64_t)
#endif
