/* Every function of numbers. checks/functions.c includes this file for its lists, in which each row has what a device
 * computes, and what the host does to check it. */

/* clang-format off */
/* x and y are edge values of the type T, and z lies between 0.5 and 3. The last column is the error that is allowed, in
 * units of the last place, or ROUGH. */
#define OF_X(ROW, name, error) ROW(name(x), name##l(x), error)
#define OF_XY(ROW, name, error) ROW(name(x, y), name##l(x, y), error)
#define SAME(ROW, call) ROW(call, call, 0)
#define FAST(ROW, name) ROW(gantry_fast_##name(z), name##l(z), ROUGH)
#define REAL_ROWS(ROW) \
    OF_X(ROW, acos, 4) OF_X(ROW, acosh, 4) OF_X(ROW, asin, 4) OF_X(ROW, asinh, 4) OF_X(ROW, atan, 5) \
    OF_X(ROW, atanh, 5) OF_X(ROW, cbrt, 4) OF_X(ROW, cos, 4) OF_X(ROW, cosh, 4) OF_X(ROW, erf, 16) \
    OF_X(ROW, erfc, 16) OF_X(ROW, exp, 3) OF_X(ROW, exp2, 3) OF_X(ROW, expm1, 3) OF_X(ROW, log, 3) \
    OF_X(ROW, log10, 3) OF_X(ROW, log1p, 2) OF_X(ROW, log2, 3) OF_X(ROW, sin, 4) OF_X(ROW, sinh, 4) OF_X(ROW, tan, 5) \
    OF_X(ROW, tanh, 5) OF_X(ROW, tgamma, 16) OF_XY(ROW, atan2, 6) OF_XY(ROW, hypot, 4) \
    ROW(pow(x, y), isinf(x) ? pow(x, y) : powl(x, y), 16) \
    ROW(lgamma(z), lgammal(z), ROUGH) ROW(gantry_rsqrt(x), 1 / sqrtl(x), 2) \
    ROW((gantry_sincos(x, &part, &other), part), sinl(x), 4) ROW((gantry_sincos(x, &part, &other), other), cosl(x), 4) \
    SAME(ROW, sqrt(x)) SAME(ROW, x / y) SAME(ROW, ceil(x)) SAME(ROW, floor(x)) SAME(ROW, rint(x)) \
    SAME(ROW, nearbyint(x)) SAME(ROW, round(x)) SAME(ROW, trunc(x)) SAME(ROW, fabs(x)) SAME(ROW, logb(x)) \
    SAME(ROW, copysign(x, y)) SAME(ROW, fdim(x, y)) SAME(ROW, fmod(x, y)) SAME(ROW, nextafter(x, y)) \
    SAME(ROW, remainder(x, y)) SAME(ROW, fma(x, y, z)) SAME(ROW, ldexp(x, -130)) SAME(ROW, scalbn(x, 100)) \
    SAME(ROW, frexp(x, &count)) ROW((frexp(x, &count), count), isfinite(x) ? (frexp(x, &count), count) : 0, 0) \
    SAME(ROW, modf(x, &part)) ROW((modf(x, &part), part), trunc(x), 0) ROW(remquo(x, y, &count), remainder(x, y), 0) \
    ROW((remquo(x, y, &count), count), isnan(remquo(x, y, &count)) ? 0 : count % 8, 0) \
    ROW(abs(x), fabs(x), 0) ROW(fmin(x, y), least(x, y), 0) ROW(fmax(x, y), -least(-x, -y), 0) \
    ROW(gantry_min(x, y), least(x, y), 0) ROW(gantry_max(x, y), -least(-x, -y), 0) \
    ROW(gantry_clamp(x, -z, z), least(-least(-x, z), z), 0) \
    ROW(lrint(x), saturate(rint(x)), 0) ROW(llrint(x), saturate(rint(x)), 0) \
    ROW(lround(x), saturate(round(x)), 0) ROW(llround(x), saturate(round(x)), 0) \
    ROW(ilogb(x), isinf(x) ? INT32_MAX : isnan(x) || x == 0 ? INT32_MIN : ilogb(x), 0) \
    ROW(isinf(x), isinf(x) != 0, 0) ROW(signbit(x), signbit(x) != 0, 0) SAME(ROW, isnan(x)) SAME(ROW, isfinite(x)) \
    SAME(ROW, isnormal(x)) SAME(ROW, fpclassify(x) == FP_NAN) SAME(ROW, fpclassify(x) == FP_INFINITE) \
    SAME(ROW, fpclassify(x) == FP_ZERO) SAME(ROW, fpclassify(x) == FP_SUBNORMAL) SAME(ROW, isgreater(x, y)) \
    SAME(ROW, isgreaterequal(x, y)) SAME(ROW, isless(x, y)) SAME(ROW, islessequal(x, y)) \
    SAME(ROW, islessgreater(x, y)) SAME(ROW, isunordered(x, y)) \
    FAST(ROW, exp) FAST(ROW, exp2) FAST(ROW, log) FAST(ROW, log2) FAST(ROW, sin) FAST(ROW, cos) FAST(ROW, tanh) \
    FAST(ROW, sqrt) ROW(gantry_fast_rsqrt(z), 1 / sqrtl(z), ROUGH) ROW(gantry_fast_pow(z, z), powl(z, z), ROUGH) \
    ROW(gantry_fast_divide(3, z), 3 / z, ROUGH)

