/* Halves round once, to nearest and ties to even, and floats saturate as integers. The reference works in long double,
 * which holds every value of every type. */
#include "harness/check.h"

#include <math.h>
#include <string.h>

typedef struct number_type {
    const char *suffix;
    size_t size;
    int fraction_bits; /* 0 for an integer */
    bool is_signed;
} number_type;

enum { INTEGERS = 8, F16 = INTEGERS, BF16, F32, F64, HALVES = 1 << 16 };
static const number_type types[] = {{"i8", 1, 0, true},   {"u8", 1, 0, false},  {"i16", 2, 0, true},
                                    {"u16", 2, 0, false}, {"i32", 4, 0, true},  {"u32", 4, 0, false},
                                    {"i64", 8, 0, true},  {"u64", 8, 0, false}, {"f16", 2, 10, true},
                                    {"bf16", 2, 7, true}, {"f32", 4, 23, true}, {"f64", 8, 52, true}};

typedef struct converted {
    union {
        float f32;
        double f64;
    } widened;
    int64_t integers[INTEGERS];
    int64_t truth;
} converted;

typedef struct samples {
    const number_type *type;
    char *bytes;
    size_t count;
} samples;

static uint64_t sign_bit(const number_type *type) {
    return UINT64_C(1) << (8 * type->size - 1);
}

static uint64_t infinity(const number_type *type) {
    return sign_bit(type) - (UINT64_C(1) << type->fraction_bits);
}

/* Of the last place of a subnormal. */
static int least_exponent(const number_type *type) {
    return 1 - (int)(infinity(type) >> type->fraction_bits >> 1) - type->fraction_bits;
}

/* Of a float with no sign, as if there were no infinity. */
static long double magnitude(const number_type *type, uint64_t bits) {
    uint64_t above = bits >> type->fraction_bits ? (bits >> type->fraction_bits) - 1 : 0;
    return ldexpl((long double)(bits - (above << type->fraction_bits)), least_exponent(type) + (int)above);
}

static long double value_at(const samples *all, size_t index) {
    const number_type *type = all->type;
    uint64_t bits = 0, sign = type->is_signed ? sign_bit(type) : 0;
    memcpy(&bits, all->bytes + index * type->size, type->size);
    uint64_t rest = bits & ~sign;
    if (!type->fraction_bits) return (long double)rest - (long double)(bits & sign);
    long double size = rest < infinity(type) ? magnitude(type, rest) : rest == infinity(type) ? INFINITY : NAN;
    return bits & sign ? -size : size;
}

/* The bits of the nearest float, or of the nearest integer towards zero. */
static uint64_t convert(const number_type *type, long double x) {
    if (!type->fraction_bits) {
        uint64_t most = type->is_signed ? sign_bit(type) - 1 : 2 * sign_bit(type) - 1,
                 least = type->is_signed ? ~most : 0;
        if (isnan(x)) return 0;
        return x >= most ? most : x <= (int64_t)least ? least : x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
    }
    uint64_t bits = infinity(type);
    if (fabsl(x) < magnitude(type, bits)) {
        int above = x == 0 ? 0 : ilogbl(x) - type->fraction_bits - least_exponent(type);
        if (above < 0) above = 0;
        bits =
            ((uint64_t)above << type->fraction_bits) + (uint64_t)rintl(ldexpl(fabsl(x), -least_exponent(type) - above));
    }
    return bits | (signbit(x) ? sign_bit(type) : 0);
}

static void add(samples *all, uint64_t bits) {
    memcpy(all->bytes + all->count++ * all->type->size, &bits, all->type->size);
}

/* The value and its neighbours, with each sign. */
static void add_near(samples *all, long double x) {
    const number_type *type = all->type;
    if (!type->fraction_bits && (x < 1 || x > 0x1p64L)) return;
    for (uint64_t bits = convert(type, x) - 1, left = 3; left; bits++, left--) {
        add(all, bits);
        add(all, type->fraction_bits ? bits ^ sign_bit(type) : 0 - bits);
    }
}

