/* What all commands share: help, options, sizes, and the form of failures. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/support/spawn.h"

#define MODEL "plan --registers 32 --static-bytes 0 --barriers 0 --device cpu:h100 "

TEST(help_and_version) {
    EXPECT_TEXT(EXPECT_RUNS("--version"), formatted("gantry %s\n", gantry_version()));
    EXPECT_PRINTS("--help", "  gantry devices\n", "  gantry inspect ", "  gantry plan ", "  gantry run ", "selftest");
    EXPECT_PRINTS("run --help", "inout=old.npy:new.npy", "--scratch-per-item BYTES", "Examples:\n  gantry run ");
    EXPECT_PRINTS("help plan", "--registers N");
    EXPECT(!strstr(EXPECT_PRINTS("inspect missing.c -h", "-D NAME"), "--range"));
}

TEST(unknown_words) {
    EXPECT_USAGE("", "name a command");
    EXPECT_USAGE("launch", "no command 'launch'");
    EXPECT_USAGE("--device cpu plan", "before '--device'");
    EXPECT_USAGE("devices cpu", "no use for 'cpu'");
    EXPECT_USAGE("devices --range 4", "devices has no option '--range'");
    EXPECT_USAGE(MODEL "--ranges 4", "no option '--ranges'");
}

TEST(options_stand_anywhere_in_either_form) {
    const char *size = "\"group_size\": [32, 8, 1]";
    EXPECT_PRINTS("plan --json --group-size 32,8 samples.c --range 64x64 saxpy", size);
    EXPECT_PRINTS("plan samples.c saxpy --range=64,64 --group-size=32X8 --json", size);
    test_write_file("-dash.c", "#include \"samples.c\"\n");
    EXPECT_PRINTS("inspect --json -- -dash.c", "\"name\": \"saxpy\"");
}

TEST(options_that_repeat_or_conflict) {
    EXPECT_USAGE(MODEL "--range 4 --range=4", "--range is given twice");
    EXPECT_USAGE(MODEL "--range 4 --groups max", "not both");
    EXPECT_USAGE(MODEL "samples.c saxpy", "can't go with 'samples.c'");
    EXPECT_USAGE("inspect samples.c -DN=1 -D N=2", "N is defined twice");
    EXPECT_RUNS("inspect samples.c -DN=1 -DNN=2 -I . -I..");
}

TEST(values_that_are_missing_or_unwanted) {
    EXPECT_USAGE(MODEL "--range", "--range needs a value");
    EXPECT_USAGE(MODEL "--scratch=", "--scratch needs a value");
    EXPECT_USAGE(MODEL "--cooperative=no", "takes no value");
    EXPECT_USAGE(MODEL "--uses-scratch maybe", "yes or no");
    EXPECT_USAGE("inspect", "needs a FILE");
    EXPECT_USAGE("plan samples.c", "needs a FILE and a KERNEL");
    EXPECT_USAGE("run samples.c --range 1", "needs a FILE and a KERNEL");
    EXPECT_USAGE("run samples.c saxpy", "needs --range or --groups");
}

TEST(sizes_are_read_exactly) {
    static const struct {
        const char *text;
        uint64_t value;
    } sizes[] = {
        {"65536", 65536},
        {"64K", 65536},
        {"64k", 65536},
        {"64KiB", 65536},
        {"64 KiB", 65536},
        {"1.5K", 1536},
        {"0.25M", 262144},
        {"3G", 3221225472},
        {"100B", 100},
        {"010", 10},
        {"1e6", 1000000},
        {"1E+06", 1000000},
        {"2.5e9", 2500000000},
        {"1200e-2", 12},
        {"1_000_000", 1000000},
        {"7.000000000000000000000000", 7},
        {"9007199254740993", 9007199254740993},
        {"9.007199254740993e15", 9007199254740993},
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const char *output = EXPECT_RUNS(formatted("plan samples.c saxpy --json --range '%s'", sizes[i].text));
        EXPECT_CONTAINS(output, formatted("\"range\": [%" PRIu64 ", 1, 1]", sizes[i].value));
    }
    EXPECT_PRINTS(MODEL "--scratch 0x400 --json", "\"scratch_bytes\": 1024,");
}

TEST(bad_sizes_name_their_fault) {
    static const char *const cases[][2] = {
        {"--range 1.5", "not a whole number"},
        {"--range 1e-1", "not a whole number"},
        {"--scratch 0.3K", "not a whole number"},
        {"--range 18446744073709551616", "does not fit in 64 bits"},
        {"--range 2e19", "does not fit in 64 bits"},
        {"--range 1e99999999999999999999", "does not fit in 64 bits"},
        {"--scratch 16777216T", "does not fit in 64 bits"},
        {"--scratch 0x10000000000000000", "does not fit in 64 bits"},
        {"--group-size 4G", "the most is 4294967295"},
        {"--group-size 0", "the least is 1"},
        {"--group-size 32x0", "the least is 1"},
        {"--cluster 0", "the least is 1"},
        {"--sub-group 0", "the least is 1"},
        {"--range -1", "is not a size"},
        {"--range 12abc", "is not a size"},
        {"--range 4,", "is not a size"},
        {"--range 1__0", "is not a size"},
        {"--range 1e", "is not a size"},
        {"--range max", "is not a size"},
        {"--scratch 4x4", "is not a size"},
        {"--range 1,2,3,4", "more than 3 sizes"},
        {"--range 1,000,000", "commas"},
        {"--range 0x100", "hexadecimal"},
        {"--scratch 64KB", "64KiB"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        EXPECT_USAGE(formatted(MODEL "%s", cases[i][0]), cases[i][1]);
}

TEST(json_is_escaped_and_valid_utf8) {
    /* Whole sequences of two and four bytes; then Latin-1, an overlong form, a surrogate and one cut short. */
    command_result result = spawn_gantry("\"\\\n\t\xc3\xa9\xf0\x9f\x98\x80|\xe9|\xc0\xaf|\xed\xa0\x80|\xe2\x82 --json");
    EXPECT_TEXT(result.output, "{\"error\": {\"reason\": \"usage\", \"message\": \"there is no command "
                               "'\\\"\\\\\\n\\u0009\xc3\xa9\xf0\x9f\x98\x80|\\ufffd|\\ufffd\\ufffd|"
                               "\\ufffd\\ufffd\\ufffd|\\ufffd\\ufffd'\"}}\n");
}

TEST(lost_output_is_a_failure) {
    if (access("/dev/full", W_OK) != 0) test_skip("needs /dev/full");
    const char *lines[] = {"--version", MODEL, MODEL "--json"};
    for (int i = 0; i < 3; i++) {
        command_result result = spawn_gantry_with_output(lines[i], "/dev/full");
        EXPECT_EQUAL(result.status, 1);
        EXPECT_CONTAINS(result.errors, "cannot write to standard output");
    }
}
