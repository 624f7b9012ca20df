/* Arguments reach the kernel as they were given, or the launch is refused. */
#include "harness/check.h"

/* As in kernels/arguments.c. */
typedef struct padded {
    double weight;
    uint8_t tag;
} padded;

typedef struct nested {
    int16_t small[3];
    padded inner;
    float last;
} nested;

static void expect_results(const int64_t *on_device, const int64_t *expected, size_t count) {
    const int64_t *results = check_read(on_device, count * sizeof *results);
    for (size_t i = 0; i < count; i++)
        if (results[i] != expected[i]) FAIL("value %zu is %" PRId64 ", not %" PRId64, i, results[i], expected[i]);
}

static void pointers_and_an_integer(void) {
    static const uint32_t numbers[] = {1, 20, 300};
    uint32_t *input = check_upload(numbers, sizeof numbers), *output = check_zeros(sizeof numbers);
    RUN(check_load_kernel("arguments.c", "scale"), GANTRY_RANGE(3), GANTRY_ARGS(input, output, 7u));
    const uint32_t *results = check_read(output, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) EXPECT_EQUAL(results[i], 7 * numbers[i]);
}

static void scalars(void) {
    static const int64_t values[] = {-100,  -5000000000, 200,       -30000, 9007199254740991,
                                     60000, -2000000000, INT64_MAX, -12345, 4000000000};
    int64_t *results = check_zeros(sizeof values);
    RUN(check_load_kernel("arguments.c", "scalars"), GANTRY_RANGE(1),
        GANTRY_ARGS((int8_t)values[0], values[1], (uint8_t)values[2], (int16_t)values[3], (double)values[4],
                    (uint16_t)values[5], (int32_t)values[6], (uint64_t)values[7], (float)values[8], (uint32_t)values[9],
                    results));
    expect_results(results, values, COUNT_OF(values));
}

static void structs(void) {
    static const int64_t values[] = {1, 2, 3, 4, -5, 6, 7, 8};
    padded first = {2, 3};
    nested second = {{0, 0, -5}, {6, 7}, 8};
    int64_t *results = check_zeros(sizeof values);
    RUN(check_load_kernel("arguments.c", "structs"), GANTRY_RANGE(1),
        GANTRY_ARGS((uint8_t)1, first, (uint8_t)4, second, results));
    expect_results(results, values, COUNT_OF(values));
}

static void each_item_has_its_own_copy(void) {
    enum { COUNT = 5000 };
    padded value = {0, 9};
    uint32_t *on_device = check_zeros(COUNT * sizeof *on_device);
    RUN(check_load_kernel("arguments.c", "change_parameters"), GANTRY_RANGE(COUNT), GANTRY_ARGS(value, 90u, on_device));
    const uint32_t *results = check_read(on_device, COUNT * sizeof *results);
    for (uint32_t i = 0; i < COUNT; i++) EXPECT_EQUAL(results[i], 100 + i);
}

static void none(void) {
    gantry_kernel *kernel = check_load_kernel("arguments.c", "no_parameters");
    RUN(kernel, GANTRY_RANGE(100));
    EXPECT_REFUSED("argument_mismatch", kernel, GANTRY_RANGE(100), GANTRY_ARGS(1));
}

/* The slow kernel holds the queue while the variable changes under the launches behind it. */
static void read_before_launch_returns(void) {
    gantry_program *program = check_load("basics.c");
    gantry_kernel *add = check_kernel(program, "add");
    uint32_t amount, *sum = check_zeros(2 * sizeof *sum);
    const gantry_arg args[] = {GANTRY_ARG(sum), {&amount, sizeof amount, GANTRY_TYPE_UNKNOWN}};
    RUN(check_kernel(program, "write_slowly"), GANTRY_RANGE(1), GANTRY_ARGS(sum + 1, 2000000u));
    for (amount = 1; amount <= 100; amount++) RUN(add, GANTRY_RANGE(1), .args = args, .arg_count = 2);
    EXPECT_EQUAL(check_read_word(sum), 5050);
}

static void mismatches(void) {
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *word = check_zeros(sizeof *word);
    EXPECT_ERROR(gantry_launch(check_queue(), add, LAUNCH(GANTRY_RANGE(1))), "argument_mismatch");
    EXPECT_REFUSED("argument_mismatch", add, GANTRY_RANGE(1), GANTRY_ARGS(word));
    EXPECT_REFUSED("argument_mismatch", add, GANTRY_RANGE(1), GANTRY_ARGS(word, 1u, 1u));
    EXPECT_REFUSED("argument_mismatch", add, GANTRY_RANGE(1), GANTRY_ARGS(word, UINT64_C(1)));
    EXPECT_MENTION("amount");
    EXPECT_REFUSED("argument_mismatch", add, GANTRY_RANGE(1), GANTRY_ARGS(word, 1.0f));
    const gantry_arg local_for_global[] = {GANTRY_ARG_LOCAL(8), GANTRY_ARG(1u)};
    EXPECT_REFUSED("argument_mismatch", add, GANTRY_RANGE(1), .args = local_for_global, .arg_count = 2);
    EXPECT_EQUAL(check_read_word(word), 0);
}

static void three_kibibytes(void) {
    enum { WORDS = 766, ARGUMENT_BYTES = WORDS * sizeof(uint32_t) + sizeof(void *) };
    struct {
        uint32_t words[WORDS];
    } table;
    for (uint32_t i = 0; i < WORDS; i++) table.words[i] = i * i;
    gantry_kernel *kernel = check_load_kernel("large_arguments.c", "copy_table");
    uint32_t *output = check_zeros(sizeof table);

    uint64_t limit = check_device_info()->max_argument_bytes;
    if (limit < ARGUMENT_BYTES) {
        EXPECT_REFUSED("arguments_too_large", kernel, GANTRY_RANGE(WORDS), GANTRY_ARGS(table, output));
        EXPECT_MENTION_OF(ARGUMENT_BYTES);
        EXPECT_MENTION_OF(limit);
        return;
    }
    RUN(kernel, GANTRY_RANGE(WORDS), GANTRY_ARGS(table, output));
    const uint32_t *results = check_read(output, sizeof table);
    for (uint32_t i = 0; i < WORDS; i++) EXPECT_EQUAL(results[i], table.words[i]);
}

const check_entry conformance_arguments_checks[] = {
    CHECK(arguments, pointers_and_an_integer),
    CHECK(arguments, scalars),
    CHECK(arguments, structs),
    CHECK(arguments, each_item_has_its_own_copy),
    CHECK(arguments, none),
    CHECK(arguments, read_before_launch_returns),
    CHECK(arguments, mismatches),
    CHECK(arguments, three_kibibytes),
    {0},
};
