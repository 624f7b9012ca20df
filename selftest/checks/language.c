/* The kernel language means the same where a device's own language differs from C. */
#include "harness/check.h"

static void names_are_the_users(void) {
    struct {
        float x, y, z, w;
    } vector = {1, 2, 3, 4};
    int32_t *results = check_zeros(4 * sizeof *results);
    RUN(check_load_kernel("language.c", "normalize"), GANTRY_RANGE(1), GANTRY_ARGS(vector, 250, results));
    const int32_t *seen = check_read(results, 4 * sizeof *results), expected[] = {121, 100, 30, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) EXPECT_EQUAL(seen[i], expected[i]);
}

/* Each round has new memory, which the kernel reaches only through a struct and through memory. */
static void pointers_are_followed(void) {
    gantry_kernel *kernel = check_load_kernel("language.c", "sum_view");
    for (int32_t round = 0; round < 3; round++) {
        const int32_t values[] = {1000, 1, 2, round};
        struct {
            bool negated;
            size_t count;
            const int32_t *values;
        } view = {round == 1, COUNT_OF(values), check_upload(values, sizeof values)};
        int32_t *result = check_zeros(sizeof *result), **places = check_upload(&result, sizeof result);
        bool doubled = round == 2;
        RUN(kernel, GANTRY_RANGE(1), GANTRY_ARGS(doubled, view, (size_t)1, places));
        const int32_t *sum = check_read(result, sizeof *result), expected[] = {3, -4, 10};
        EXPECT_EQUAL(*sum, expected[round]);
        check_release(view.values);
    }
}

static void maths_takes_mixed_types(void) {
    const double expected[] = {8, 2, 4, 4, 8, -12, 4, 12, 4, 40, 8, 3, 8, -0.75};
    double *results = check_zeros(sizeof expected);
    RUN(check_load_kernel("language.c", "mixed_maths"), GANTRY_RANGE(1), GANTRY_ARGS(4, 2.5F, -12.0, results));
    const double *seen = check_read(results, sizeof expected);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (seen[i] != expected[i]) FAIL("result %zu is %g, not %g", i, seen[i], expected[i]);
}

static void static_variables_have_their_first_values(void) {
    const int32_t expected[] = {22, 5, -2, 77, 3, 9, 1, 10};
    int32_t *results = check_zeros(sizeof expected);
    RUN(check_load_kernel("language.c", "first_values"), GANTRY_RANGE(1), GANTRY_ARGS(results));
    const int32_t *seen = check_read(results, sizeof expected);
    for (size_t i = 0; i < COUNT_OF(expected); i++) EXPECT_EQUAL(seen[i], expected[i]);
}

const check_entry conformance_language_checks[] = {
    CHECK(language, names_are_the_users),
    CHECK(language, pointers_are_followed),
    CHECK(language, maths_takes_mixed_types),
    CHECK(language, static_variables_have_their_first_values),
    {0},
};
