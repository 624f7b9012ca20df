/* Arithmetic means the same on every device. */
#include "harness/check.h"

#include <float.h>
#include <math.h>

/* In the order of kernels/maths.c. */
/* clang-format off */
#define FUNCTIONS(ONE, TWO) \
    ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh) ONE(tanh) ONE(exp) ONE(exp2) \
    ONE(expm1) ONE(log) ONE(log2) ONE(log10) ONE(log1p) ONE(sqrt) ONE(cbrt) ONE(erf) ONE(fabs) ONE(floor) ONE(ceil) \
    ONE(trunc) ONE(round) ONE(rint) TWO(pow) TWO(atan2) TWO(hypot) TWO(fmod) TWO(fmin) TWO(fmax) TWO(copysign)
/* clang-format on */

#define OF_ONE(name) {#name, name, NULL},
#define OF_TWO(name) {#name, NULL, name},
static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {FUNCTIONS(OF_ONE, OF_TWO)};

/* Both are exact as floats, and lie in the domain of every function. */
static const float x = 0.71875f, y = -0.3125f;

/* OpenCL allows the most error: 16 units in the last place. */
enum { ALLOWED_ERROR = 16, RESULT_BYTES = 2 * COUNT_OF(functions) * sizeof(double) };

static void expect_functions(const double *on_device, size_t type_size, double epsilon) {
    const double *results = check_read(on_device, RESULT_BYTES);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        double expected = functions[i].of_one ? functions[i].of_one(x) : functions[i].of_two(x, y);
        double value = results[2 * i], size = results[2 * i + 1];
        if (size != (double)type_size) FAIL("%s gives a type of %g bytes, not %zu", functions[i].name, size, type_size);
        if (!(fabs(value - expected) <= ALLOWED_ERROR * epsilon * fabs(expected)))
            FAIL("%s gives %.17g, not %.17g", functions[i].name, value, expected);
    }
}

static void functions_follow_their_type(void) {
    gantry_program *program = check_load("maths.c");
    double *results = check_zeros(RESULT_BYTES);
    check_case("doubles");
    RUN(check_kernel(program, "plain_f64"), GANTRY_RANGE(1), GANTRY_ARGS((double)x, (double)y, results));
    expect_functions(results, sizeof(double), DBL_EPSILON);
    check_case("floats");
    RUN(check_kernel(program, "plain_f32"), GANTRY_RANGE(1), GANTRY_ARGS(x, y, results));
    expect_functions(results, sizeof(float), FLT_EPSILON);
}

static void suffixed_functions(void) {
    double *results = check_zeros(RESULT_BYTES);
    RUN(check_load_kernel("maths.c", "suffixed_f32"), GANTRY_RANGE(1), GANTRY_ARGS(x, y, results));
    expect_functions(results, sizeof(float), FLT_EPSILON);
}

static void expect_exactly(const char *what, double actual, double expected) {
    if (actual != expected) FAIL("%s is %a, not %a", what, actual, expected);
}

static void strict_by_default(void) {
    float *on_device = check_zeros(4 * sizeof *on_device);
    RUN(check_load_kernel("maths.c", "corner_cases"), GANTRY_RANGE(1),
        GANTRY_ARGS(0.0f, 1.0f, 0x1p40f, FLT_MIN, on_device));
    const float *results = check_read(on_device, 4 * sizeof *results);
    expect_exactly("isnan(0 / 0)", results[0], 1);
    expect_exactly("isinf(1 / 0)", results[1], 1);
    expect_exactly("(1 + 2^40) - 2^40", results[2], 0);
    expect_exactly("FLT_MIN / 4", results[3], 0x1p-128);
}

static void division_and_roots_round_rightly(void) {
    const size_t count = 5000;
    float *on_device = check_zeros(2 * count * sizeof *on_device);
    RUN(check_load_kernel("maths.c", "divide_and_root"), GANTRY_RANGE(count), GANTRY_ARGS(on_device));
    const float *results = check_read(on_device, 2 * count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        check_case("x = %zu", i + 1);
        expect_exactly("1000 / x", results[2 * i], 1000.0f / (float)(i + 1));
        expect_exactly("sqrt(x)", results[2 * i + 1], sqrtf((float)(i + 1)));
    }
}

/* (1 + e)^2 - (1 + 2e) is e^2, which is lost if the product is rounded first. */
static void no_fused_multiply_add(void) {
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_NO_FMA};
    gantry_program *program = check_program(check_device(), "options.c", &options);
    float *floats = check_zeros(2 * sizeof *floats);
    double *doubles = check_zeros(2 * sizeof *doubles);
    RUN(check_kernel(program, "multiply_add_f32"), GANTRY_RANGE(1),
        GANTRY_ARGS(1 + 0x1p-13f, 1 + 0x1p-13f, -1 - 0x1p-12f, floats));
    RUN(check_kernel(program, "multiply_add_f64"), GANTRY_RANGE(1),
        GANTRY_ARGS(1 + 0x1p-30, 1 + 0x1p-30, -1 - 0x1p-29, doubles));

    floats = check_read(floats, 2 * sizeof *floats);
    doubles = check_read(doubles, 2 * sizeof *doubles);
    expect_exactly("a * b + c in float", floats[0], 0);
    expect_exactly("fma(a, b, c) in float", floats[1], 0x1p-26);
    expect_exactly("a * b + c in double", doubles[0], 0);
    expect_exactly("fma(a, b, c) in double", doubles[1], 0x1p-60);
}

static void fast_maths_on_request(void) {
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_FAST_MATH};
    gantry_program *program = check_program(check_device(), "options.c", &options);
    float *result = check_zeros(2 * sizeof *result);
    RUN(check_kernel(program, "multiply_add_f32"), GANTRY_RANGE(1), GANTRY_ARGS(3.0f, 5.0f, 2.0f, result));
    expect_exactly("3 * 5 + 2", *(const float *)check_read(result, sizeof *result), 17);

    /* A library built with fast maths can switch off the denormals of the thread that loads it. */
    volatile float smallest_normal = FLT_MIN;
    expect_exactly("the host's FLT_MIN / 4", smallest_normal / 4, 0x1p-128);
    strict_by_default();
}

static void constant_table(void) {
    enum { COUNT = 100 };
    static const uint32_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    uint32_t *on_device = check_zeros(COUNT * sizeof *on_device);
    RUN(check_load_kernel("maths.c", "look_up"), GANTRY_RANGE(COUNT), GANTRY_ARGS(on_device));
    const uint32_t *results = check_read(on_device, COUNT * sizeof *results);
    for (size_t i = 0; i < COUNT; i++) EXPECT_EQUAL(results[i], primes[i % COUNT_OF(primes)]);
}

const check_entry conformance_maths_checks[] = {
    CHECK(maths, functions_follow_their_type),
    CHECK(maths, suffixed_functions),
    CHECK(maths, strict_by_default),
    CHECK(maths, division_and_roots_round_rightly),
    CHECK(maths, no_fused_multiply_add),
    CHECK(maths, fast_maths_on_request),
    CHECK(maths, constant_table),
    {0},
};
