/* Structs that begin with their size: what a caller built against an older or a newer header gets. */
#include "harness/check.h"

#include <string.h>

enum { JUNK = 0xA5 };

static void expect_junk_from(const void *object, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        if (((const uint8_t *)object)[i] != JUNK) FAIL("byte %zu was written, past the struct's %zu", i, start);
}

static void smaller_input(void) {
    gantry_kernel *model = MODEL(.barriers = 0);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(5), .group_size = {8});
    launch.struct_size = offsetof(gantry_launch_desc, cluster_size);
    memset((char *)&launch + launch.struct_size, JUNK, sizeof launch - launch.struct_size);
    gantry_plan plan = check_plan(HERE, model, &launch);
    EXPECT_EQUAL(plan.range[0], 40);
    EXPECT_EQUAL(plan.scratch_bytes, 0);

    gantry_program_options options;
    memset(&options, JUNK, sizeof options);
    options.struct_size = offsetof(gantry_program_options, format);
    options.flags = 0;
    check_program(check_device(), "basics.c", &options);
}

static void smaller_output(void) {
    gantry_device_info info;
    memset(&info, JUNK, sizeof info);
    info.struct_size = offsetof(gantry_device_info, description);
    EXPECT_OK(gantry_device_get_info(check_device(), &info));
    EXPECT_EQUAL(info.struct_size, offsetof(gantry_device_info, description));
    EXPECT_TEXT(info.backend, check_device_info()->backend);
    expect_junk_from(&info, info.struct_size, sizeof info);

    gantry_plan plan;
    memset(&plan, JUNK, sizeof plan);
    plan.struct_size = offsetof(gantry_plan, groups);
    EXPECT_OK(gantry_plan_launch(NULL, MODEL(.barriers = 0), LAUNCH(GANTRY_RANGE(64)), &plan));
    EXPECT_EQUAL(plan.range[0], 64);
    expect_junk_from(&plan, offsetof(gantry_plan, groups), sizeof plan);
}

static void larger_input(void) {
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *word = check_zeros(sizeof *word);
    struct {
        gantry_launch_desc known;
        uint8_t tail[16];
    } launch = {GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(word, 3u)), {0}};
    launch.known.struct_size = sizeof launch;
    EXPECT_OK(gantry_launch(check_queue(), add, &launch.known));
    launch.tail[15] = 1;
    check_refused(HERE, "invalid_argument", add, &launch.known);
    EXPECT_EQUAL(check_read_word(word), 3);

    struct {
        gantry_program_options known;
        uint8_t tail[8];
    } options = {{.struct_size = sizeof options}, {0}};
    check_program(check_device(), "basics.c", &options.known);
    options.tail[0] = 1;
    const char *text = check_source("basics.c");
    gantry_program *program;
    EXPECT_ERROR(gantry_program_create(check_device(), "basics.c", text, strlen(text), &options.known, &program),
                 "invalid_argument");
}

static void larger_output(void) {
    struct {
        gantry_device_info known;
        uint64_t tail;
    } info = {{.struct_size = sizeof info}, 0};
    EXPECT_OK(gantry_device_get_info(check_device(), &info.known));
    EXPECT_EQUAL(info.known.max_cluster_groups, check_device_info()->max_cluster_groups);
    EXPECT_EQUAL(info.known.compute_units, check_device_info()->compute_units);
    EXPECT_EQUAL(info.tail, 0);
}

static void forgotten_size(void) {
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *word = check_zeros(sizeof *word);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(word, 1u));
    EXPECT_ERROR(gantry_plan_launch(NULL, add, &launch, &(gantry_plan){0}), "invalid_argument");
    launch.struct_size = 0;
    check_refused(HERE, "invalid_argument", add, &launch);
    EXPECT_ERROR(gantry_device_get_info(check_device(), &(gantry_device_info){0}), "invalid_argument");
    EXPECT_ERROR(gantry_kernel_get_info(add, &(gantry_kernel_info){0}), "invalid_argument");
    EXPECT_EQUAL(check_read_word(word), 0);
}

static void unknown_values(void) {
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *word = check_zeros(sizeof *word);
    EXPECT_REFUSED("invalid_argument", add, GANTRY_RANGE(1), GANTRY_ARGS(word, 1u), .flags = 1u << 31);
    EXPECT_REFUSED("invalid_argument", add, GANTRY_RANGE(1), GANTRY_ARGS(word, 1u), .reserved = 1);
    EXPECT_REFUSED("invalid_argument", add, .extent = {99, 1, {1, 1, 1}}, GANTRY_ARGS(word, 1u));
    EXPECT_EQUAL(check_read_word(word), 0);

    const char *text = check_source("basics.c");
    const gantry_program_options options[] = {
        {.struct_size = sizeof options[0], .flags = 1u << 31},
        {.struct_size = sizeof options[0], .format = 99},
        {.struct_size = sizeof options[0], .reserved = 1},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        check_case("options %zu", i);
        gantry_program *program;
        EXPECT_ERROR(gantry_program_create(check_device(), "basics.c", text, strlen(text), &options[i], &program),
                     "invalid_argument");
    }
}

const check_entry conformance_structs_checks[] = {
    CHECK(structs, smaller_input),
    CHECK(structs, smaller_output),
    CHECK(structs, larger_input),
    CHECK(structs, larger_output),
    CHECK(structs, forgotten_size),
    CHECK(structs, unknown_values),
    {0},
};
