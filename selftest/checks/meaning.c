/* The language has one meaning, in what it adds to C and in what C leaves open. */
#include "harness/check.h"

#include <string.h>

enum { GROUP_ITEMS = 70, ITEMS = 3 * GROUP_ITEMS, WIDTH = 4 };

static void expect_claims(gantry_program *program, const char *name) {
    gantry_kernel *kernel = check_kernel(program, name);
    bool has_groups = check_kernel_info(kernel).kind == GANTRY_KERNEL_GROUP;
    int32_t *verdicts = check_zeros(sizeof *verdicts * 3 * ITEMS);
    RUN(kernel, GANTRY_RANGE(ITEMS), .group_size = {has_groups ? GROUP_ITEMS : 0},
        .scratch_bytes = has_groups ? GROUP_ITEMS * sizeof(int32_t) : 0, GANTRY_ARGS(0, verdicts));
    verdicts = check_read(verdicts, ITEMS * sizeof *verdicts);
    for (size_t i = 0; i < ITEMS; i++)
        if (verdicts[i] != -1) FAIL("the claim at kernels/meaning.c:%" PRId32 " is false for item %zu", verdicts[i], i);
}

static void claims(void) {
    expect_claims(check_load("meaning.c"), check_file());
}

static void local_variables_that_all_set(void) {
    if (check_is_full()) check_skip("the full check takes several items' stores of one value for a race");
    gantry_program *program = check_load("meaning.c");
    expect_claims(program, "local_word");
    expect_claims(program, "local_byte");
}

static void doubles(void) {
    expect_claims(check_load_for_doubles("meaning.c"), "doubles");
}

static void vectors_as_arguments(void) {
    const struct {
        _Alignas(8) uint32_t x;
        uint32_t y;
    } pair = {1, 20};
    const struct four { _Alignas(16) float of[4]; } four = {{100, 200, 300, 400}};
    const struct {
        char before;
        uint16_t scale;
        struct four shift;
    } how = {1, gantry_f16_from_double(2), {{1000, 2000, 3000, 4000}}};
    uint16_t halves[4 * ITEMS];
    for (size_t i = 0; i < COUNT_OF(halves); i++) halves[i] = gantry_f16_from_double((double)i);
    float *results = check_zeros(COUNT_OF(halves) * sizeof *results);
    const void *in = check_upload(halves, sizeof halves);
    const gantry_arg args[] = {GANTRY_ARG_BF16(0.5), GANTRY_ARG(pair), GANTRY_ARG(four),
                               GANTRY_ARG(how),      GANTRY_ARG(in),   GANTRY_ARG(results)};
    RUN(check_load_kernel("meaning.c", "move_vectors"), GANTRY_RANGE(ITEMS), .args = args, .arg_count = COUNT_OF(args));
    results = check_read(results, COUNT_OF(halves) * sizeof *results);
    for (size_t i = 0; i < COUNT_OF(halves); i++) EXPECT_EQUAL(2 * results[i], 4 * i + 2200 * (i % 4 + 1) + 41);
}

static void expect_weighs(gantry_program *program, const int32_t weights[WIDTH], int32_t bias) {
    int32_t *results = check_zeros(WIDTH * sizeof *results);
    RUN(check_kernel(program, "use_variables"), GANTRY_RANGE(WIDTH), GANTRY_ARGS(results));
    results = check_read(results, WIDTH * sizeof *results);
    for (size_t i = 0; i < WIDTH; i++) EXPECT_EQUAL(results[i], 100 * weights[i] + bias);
}

static const uint32_t *read_variable(gantry_program *program, const char *name, size_t bytes) {
    uint32_t *values = check_host_memory(bytes);
    EXPECT_OK(gantry_queue_read_variable(check_queue(), program, name, 0, values, bytes));
    EXPECT_OK(gantry_queue_wait(check_queue()));
    return values;
}

static void variables(void) {
    static const int32_t first[WIDTH] = {1, 2, 3, 4}, later[WIDTH] = {1, 2, 7, 8}, bias = -5;
    gantry_program *program = check_load("meaning.c");
    expect_weighs(program, first, 10);
    EXPECT_OK(gantry_queue_write_variable(check_queue(), program, "weights", 8, later + 2, 8));
    EXPECT_OK(gantry_queue_write_variable(check_queue(), program, "bias", 0, &bias, sizeof bias));
    expect_weighs(program, later, bias);
    const uint32_t *history = read_variable(program, "history", 3 * sizeof *history);
    EXPECT_SIZES(history, ((const uint32_t[]){0, 2, 7}));
    EXPECT_EQUAL(*read_variable(program, "launches", 4), 2);
    EXPECT_EQUAL(*read_variable(program, "length", 4), 2);

    EXPECT(gantry_queue_write_variable(check_queue(), program, "length", 0, &bias, sizeof bias) != GANTRY_OK);
    EXPECT_MENTION("length");
    EXPECT_ERROR(gantry_queue_write_variable(check_queue(), program, "folded", 0, &bias, 4), "variable_not_found");
    EXPECT_ERROR(gantry_queue_write_variable(check_queue(), program, "bias", 1, &bias, 4), "out_of_bounds");

    check_case("a second load");
    program = check_load("meaning.c");
    EXPECT_EQUAL(*read_variable(program, "launches", 4), 0);
    expect_weighs(program, first, 10);
}

static void refused_on_every_device(void) {
    static const char *const cases[][2] = {{"long double x = 1;", "long double"},
                                           {"int row[*p];", "constant"},
                                           {"*p = ({ if (*p) return; 1; });", "statement expression"},
                                           {"k(item, p);", "recursive"},
                                           {"*p = __popc(1);", "gantry_popcount"},
                                           {"*p = __builtin_parity(1);", "GANTRY_TARGET_"},
                                           {"*p = get_global_id(0);", "item.id"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = check_format("GANTRY_KERNEL void k(gantry_item item, int *p) {\n%s\n}", cases[i][0]);
        gantry_program *program;
        check_case("%s", cases[i][0]);
        EXPECT_ERROR(gantry_program_create(check_device(), "k.c", text, strlen(text), NULL, &program),
                     "invalid_program");
        EXPECT_MENTION("k.c:2:");
        EXPECT_MENTION(cases[i][1]);
    }
}

#define CLAIMS(kernel) \
    { .name = "meaning." #kernel, .run = claims, .file = #kernel }

const check_entry conformance_meaning_checks[] = {
    CLAIMS(numbers),
    CLAIMS(halves),
    CLAIMS(vectors),
    CLAIMS(order),
    CLAIMS(bit_fields),
    CLAIMS(plain_c),
    CLAIMS(names),
    CLAIMS(pointers),
    CLAIMS(fresh_after_barriers),
    CLAIMS(local_variables),
    CHECK(meaning, local_variables_that_all_set),
    CLAIMS(vendors),
    CHECK(meaning, doubles),
    CHECK(meaning, vectors_as_arguments),
    CHECK(meaning, variables),
    CHECK(meaning, refused_on_every_device),
    {0},
};
