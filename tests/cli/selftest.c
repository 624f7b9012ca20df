#include <stdlib.h>
#include <string.h>

#include "cli/support/spawn.h"

/* Without a compiler the CPU device fails every check that builds a kernel. */
static command_result spawn_without_compiler(const char *line) {
    EXPECT(setenv("GANTRY_CC", "no-such-compiler", 1) == 0);
    command_result result = spawn_gantry(line);
    unsetenv("GANTRY_CC");
    return result;
}

TEST(filters_choose_the_checks) {
    const char *output = EXPECT_PRINTS("selftest devices.listed_once devices.unknown --device cpu:b60", "cpu:b60 (",
                                       "\ndevices.listed_once ", " passed\ndevices.unknown_name ");
    EXPECT_TEXT(strstr(output, "\n2 passed"), "\n2 passed, 0 failed, 0 skipped\n");
    EXPECT_TEXT(EXPECT_RUNS("selftest devices.listed_once --json"),
                "{\"device\": \"cpu\", \"checks\": [{\"name\": \"devices.listed_once\", \"outcome\": \"passed\"}], "
                "\"passed\": 1, \"failed\": 0, \"skipped\": 0}\n");
    EXPECT_USAGE("selftest devices no_such_check", "no check's name contains 'no_such_check'");
}

TEST(a_skip_has_its_reason) {
    const char *output = EXPECT_PRINTS("selftest opencl_kernels. --json", "\"outcome\": \"skipped\", \"message\": \"",
                                       "\"passed\": 0, \"failed\": 0");
    EXPECT(number_after(output, "\"skipped\":") > 0);
}

TEST(a_failed_check_fails_the_command_and_keeps_the_results) {
    command_result result = spawn_without_compiler("selftest devices.listed_once maths.");
    EXPECT_EQUAL(result.status, 1);
    EXPECT_CONTAINS(result.output, " failed: ");
    EXPECT_CONTAINS(result.output, "no-such-compiler");
    EXPECT(number_after(result.output, "\n1 passed, ") > 0);

    result = spawn_without_compiler("selftest maths. --json");
    EXPECT_EQUAL(result.status, 1);
    EXPECT_CONTAINS(result.output, "\"outcome\": \"failed\", \"message\": \"");
    EXPECT_CONTAINS(result.output, ", \"error\": {\"reason\": \"selftest_failed\"");
}
