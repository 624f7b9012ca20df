/* checks/maths.c lists the same functions in the same order. */
#include <gantry/kernel.h>

/* clang-format off */
#define FUNCTIONS(ONE, TWO) \
    ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) ONE(exp) ONE(exp2) \
    ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) ONE(sqrt) ONE(cbrt) ONE(erf) ONE(fabs) ONE(floor) ONE(ceil) \
    ONE(trunc) ONE(round) ONE(rint) TWO(pow) TWO(atan2) TWO(hypot) TWO(fmod) TWO(fmin) TWO(fmax) TWO(copysign)
/* clang-format on */

/* Each call gives its value and the size of its type. */
#define RECORD(call) *results++ = call, *results++ = sizeof(call);
#define PLAIN_OF_ONE(name) RECORD(name(x))
#define PLAIN_OF_TWO(name) RECORD(name(x, y))
#define SUFFIXED_OF_ONE(name) RECORD(name##f(x))
#define SUFFIXED_OF_TWO(name) RECORD(name##f(x, y))

GANTRY_KERNEL void plain_f64(gantry_item item, double x, double y,
                             GANTRY_GLOBAL double *results){FUNCTIONS(PLAIN_OF_ONE, PLAIN_OF_TWO)}

GANTRY_KERNEL void plain_f32(gantry_item item, float x, float y,
                             GANTRY_GLOBAL double *results){FUNCTIONS(PLAIN_OF_ONE, PLAIN_OF_TWO)}

GANTRY_KERNEL void suffixed_f32(gantry_item item, float x, float y,
                                GANTRY_GLOBAL double *results){FUNCTIONS(SUFFIXED_OF_ONE, SUFFIXED_OF_TWO)}

/* What fast maths would get wrong. */
GANTRY_KERNEL void corner_cases(gantry_item item, float zero, float one, float large, float smallest_normal,
                                GANTRY_GLOBAL float *results) {
    results[0] = isnan(zero / zero) ? 1.0f : 0.0f;
    results[1] = isinf(one / zero) ? 1.0f : 0.0f;
    results[2] = (one + large) - large;
    results[3] = smallest_normal * 0.25f;
}

GANTRY_KERNEL void divide_and_root(gantry_item item, GANTRY_GLOBAL float *results) {
    float x = (float)(item.id[0] + 1);
    results[2 * item.id[0]] = 1000.0f / x;
    results[2 * item.id[0] + 1] = sqrt(x);
}

GANTRY_CONSTANT uint16_t primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

GANTRY_FUNCTION uint32_t prime(uint64_t index) {
    return primes[index % 8];
}

GANTRY_KERNEL void look_up(gantry_item item, GANTRY_GLOBAL uint32_t *results) {
    results[item.id[0]] = prime(item.id[0]);
}
