/* Loading programs, their options and logs, and the facts read from them. */
#include "harness/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gantry_program_info program_info(gantry_program *program) {
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_get_info(program, &info));
    return info;
}

static gantry_parameter_info parameter_info(gantry_kernel *kernel, uint32_t index) {
    gantry_parameter_info info = GANTRY_INIT(gantry_parameter_info);
    EXPECT_OK(gantry_kernel_get_parameter(kernel, index, &info));
    return info;
}

static uint32_t run_answer(gantry_program *program) {
    uint32_t *result = check_zeros(sizeof *result);
    RUN(check_kernel(program, "answer"), GANTRY_RANGE(1), GANTRY_ARGS(result));
    return check_read_word(result);
}

static void kernel_names(void) {
    static const char *const expected[] = {"add", "append", "write_slowly"};
    gantry_program *program = check_load("basics.c");
    EXPECT_EQUAL(program_info(program).format, GANTRY_FORMAT_PORTABLE);
    EXPECT_EQUAL(program_info(program).kernel_count, COUNT_OF(expected));
    const char *name;
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        EXPECT_OK(gantry_program_get_kernel_name(program, i, &name));
        EXPECT_TEXT(name, expected[i]);
    }
    EXPECT_ERROR(gantry_program_get_kernel_name(program, COUNT_OF(expected), &name), "invalid_argument");

    gantry_kernel *kernel = check_kernel(program, "add");
    EXPECT_ERROR(gantry_program_get_kernel(program, "subtract", &kernel), "kernel_not_found");
    EXPECT_MENTION("subtract");
    EXPECT(kernel == NULL);
}

static void parameters(void) {
    gantry_kernel *kernel = check_load_kernel("arguments.c", "scale");
    EXPECT_EQUAL(check_kernel_info(kernel).kind, GANTRY_KERNEL_RANGE);
    EXPECT_EQUAL(check_kernel_info(kernel).parameter_count, 3);

    gantry_parameter_info input = parameter_info(kernel, 0), factor = parameter_info(kernel, 2);
    EXPECT_TEXT(input.name, "input");
    EXPECT_EQUAL(input.type, GANTRY_TYPE_POINTER);
    EXPECT_EQUAL(input.size, sizeof(void *));
    EXPECT_EQUAL(input.element_type, GANTRY_TYPE_UNSIGNED);
    EXPECT_EQUAL(input.element_size, 4);
    EXPECT_EQUAL(input.read_only, GANTRY_FACT_YES);
    EXPECT_EQUAL(parameter_info(kernel, 1).read_only, GANTRY_FACT_NO);
    EXPECT_EQUAL(factor.type, GANTRY_TYPE_UNSIGNED);
    EXPECT_EQUAL(factor.size, 4);
    EXPECT_ERROR(gantry_kernel_get_parameter(kernel, 3, &factor), "invalid_argument");
}

static void read_without_a_device(void) {
    gantry_kernel *kernel = check_kernel(check_program(NULL, "scratch.c", NULL), "exercise_scratch");
    EXPECT_EQUAL(check_kernel_info(kernel).kind, GANTRY_KERNEL_GROUP);
    EXPECT_EQUAL(check_kernel_info(kernel).uses_scratch, GANTRY_FACT_YES);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    EXPECT_EQUAL(gantry_plan_launch(NULL, kernel, LAUNCH(GANTRY_GROUPS(1), .scratch_bytes = 4), &plan),
                 GANTRY_ERROR_USAGE);
}

static void defines(void) {
    gantry_program_options options = GANTRY_INIT(gantry_program_options);
    EXPECT_EQUAL(run_answer(check_load("options.c")), 1);
    options.defines = (const char *const[]){"BASE=(20 + 1)", "DOUBLED", NULL};
    EXPECT_EQUAL(run_answer(check_program(check_device(), "options.c", &options)), 42);
}

static void without_the_cache(void) {
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_NO_CACHE};
    check_load("options.c");
    gantry_program *program = check_program(check_device(), "options.c", &options);
    EXPECT_EQUAL(program_info(program).from_cache, 0);
    EXPECT_EQUAL(run_answer(program), 1);
}

static void expect_log_at(const char *text, int line, const char *word) {
    gantry_program *program;
    EXPECT_ERROR(gantry_program_create(check_device(), "mine.c", text, strlen(text), NULL, &program),
                 "invalid_program");
    EXPECT(program == NULL);
    EXPECT_MENTION(word);
    /* NVIDIA's compiler puts the line in brackets. */
    if (!strstr(gantry_last_error()->message, check_format("mine.c(%d)", line)))
        EXPECT_MENTION(check_format("mine.c:%d:", line));
}

static void build_log_names_the_line(void) {
    expect_log_at("#include <gantry/kernel.h>\n"
                  "/* A comment of\n"
                  " * two lines. */\n"
                  "#define TWICE(x) \\\n"
                  "    (2 * (x))\n"
                  "GANTRY_KERNEL void broken(gantry_item item, GANTRY_GLOBAL int *data) {\n"
                  "    data[item.id[0]] = TWICE(undeclared_name);\n"
                  "}\n",
                  7, "undeclared_name");
    expect_log_at("#include <gantry/kernel.h>\n"
                  "#include \"absent_header.h\"\n",
                  2, "absent_header.h");
}

static void missing_file(void) {
    gantry_program *program;
    const char *path = "an absent folder/absent.c";
    EXPECT_ERROR(gantry_program_load(check_device(), path, NULL, &program), "file_not_found");
    EXPECT_MENTION(path);
}

const check_entry conformance_programs_checks[] = {
    CHECK(programs, kernel_names),          CHECK(programs, parameters),
    CHECK(programs, read_without_a_device), CHECK(programs, defines),
    CHECK(programs, without_the_cache),     CHECK(programs, build_log_names_the_line),
    CHECK(programs, missing_file),          {0},
};
