#include <math.h>

#include "support/test.h"

typedef struct format {
    uint16_t (*narrow)(double value);
    double (*widen)(uint16_t bits);
    int fraction_bits, bias;
} format;

/* By the definition. The infinity's bits give the power of two that follows the largest number. */
static double value_of(const format *half, uint32_t bits) {
    uint32_t one = 1U << half->fraction_bits, field = bits / one;
    double value = field ? one + bits % one : 2 * bits;
    for (int power = (int)field - half->bias - half->fraction_bits; power; power += power < 0 ? 1 : -1)
        value *= power < 0 ? 0.5 : 2;
    return value;
}

static void expect_rounds(const format *half, double value, uint32_t bits) {
    EXPECT_EQUAL(half->narrow(value), bits);
    EXPECT_EQUAL(half->narrow(-value), bits | 0x8000);
}

static void expect_exact(const format *half) {
    uint32_t infinity = 0x7fffU >> half->fraction_bits << half->fraction_bits;
    for (uint32_t bits = 0; bits < infinity; bits++) {
        double value = value_of(half, bits), tie = (value + value_of(half, bits + 1)) / 2;
        EXPECT(half->widen((uint16_t)bits) == value && half->widen((uint16_t)(bits | 0x8000)) == -value);
        expect_rounds(half, value, bits);
        expect_rounds(half, tie, bits + bits % 2);
        expect_rounds(half, tie * (1 - 0x1p-52), bits);
        expect_rounds(half, tie * (1 + 0x1p-52), bits + 1);
    }
    EXPECT(signbit(half->widen(0x8000)) && half->widen((uint16_t)infinity) == INFINITY);
    expect_rounds(half, 1e300, infinity);
    expect_rounds(half, INFINITY, infinity);
    expect_rounds(half, 5e-324, 0);
    for (uint32_t bits = infinity + 1; bits < 0x8000; bits++)
        expect_rounds(half, half->widen((uint16_t)bits), bits | 1U << (half->fraction_bits - 1));
}

TEST(f16_is_right_for_every_value_and_at_every_boundary) {
    expect_exact(&(format){gantry_f16_from_double, gantry_f16_to_double, 10, 15});
}

TEST(bf16_is_right_for_every_value_and_at_every_boundary) {
    expect_exact(&(format){gantry_bf16_from_double, gantry_bf16_to_double, 7, 127});
}

TEST(arguments_have_their_types) {
    gantry_arg half = GANTRY_ARG_F16(-1.5), bfloat = GANTRY_ARG_BF16(3);
    EXPECT(half.type == GANTRY_TYPE_FLOAT && half.size == 2 && *(const uint16_t *)half.value == 0xbe00);
    EXPECT(bfloat.type == GANTRY_TYPE_BFLOAT && bfloat.size == 2 && *(const uint16_t *)bfloat.value == 0x4040);
}
