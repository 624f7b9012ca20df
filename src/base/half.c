#include <gantry.h>

#include <string.h>

enum { F16_FRACTION = 10, BF16_FRACTION = 7, DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, SIGN = 0x8000 };

static uint32_t infinity_of(int fraction_bits) {
    return (uint32_t)(SIGN - 1) >> fraction_bits << fraction_bits;
}

static int bias_of(int fraction_bits) {
    return (1 << (14 - fraction_bits)) - 1;
}

static uint16_t narrow(double value, int fraction_bits) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t one = 1ULL << DOUBLE_FRACTION, fraction = bits & (one - 1);
    uint32_t sign = bits >> 48 & SIGN, infinity = infinity_of(fraction_bits);
    int exponent = (int)(bits >> DOUBLE_FRACTION & 0x7ff) - DOUBLE_BIAS, dropped = DOUBLE_FRACTION - fraction_bits;
    if (exponent > DOUBLE_BIAS && fraction)
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1) | fraction >> dropped);
    if (exponent > bias_of(fraction_bits)) return (uint16_t)(sign | infinity);

    /* The leading one is added to the exponent's field, as is a carry from rounding. A subnormal shifts it lower. */
    int field = exponent + bias_of(fraction_bits) - 1;
    if (field < 0) dropped -= field;
    if (dropped > DOUBLE_FRACTION + 1) return (uint16_t)sign;
    uint64_t significand = one | fraction, half = 1ULL << (dropped - 1);
    uint64_t rounded = (significand + half - 1 + (significand >> dropped & 1)) >> dropped;
    return (uint16_t)(sign | ((field < 0 ? 0 : (uint32_t)field << fraction_bits) + rounded));
}

static double double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double widen(uint16_t bits, int fraction_bits) {
    uint32_t magnitude = bits & (SIGN - 1U), one = 1U << fraction_bits, fraction = magnitude & (one - 1);
    int field = (int)(magnitude >> fraction_bits), unit = (field ? field : 1) - bias_of(fraction_bits) - fraction_bits;
    double value =
        magnitude >= infinity_of(fraction_bits)
            ? double_of(0x7ffULL << DOUBLE_FRACTION | (uint64_t)fraction << (DOUBLE_FRACTION - fraction_bits))
            : (field ? one | fraction : fraction) * double_of((uint64_t)(unit + DOUBLE_BIAS) << DOUBLE_FRACTION);
    return bits & SIGN ? -value : value;
}

uint16_t gantry_f16_from_double(double value) {
    return narrow(value, F16_FRACTION);
}

uint16_t gantry_bf16_from_double(double value) {
    return narrow(value, BF16_FRACTION);
}

double gantry_f16_to_double(uint16_t bits) {
    return widen(bits, F16_FRACTION);
}

double gantry_bf16_to_double(uint16_t bits) {
    return widen(bits, BF16_FRACTION);
}
