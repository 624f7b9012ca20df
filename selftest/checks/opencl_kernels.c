/* Native kernels in OpenCL C. */
#include "harness/check.h"

#include <string.h>

typedef struct record {
    char tag;
    int64_t weight;
    int16_t parts[3];
} record;

static gantry_program *load_with(const gantry_program_options *options) {
    if (!check_backend_is("opencl") && !check_backend_is("level-zero")) check_skip("the device doesn't run OpenCL C");
    return check_program(check_device(), "native.cl", options);
}

static gantry_kernel *load(const char *name) {
    return check_kernel(load_with(NULL), name);
}

static void expect_parameters(gantry_kernel *kernel) {
    static const uint32_t sizes[] = {sizeof(record), 4, 16, 1, 8, 8, 8};
    static const uint32_t types[] = {GANTRY_TYPE_STRUCT,  GANTRY_TYPE_FLOAT,   GANTRY_TYPE_STRUCT, GANTRY_TYPE_UNSIGNED,
                                     GANTRY_TYPE_POINTER, GANTRY_TYPE_POINTER, GANTRY_TYPE_POINTER};
    EXPECT_EQUAL(check_kernel_info(kernel).parameter_count, COUNT_OF(sizes));
    EXPECT_EQUAL(check_kernel_info(kernel).uses_scratch, GANTRY_FACT_NO);
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        check_case("parameter %" PRIu32, i);
        gantry_parameter_info info = GANTRY_INIT(gantry_parameter_info);
        EXPECT_OK(gantry_kernel_get_parameter(kernel, i, &info));
        EXPECT_EQUAL(info.size, sizes[i]);
        EXPECT_EQUAL(info.type, types[i]);
        if (i == 4) EXPECT_EQUAL(info.element_size, 8);
        if (i == 5) EXPECT_EQUAL(info.read_only, GANTRY_FACT_YES);
    }
}

/* The second load may come from the cache, which must have kept the facts. */
static void parameters(void) {
    for (int i = 0; i < 2; i++) expect_parameters(load("shapes"));
    expect_parameters(check_kernel(check_program(NULL, "native.cl", NULL), "shapes"));
}

static void arguments(void) {
    gantry_program_options options = {sizeof options, .defines = (const char *[]){"BASE=(3 + 4)", NULL}};
    gantry_kernel *kernel = check_kernel(load_with(&options), "shapes");
    struct {
        int32_t lanes[4];
    } three = {{0, 0, 10}};
    record value = {1, 20, {0, 0, 300}}, *table = check_upload(&value, sizeof value);
    uint64_t *results = check_zeros(3 * sizeof *results);
    void *null = NULL;
    for (value.tag = 1; value.tag <= 2; value.tag++) {
        RUN(kernel, GANTRY_RANGE(1), GANTRY_ARGS(value, 2.5F, three, (uint8_t)200, results, table, null));
        const uint64_t *seen = check_read(results, 3 * sizeof *results),
                       expected[] = {320 + (uint64_t)value.tag, 225, 27};
        EXPECT_SIZES(seen, expected);
    }
    EXPECT_REFUSED("argument_mismatch", kernel, GANTRY_RANGE(1),
                   GANTRY_ARGS(three, 2.5F, three, (uint8_t)200, results, table, null));
    EXPECT_MENTION_OF(sizeof value);
}

static void scratch_fills_the_local_parameter(void) {
    gantry_kernel *kernel = load("reverse");
    uint32_t numbers[64];
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) numbers[i] = i;
    uint32_t *data = check_upload(numbers, sizeof numbers);
    EXPECT_REFUSED("missing_scratch", kernel, GANTRY_RANGE(64), GANTRY_ARGS(data));
    EXPECT_REFUSED("scratch_too_large", kernel, GANTRY_RANGE(64), GANTRY_ARGS(data),
                   .scratch_bytes = check_device_info()->max_local_bytes + 1);
    RUN(kernel, GANTRY_RANGE(64), .group_size = {32}, .scratch_bytes_per_item = 4, GANTRY_ARGS(data));
    const uint32_t *seen = check_read(data, sizeof numbers);
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) EXPECT_EQUAL(seen[i], i ^ 31);
}

