/* Each function of numbers, and each integer operator that C leaves open, for every pair of edge values. */
#include "harness/numbers.h"

#include <float.h>
#include <math.h>

#include "kernels/functions.c" // NOLINT(bugprone-suspicious-include)

enum { ROUGH = -1 };

#define REAL_ROW(call, reference, error) {#call, error},
static const struct {
    const char *call;
    int error;
} real_rows[] = {REAL_ROWS(REAL_ROW)};

#define INTEGER_ROW(call, reference) #call,
static const char *const integer_rows[] = {INTEGER_ROWS(INTEGER_ROW)};

/* ---- Floats ------------------------------------------------------------------------------------------------------ */

static long double least(long double a, long double b) {
    return isnan(a) || b < a || (a == b && signbit(b)) ? b : a;
}

static long double saturate(long double x) {
    return isnan(x) ? 0 : x >= 0x1p63L ? INT64_MAX : x < -0x1p63L ? INT64_MIN : (int64_t)x;
}

/* The rows' exact functions follow their arguments' type, as a kernel's do. */
#include <tgmath.h>
#define modf(x, whole) _Generic(x, float : modff, double : modf)(x, whole)

#define COMPUTE(call, reference, error) *expected++ = reference;
#define DEFINE_REFERENCE(name, T)                                                                   \
    static void name(const void *values, long double *expected) {                                   \
        T x = ((const T *)values)[0], y = ((const T *)values)[1], z = ((const T *)values)[2], part; \
        int count;                                                                                  \
        REAL_ROWS(COMPUTE)                                                                          \
    }
/* NOLINTBEGIN(readability-function-cognitive-complexity, readability-function-size) */
DEFINE_REFERENCE(compute_f32, float)
DEFINE_REFERENCE(compute_f64, double)
/* NOLINTEND(readability-function-cognitive-complexity, readability-function-size) */

static bool is_near(long double actual, long double expected, int error, bool is_double) {
    long double rounded = is_double ? (double)expected : (float)expected;
    if (isnan(expected)) return isnan(actual);
    if (error == ROUGH) return fabs(actual - expected) <= 0x1p-10L * fmax(1, fabs(expected));
    if (error == 0 || expected == 0 || isinf(rounded))
        return actual == rounded && !signbit(actual) == !signbit(rounded);
    if (isinf(actual)) actual = copysign(is_double ? DBL_MAX : FLT_MAX, actual), error--; /* the next step up */
    long double size = fmax(fabs(expected), is_double ? DBL_MIN : FLT_MIN);
    return fabs(actual - expected) <= (error + 0.5L) * ldexp(is_double ? DBL_EPSILON : FLT_EPSILON * 1.0L, ilogb(size));
}

static void expect_reals(gantry_kernel *kernel, bool is_double) {
    const double tiny = is_double ? DBL_TRUE_MIN : FLT_TRUE_MIN, small = is_double ? DBL_MIN : FLT_MIN;
    const double edges[] = {0,        3 * tiny, small, 0x1p-20, 0.5 - 0x1p-25, 0.5,    1,
                            1.5,      2.5,      3,     20.25,   0x1p23 + 1,    0x1p63, is_double ? DBL_MAX : FLT_MAX,
                            INFINITY, NAN};
    const size_t signed_edges = 2 * COUNT_OF(edges) - 1, items = signed_edges * signed_edges;
    const size_t size = is_double ? sizeof(double) : sizeof(float), bytes = COUNT_OF(real_rows) * items * size;
    void *values = check_host_memory(3 * items * size), *on_device = check_zeros(bytes);
    for (size_t i = 0; i < 3 * items; i++) {
        size_t edge = i % 3 ? i / 3 / signed_edges : i / 3 % signed_edges;
        double value = i % 3 == 2 ? 0.5 + (double)(i % 640) / 256 : edge % 2 ? -edges[edge / 2] : edges[edge / 2];
        if (is_double)
            ((double *)values)[i] = value;
        else
            ((float *)values)[i] = (float)value;
    }
    RUN(kernel, GANTRY_RANGE(items), GANTRY_ARGS(check_upload(values, 3 * items * size), on_device));

    const void *results = check_read(on_device, bytes);
#define AT(array, index) (is_double ? ((const double *)(array))[index] : ((const float *)(array))[index])
    for (size_t i = 0; i < items; i++) {
        long double expected[COUNT_OF(real_rows)];
        (is_double ? compute_f64 : compute_f32)((const char *)values + 3 * i * size, expected);
        for (size_t j = 0; j < COUNT_OF(real_rows); j++)
            if (!is_near(AT(results, j * items + i), expected[j], real_rows[j].error, is_double))
                FAIL("%s is %a, not %a, for x = %a, y = %a and z = %a", real_rows[j].call, AT(results, j * items + i),
                     (double)expected[j], AT(values, 3 * i), AT(values, 3 * i + 1), AT(values, 3 * i + 2));
    }
}