/* On the host, x and y have 128 bits. `bits` is T's width, and `word` is x as T's bits alone. */
#define INTEGER_ROWS(ROW) \
    ROW(x + y, x + y) ROW(x - y, x - y) ROW(x * y, product) ROW(-x, -x) ROW(x + 1 > x, wrap(type, x + 1) > x) \
    ROW(x << y, word << (y & (bits - 1))) ROW(x >> y, x >> (y & (bits - 1))) \
    ROW(y ? x / y : 0, y ? x / y : 0) ROW(y ? x % y : 0, y ? x % y : 0) \
    ROW(abs(x), x < 0 ? -x : x) ROW(gantry_min(x, y), x < y ? x : y) ROW(gantry_max(x, y), x > y ? x : y) \
    ROW(gantry_clamp(x, 2, 33), x < 2 ? 2 : x > 33 ? 33 : x) ROW(gantry_mul_hi(x, y), product >> bits) \
    ROW(gantry_popcount(x), __builtin_popcountll(word)) ROW(gantry_ctz(x), word ? __builtin_ctzll(word) : bits) \
    ROW(gantry_clz(x), word ? __builtin_clzll(word) + bits - 64 : bits) \
    ROW(__builtin_popcount(x), __builtin_popcount((uint32_t)x)) ROW(__builtin_ffsll(x), __builtin_ffsll((int64_t)x)) \
    ROW(__builtin_bswap32(x), __builtin_bswap32((uint32_t)x)) ROW(__builtin_bswap64(x), __builtin_bswap64((uint64_t)x))

#ifdef __GANTRY__
#define RECORD(call, ...) results[item.id[0]] = call, results += item.size[0];
#define REALS(suffix, T) \
    GANTRY_KERNEL void of_##suffix(gantry_item item, const T (*values)[3], T *results) { \
        T x = values[item.id[0]][0], y = values[item.id[0]][1], z = values[item.id[0]][2], part, other; \
        int count; \
        REAL_ROWS(RECORD) \
    }
#define INTEGERS(suffix, T) \
    GANTRY_KERNEL void of_##suffix(gantry_item item, const T (*values)[2], T *results) { \
        T x = values[item.id[0]][0], y = values[item.id[0]][1]; \
        INTEGER_ROWS(RECORD) \
    }

#ifdef DOUBLES
REALS(f64, double)
#else
REALS(f32, float) INTEGERS(i32, int32_t) INTEGERS(u32, uint32_t) INTEGERS(i64, int64_t) INTEGERS(u64, uint64_t)
#endif
#endif