/* The largest last argument that the planner takes must run. */
static void several_local_arguments(void) {
    gantry_kernel *kernel = load("three_locals");
    uint32_t *right = check_zeros(sizeof *right), words = (uint32_t)(check_device_info()->max_local_bytes / 8);
    gantry_arg args[] = {GANTRY_ARG_LOCAL(3),
                         GANTRY_ARG_LOCAL(32),
                         {&words, sizeof words, GANTRY_TYPE_UNSIGNED},
                         GANTRY_ARG_LOCAL(8 * words),
                         GANTRY_ARG(right)};
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), .args = args, .arg_count = COUNT_OF(args));
    check_refused(HERE, "scratch_too_large", kernel, &launch);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    while (words > 1 && gantry_plan_launch(NULL, kernel, &launch, &plan) != GANTRY_OK) args[3].size = 8 * --words;
    EXPECT_AT_MOST(check_device_info()->max_local_bytes - args[3].size, 1024);
    EXPECT_OK(gantry_launch(check_queue(), kernel, &launch));
    EXPECT_EQUAL(check_read_word(right), words + 4);
}

/* A large offset is either refused or right. */
static void offsets(void) {
    enum { WIDTH = 6, HEIGHT = 4, IDS = 3 * WIDTH * HEIGHT };
    gantry_kernel *kernel = load("write_ids");
    uint64_t *ids = check_zeros(IDS * sizeof *ids);
    const uint64_t starts[] = {5, INT32_MAX - WIDTH, UINT32_MAX - WIDTH, UINT64_C(1) << 40, 0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        check_case("offset %" PRIu64, starts[i]);
        gantry_status status =
            gantry_launch(check_queue(), kernel,
                          LAUNCH(GANTRY_RANGE(WIDTH, HEIGHT), .offset = {starts[i], starts[i] / 2}, GANTRY_ARGS(ids)));
        if (status != GANTRY_OK && starts[i] > INT32_MAX) {
            EXPECT_ERROR(status, "range_too_large");
            continue;
        }
        EXPECT_OK(status);
        const uint64_t *seen = check_read(ids, IDS * sizeof *ids);
        for (uint64_t place = 0; place < IDS / 3; place++) {
            const uint64_t expected[] = {starts[i] + place % WIDTH, starts[i] / 2 + place / WIDTH, 2};
            EXPECT_SIZES(seen + 3 * place, expected);
        }
    }
}

static void required_group_size(void) {
    gantry_kernel *kernel = load("requires_4x2");
    uint32_t *count = check_zeros(sizeof *count);
    EXPECT_REFUSED("group_size_mismatch", kernel, GANTRY_RANGE(8, 2), .group_size = {8}, GANTRY_ARGS(count));
    RUN(kernel, GANTRY_RANGE(8, 2), GANTRY_ARGS(count));
    EXPECT_EQUAL(check_read_word(count), 32);
}

/* The product is 1 - 2^-26, which rounds to 1 unless it is fused. */
static void no_fma(void) {
    gantry_program_options options = {sizeof options, .flags = GANTRY_PROGRAM_NO_FMA};
    gantry_kernel *kernel = check_kernel(load_with(&options), "multiply_add");
    uint32_t *result = check_upload(&(uint32_t){1}, sizeof *result);
    RUN(kernel, GANTRY_RANGE(1), GANTRY_ARGS(1 + 0x1p-13F, 1 - 0x1p-13F, -1.0F, result));
    EXPECT_EQUAL(check_read_word(result), 0);
}

static void log_names_the_line(void) {
    load_with(NULL);
    const char *text = "__kernel void k(__global int *p) {\n\n    *p = undeclared;\n}\n";
    gantry_program_options options = {sizeof options, .defines = (const char *[]){"UNUSED", NULL}};
    gantry_program *program;
    EXPECT_ERROR(gantry_program_create(check_device(), "broken.cl", text, strlen(text), &options, &program),
                 "invalid_program");
    EXPECT_MENTION("broken.cl:3");
}

const check_entry conformance_opencl_kernels_checks[] = {
    CHECK(opencl_kernels, parameters),
    CHECK(opencl_kernels, arguments),
    CHECK(opencl_kernels, scratch_fills_the_local_parameter),
    CHECK(opencl_kernels, several_local_arguments),
    CHECK(opencl_kernels, offsets),
    CHECK(opencl_kernels, required_group_size),
    CHECK(opencl_kernels, no_fma),
    CHECK(opencl_kernels, log_names_the_line),
    {0},
};
