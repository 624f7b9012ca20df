/* How the CPU device compiles and loads programs. */
#include <float.h>
#include <signal.h>
#include <unistd.h>

#include "base/numbers.h"
#include "base/process.h"
#include "unit/cpu_fixture.h"

static const char set_seven[] = "GANTRY_KERNEL void k(gantry_item item, uint32_t *data) { data[item.id[0]] = 7; }";

static gantry_status try_program(const char *source) {
    gantry_device *device;
    gantry_program *program;
    EXPECT_OK(gantry_device_open("cpu", &device));
    gantry_status status = create_program(device, source, GANTRY_PROGRAM_NO_CACHE, NULL, &program);
    gantry_program_release(program);
    gantry_device_release(device);
    return status;
}

/* Gives the old value, for the next call to put back. */
static char *swap_variable(const char *name, char *value) {
    const char *current = getenv(name);
    char *old = current ? strdup(current) : NULL;
    EXPECT_EQUAL(value ? setenv(name, value, 1) : unsetenv(name), 0);
    free(value);
    return old;
}

TEST(errors_name_the_users_line) {
    EXPECT_ERROR(try_program("GANTRY_KERNEL void k(gantry_item item, int *x) {\n*x = nowhere(1); }"), "invalid_program",
                 "user.c:3", "nowhere");
    EXPECT_ERROR(try_program("int nowhere(int);\nGANTRY_KERNEL void k(gantry_item item, int *x) { *x = nowhere(1); }"),
                 "invalid_program", "nowhere");
    EXPECT_ERROR(try_program("GANTRY_KERNEL void k(gantry_item item, int *x) {\n"
                             "volatile int big[2000000]; big[*x] = 1; *x = big[x[1]]; }"),
                 "invalid_program", "bytes of stack");
}

TEST(a_missing_compiler_is_named) {
    char *old = swap_variable("GANTRY_CC", strdup("no such cc; true"));
    gantry_status status = try_program(set_seven);
    free(swap_variable("GANTRY_CC", old));
    EXPECT_ERROR(status, "compiler_not_found", "no such cc; true");
}

TEST(the_outcome_is_known_with_sigchld_ignored) {
    signal(SIGCHLD, SIG_IGN);
    gantry_status good = try_program(set_seven);
    gantry_status bad = try_program("GANTRY_KERNEL void k(gantry_item item) { oops; }");
    signal(SIGCHLD, SIG_DFL);
    EXPECT_EQUAL(good, GANTRY_OK);
    EXPECT_ERROR(bad, "invalid_program", "oops");
}

TEST(no_file_is_left_behind) {
    char *file = strdup(test_write_file("odd 'folder' $x/file", ""));
    EXPECT_EQUAL(unlink(file), 0);
    *strrchr(file, '/') = '\0';
    char *old = swap_variable("TMPDIR", file);
    gantry_status good = try_program(set_seven), bad = try_program("GANTRY_KERNEL void k(gantry_item item) { oops; }");
    char *folder = swap_variable("TMPDIR", old);
    int removal = folder ? rmdir(folder) : -1;
    free(folder);
    EXPECT(good == GANTRY_OK && bad == GANTRY_ERROR_PROGRAM);
    EXPECT_EQUAL(removal, 0);
}

static void check_quiet_with(const char *compiler) {
    static const char *const strict[] = {"-Wall", "-Wextra", "-Wconversion", "-Wshadow", NULL};
    static const char source[] =
        "GANTRY_KERNEL void I(gantry_item item, float complex, float *y0) { y0[item.id[0]] = sin(complex); }\n"
        "_Static_assert(sizeof sin(1.0f) == 4 && sizeof sin(1) == 8 && sizeof pow(1.0f, 2.0) == 8, \"\");\n"
        "_Static_assert((char)-1 < 0, \"\");\n"
        "GANTRY_KERNEL void k(gantry_group_item item, uint32_t *data) {\n"
        "    gantry_atomic_add_u32(data, gantry_group_reduce_add_u32(item, item.local_id[0]));\n"
        "}";
    char path[PATH_MAX];
    if (!gantry_process_find(compiler, path)) test_skip("that compiler is not installed");
    cpu_fixture fixture = open_fixture("cpu", "2", NULL);
    gantry_program *program;
    char *old = swap_variable("GANTRY_CC", strdup(compiler));
    gantry_status status = create_program(fixture.device, source, GANTRY_PROGRAM_NO_CACHE, strict, &program);
    free(swap_variable("GANTRY_CC", old));
    EXPECT_OK(status);

    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_get_info(program, &info));
    EXPECT_TEXT(info.log, "");
    EXPECT_OK(gantry_program_get_kernel(program, "k", &fixture.kernel));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(3), GANTRY_ARGS(fixture.data), .group_size = {5}));
    EXPECT_EQUAL(fixture.data[0], 3 * 5 * 10);
    gantry_program_release(program);
    close_fixture(&fixture);
}

TEST(gcc_finds_nothing_to_say_of_our_text) {
    check_quiet_with("gcc");
}

TEST(clang_finds_nothing_to_say_of_our_text) {
    check_quiet_with("clang");
}

TEST(fast_maths_leaves_the_process_alone) {
    cpu_fixture fixture = open_fixture("cpu", "2", NULL);
    fixture.kernel = create_kernel(fixture.device, set_seven, GANTRY_PROGRAM_FAST_MATH);
    volatile float smallest_normal = FLT_MIN;
    EXPECT(smallest_normal / 2 > 0);
    close_fixture(&fixture);
}

TEST(programs_stay_distinct_and_hold_no_descriptor) {
    static const char *const sources[] = {"GANTRY_KERNEL void k(gantry_item item, uint32_t *x) { *x = 0; }",
                                          "GANTRY_KERNEL void k(gantry_item item, uint32_t *x) { *x = 1; }"};
    cpu_fixture fixture = open_fixture("cpu", "2", NULL);
    int lowest_free = dup(STDOUT_FILENO);
    close(lowest_free);
    gantry_kernel *kernels[6];
    for (size_t i = 0; i < GANTRY_COUNT_OF(kernels); i++) kernels[i] = create_kernel(fixture.device, sources[i % 2], 0);
    EXPECT_EQUAL(dup(STDOUT_FILENO), lowest_free);
    close(lowest_free);

    for (size_t i = 0; i < GANTRY_COUNT_OF(kernels); i++) {
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(fixture.data + i));
        EXPECT_OK(gantry_launch(fixture.queue, kernels[i], &launch));
        gantry_kernel_release(kernels[i]);
    }
    EXPECT_OK(gantry_queue_wait(fixture.queue));
    for (size_t i = 0; i < GANTRY_COUNT_OF(kernels); i++) EXPECT_EQUAL(fixture.data[i], i % 2);
    close_fixture(&fixture);
}