/* All values of a narrow type. Of a wide one, those near each power of two, and if asked near each tie between halves.
 */
static samples make_samples(const number_type *type, bool has_ties) {
    samples all = {type, check_host_memory((size_t)9 * HALVES * type->size), 0};
    for (uint64_t bits = 0; type->size <= 2 && bits < 2 * sign_bit(type); bits++) add(&all, bits);
    if (type->size <= 2) return all;
    add(&all, 0);
    for (int power = -160; power < 160; power++) {
        add_near(&all, ldexpl(1, power));
        add_near(&all, ldexpl(1, power) - 1);
    }
    if (type->fraction_bits) add_near(&all, INFINITY);
    for (const number_type *half = &types[F16]; has_ties && half <= &types[BF16]; half++) {
        for (uint64_t bits = 0; bits < infinity(half); bits++) {
            add_near(&all, (magnitude(half, bits) + magnitude(half, bits + 1)) / 2);
            if (!type->fraction_bits) continue;
            add(&all, convert(type, magnitude(half, bits)));
            add(&all, convert(type, -magnitude(half, bits)));
        }
    }
    return all;
}

static void expect_to_halves(gantry_program *program, const number_type *type) {
    samples all = make_samples(type, true);
    uint16_t *on_device = check_zeros(2 * all.count * sizeof *on_device);
    RUN(check_kernel(program, check_format("to_halves_%s", type->suffix)), GANTRY_RANGE(all.count),
        GANTRY_ARGS(check_upload(all.bytes, all.count * type->size), on_device, on_device + all.count));
    const uint16_t *results = check_read(on_device, 2 * all.count * sizeof *results);
    for (size_t i = 0; i < all.count; i++) {
        long double x = value_at(&all, i);
        for (size_t j = 0; j < 2; j++) {
            const number_type *half = &types[F16 + j];
            uint16_t bits = results[j * all.count + i];
            if (isnan(x) ? (bits & 0x7fffU) <= infinity(half) : bits != convert(half, x))
                FAIL("%La, as %s, becomes the %s %#x", x, type->suffix, half->suffix, bits);
        }
    }
}

static void expect_from(gantry_program *program, const number_type *type, bool widens_to_double) {
    samples all = make_samples(type, false);
    converted *on_device = check_zeros(all.count * sizeof *on_device);
    RUN(check_kernel(program, check_format("from_%s", type->suffix)), GANTRY_RANGE(all.count),
        GANTRY_ARGS(check_upload(all.bytes, all.count * type->size), on_device));
    const converted *result = check_read(on_device, all.count * sizeof *result);
    for (size_t i = 0; i < all.count; i++, result++) {
        long double x = value_at(&all, i), widened = widens_to_double ? result->widened.f64 : result->widened.f32;
        if (isnan(x) ? !isnan(widened) : widened != x || !signbit(widened) != !signbit(x))
            FAIL("%La, as %s, widens to %La", x, type->suffix, widened);
        if (result->truth != (x != 0)) FAIL("%La, as %s, has the wrong truth", x, type->suffix);
        for (size_t j = 0; j < INTEGERS; j++)
            if ((uint64_t)result->integers[j] != convert(&types[j], x))
                FAIL("%La, as %s, becomes the %s %" PRId64, x, type->suffix, types[j].suffix, result->integers[j]);
    }
}

static void to_halves(void) {
    gantry_program *program = check_load("conversions.c");
    for (size_t i = 0; i <= F32; i++) expect_to_halves(program, &types[i]);
}

static void from_floats(void) {
    gantry_program *program = check_load("conversions.c");
    for (size_t i = F16; i <= F32; i++) expect_from(program, &types[i], false);
}

static void with_doubles(void) {
    gantry_program *program = check_load_for_doubles("conversions.c");
    expect_to_halves(program, &types[F64]);
    for (size_t i = F16; i <= F64; i++)
        if (i != F32) expect_from(program, &types[i], true);
}

const check_entry conformance_conversions_checks[] = {
    CHECK(conversions, to_halves),
    CHECK(conversions, from_floats),
    CHECK(conversions, with_doubles),
    {0},
};
