/* Maths that follows its arguments' type. <tgmath.h> would do that too, but it brings <complex.h>, which takes the
 * names `I` and `complex` from the user. */

#define GANTRY_CPU_MATHS_(name, arguments) _Generic((arguments), float : name##f, default : name)

#define acos(x) GANTRY_CPU_MATHS_(acos, x)(x)
#define acosh(x) GANTRY_CPU_MATHS_(acosh, x)(x)
#define asin(x) GANTRY_CPU_MATHS_(asin, x)(x)
#define asinh(x) GANTRY_CPU_MATHS_(asinh, x)(x)
#define atan(x) GANTRY_CPU_MATHS_(atan, x)(x)
#define atanh(x) GANTRY_CPU_MATHS_(atanh, x)(x)
#define cbrt(x) GANTRY_CPU_MATHS_(cbrt, x)(x)
#define ceil(x) GANTRY_CPU_MATHS_(ceil, x)(x)
#define cos(x) GANTRY_CPU_MATHS_(cos, x)(x)
#define cosh(x) GANTRY_CPU_MATHS_(cosh, x)(x)
#define erf(x) GANTRY_CPU_MATHS_(erf, x)(x)
#define erfc(x) GANTRY_CPU_MATHS_(erfc, x)(x)
#define exp(x) GANTRY_CPU_MATHS_(exp, x)(x)
#define exp2(x) GANTRY_CPU_MATHS_(exp2, x)(x)
#define expm1(x) GANTRY_CPU_MATHS_(expm1, x)(x)
#define fabs(x) GANTRY_CPU_MATHS_(fabs, x)(x)
#define floor(x) GANTRY_CPU_MATHS_(floor, x)(x)
#define ilogb(x) GANTRY_CPU_MATHS_(ilogb, x)(x)
#define lgamma(x) GANTRY_CPU_MATHS_(lgamma, x)(x)
#define llrint(x) GANTRY_CPU_MATHS_(llrint, x)(x)
#define llround(x) GANTRY_CPU_MATHS_(llround, x)(x)
#define log(x) GANTRY_CPU_MATHS_(log, x)(x)
#define log10(x) GANTRY_CPU_MATHS_(log10, x)(x)
#define log1p(x) GANTRY_CPU_MATHS_(log1p, x)(x)
#define log2(x) GANTRY_CPU_MATHS_(log2, x)(x)
#define logb(x) GANTRY_CPU_MATHS_(logb, x)(x)
#define lrint(x) GANTRY_CPU_MATHS_(lrint, x)(x)
#define lround(x) GANTRY_CPU_MATHS_(lround, x)(x)
#define nearbyint(x) GANTRY_CPU_MATHS_(nearbyint, x)(x)
#define rint(x) GANTRY_CPU_MATHS_(rint, x)(x)
#define round(x) GANTRY_CPU_MATHS_(round, x)(x)
#define sin(x) GANTRY_CPU_MATHS_(sin, x)(x)
#define sinh(x) GANTRY_CPU_MATHS_(sinh, x)(x)
#define sqrt(x) GANTRY_CPU_MATHS_(sqrt, x)(x)
#define tan(x) GANTRY_CPU_MATHS_(tan, x)(x)
#define tanh(x) GANTRY_CPU_MATHS_(tanh, x)(x)
#define tgamma(x) GANTRY_CPU_MATHS_(tgamma, x)(x)
#define trunc(x) GANTRY_CPU_MATHS_(trunc, x)(x)

#define atan2(x, y) GANTRY_CPU_MATHS_(atan2, (x) + (y))(x, y)
#define copysign(x, y) GANTRY_CPU_MATHS_(copysign, (x) + (y))(x, y)
#define fdim(x, y) GANTRY_CPU_MATHS_(fdim, (x) + (y))(x, y)
#define fmax(x, y) GANTRY_CPU_MATHS_(fmax, (x) + (y))(x, y)
#define fmin(x, y) GANTRY_CPU_MATHS_(fmin, (x) + (y))(x, y)
#define fmod(x, y) GANTRY_CPU_MATHS_(fmod, (x) + (y))(x, y)
#define hypot(x, y) GANTRY_CPU_MATHS_(hypot, (x) + (y))(x, y)
#define nextafter(x, y) GANTRY_CPU_MATHS_(nextafter, (x) + (y))(x, y)
#define pow(x, y) GANTRY_CPU_MATHS_(pow, (x) + (y))(x, y)
#define remainder(x, y) GANTRY_CPU_MATHS_(remainder, (x) + (y))(x, y)
#define fma(x, y, z) GANTRY_CPU_MATHS_(fma, (x) + (y) + (z))(x, y, z)
#define remquo(x, y, quotient) GANTRY_CPU_MATHS_(remquo, (x) + (y))(x, y, quotient)

#define frexp(x, exponent) GANTRY_CPU_MATHS_(frexp, x)(x, exponent)
#define ldexp(x, exponent) GANTRY_CPU_MATHS_(ldexp, x)(x, exponent)
#define modf(x, whole) GANTRY_CPU_MATHS_(modf, x)(x, whole)
#define scalbn(x, exponent) GANTRY_CPU_MATHS_(scalbn, x)(x, exponent)

/* C keeps these in <stdlib.h>, along with many names that a kernel may want. On a GPU, abs takes any type. */
#define labs(x) __builtin_labs(x)
#define llabs(x) __builtin_llabs(x)
/* clang-format off */
#define abs(x) \
    _Generic((x), float: fabsf, double: fabs, long: gantry_cpu_abs_64_, long long: gantry_cpu_abs_64_, \
             default: gantry_cpu_abs_32_)(x)
/* clang-format on */

GANTRY_FUNCTION int32_t gantry_cpu_abs_32_(int32_t x) {
    return x < 0 ? -x : x;
}

GANTRY_FUNCTION int64_t gantry_cpu_abs_64_(int64_t x) {
    return x < 0 ? -x : x;
}