static void of_floats(void) {
    expect_reals(check_load_kernel("functions.c", "of_f32"), false);
}

static void of_doubles(void) {
    expect_reals(check_kernel(check_load_for_doubles("functions.c"), "of_f64"), true);
}

/* ---- Integers ---------------------------------------------------------------------------------------------------- */

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

static wide wrap(const check_type *type, wide x) {
    if (type->kind == GANTRY_TYPE_SIGNED) return type->size == 4 ? (int32_t)x : (int64_t)x;
    return type->size == 4 ? (uint32_t)x : (uint64_t)x;
}

static void compute_integers(const check_type *type, wide x, wide y, wide *expected) {
    int bits = 8 * (int)type->size;
    uint64_t word = (uint64_t)x << (64 - bits) >> (64 - bits);
    wide product = (wide)((unsigned_wide)x * (unsigned_wide)y);
#define COMPUTE_INTEGER(call, reference) *expected++ = wrap(type, reference);
    INTEGER_ROWS(COMPUTE_INTEGER)
}

static void expect_integers(gantry_kernel *kernel, const check_type *type) {
    static const int64_t edges[] = {0,  1,  -1,        2,         7,          -7,        31,        32,
                                    33, 64, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN, 0x123456789abcdef0};
    enum { EDGES = COUNT_OF(edges), ITEMS = EDGES * EDGES, ROWS = COUNT_OF(integer_rows) };
    uint64_t values[ITEMS][2];
    for (size_t i = 0; i < ITEMS; i++)
        values[i][0] = (uint64_t)edges[i % EDGES], values[i][1] = (uint64_t)edges[i / EDGES];
    void *on_device = check_zeros(type->size * ROWS * ITEMS);
    RUN(kernel, GANTRY_RANGE(ITEMS),
        GANTRY_ARGS(check_upload_numbers(type, (uint64_t *)values, (size_t)2 * ITEMS), on_device));

    const uint64_t *results = check_read_numbers(type, on_device, (size_t)ROWS * ITEMS);
    for (size_t i = 0; i < ITEMS; i++) {
        wide expected[ROWS];
        compute_integers(type, wrap(type, values[i][0]), wrap(type, values[i][1]), expected);
        for (size_t j = 0; j < ROWS; j++)
            if (results[j * ITEMS + i] != (uint64_t)expected[j])
                FAIL("%s is %#" PRIx64 ", not %#" PRIx64 ", for x = %#" PRIx64 " and y = %#" PRIx64 " as %s",
                     integer_rows[j], results[j * ITEMS + i], (uint64_t)expected[j], values[i][0], values[i][1],
                     type->suffix);
    }
}

static void of_integers(void) {
    gantry_program *program = check_load("functions.c");
    for (const check_type *type = check_types; type->kind != GANTRY_TYPE_FLOAT; type++)
        expect_integers(check_kernel(program, check_format("of_%s", type->suffix)), type);
}

const check_entry conformance_functions_checks[] = {
    CHECK(functions, of_floats),
    CHECK(functions, of_doubles),
    CHECK(functions, of_integers),
    {0},
};
