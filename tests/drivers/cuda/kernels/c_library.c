/* What C's headers give and NVRTC doesn't. Compiling this is the test. */
#include <gantry/kernel.h>
#include <math.h>
#include <stddef.h>

typedef struct record {
    char tag;
    double weight;
    struct {
        int32_t cells[4];
    } inner;
} record;

_Static_assert(offsetof(record, weight) == 8 && offsetof(struct record, inner.cells[2]) == 24, "offsetof");

GANTRY_CONSTANT float extremes[3] = {INFINITY, -HUGE_VALF, NAN};

/* clang-format off */
#define FUNCTIONS(ONE, TWO) \
    ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cbrt) ONE(ceil) ONE(cos) ONE(cosh) ONE(erf) \
    ONE(erfc) ONE(exp) ONE(exp2) ONE(expm1) ONE(fabs) ONE(floor) ONE(lgamma) ONE(log) ONE(log10) ONE(log1p) ONE(log2) \
    ONE(logb) ONE(nearbyint) ONE(rint) ONE(round) ONE(sin) ONE(sinh) ONE(sqrt) ONE(tan) ONE(tanh) ONE(tgamma) \
    ONE(trunc) TWO(atan2) TWO(copysign) TWO(fdim) TWO(fmax) TWO(fmin) TWO(fmod) TWO(hypot) TWO(nextafter) TWO(pow) \
    TWO(remainder)

#define GIVES(type, call) _Static_assert(sizeof(call) == sizeof(type), #call); *out++ = (double)call;
#define OF_ONE(name) GIVES(double, name(n)) GIVES(double, name(item.id[0])) GIVES(float, name(x))
#define OF_TWO(name) \
    GIVES(float, name(x, 2)) GIVES(float, name(n, x)) GIVES(double, name(x, y)) GIVES(double, name(y, 0)) \
    GIVES(double, name(2, n)) GIVES(double, name(item.id[0], (char)n))

GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(32) void mixed(gantry_group_item item, int n, float x, double y, GANTRY_GLOBAL double *out) {
    int exponent;
    FUNCTIONS(OF_ONE, OF_TWO)
    GIVES(double, sqrt(2)) GIVES(float, fma(x, 2, 1)) GIVES(double, fma(x, y, n)) GIVES(double, ldexp(1, n))
    GIVES(float, ldexp(x, 2u)) GIVES(double, scalbn(1, n)) GIVES(double, frexp(n, &exponent))
    GIVES(float, remquo(x, 2, &exponent)) GIVES(int, ilogb(n)) GIVES(long, lround(n)) GIVES(long, lrint(n))
    GIVES(long long, llround(n)) GIVES(long long, llrint(n))
    GIVES(float, INFINITY) GIVES(float, NAN) GIVES(double, HUGE_VAL) GIVES(float, extremes[n])
    GIVES(size_t, offsetof(record, inner))
}
/* clang-format on */
