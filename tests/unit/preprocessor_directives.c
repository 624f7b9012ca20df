#include "preprocessor_support.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/numbers.h"

static gantry_status read_condition(const char *condition) {
    char text[256];
    snprintf(text, sizeof text, "#define ONE 1\n#define HAS defined(ONE)\n#if %s\nyes\n#else\nno\n#endif", condition);
    return read_text(text);
}

/* Reads text as a file in the test's folder, with "first" and "second" there as include folders. */
static gantry_status read_beside_files(const char *text) {
    char first[512], second[512];
    snprintf(first, sizeof first, "%s/first", test_directory());
    snprintf(second, sizeof second, "%s/second/", test_directory());
    return read_source((gantry_source){
        .path = test_write_file("k.c", text), .data = text, .include_directories = LIST(first, second)});
}

TEST(conditions) {
    static const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "10 - 3 - 2 == 5",
        "(1 | 6 ^ 3 & 2) == 5",
        "1 << 40 > 1 << 31",
        "-8 >> 1 == -4",
        "-7 / 2 == -3 && -7 % 2 == -1 && 7 / -2 == -3",
        "-1 < 0 && -1 > 0u",
        "(1 ? -1 : 0u) > 0",
        "~0 == -1 && !0 == +1",
        "2 <= 2 && 2 >= 2 && 2 != 3",
        "0x1F == 31 && 017 == 15 && 0b11 == 3",
        "1ull == 1LU",
        "0xFFFFFFFF > -1",
        "18446744073709551615 > 0",
        "'a' == 97 && '\\n' == 10 && '\\x41' == '\\101' && '\\377' < 0",
        "1 || 1 / 0",
        "!(0 && 1 % 0)",
        "0 ? 1 / 0 : 1",
        "(0 ? 1 : 0 ? 2 : 3) == 3",
        "INT64_MIN / -1 == INT64_MIN",
        "1 << 64 == 0",
        "unknown == 0 && int == 0",
        "defined ONE && !defined(TWO)",
        "HAS",
        "defined(UINT32_MAX)",
        "defined __has_include && __has_include(<math.h>) && !__has_include(<no//it's.h>)"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(truths); i++) {
        EXPECT_OK(read_condition(truths[i]));
        if (strcmp(emitted_tokens(), "yes") != 0) FAIL("%s is false", truths[i]);
    }
    EXPECT_OK(read_condition("ONE - 1"));
    EXPECT_TEXT(emitted_tokens(), "no");
}

TEST(bad_conditions_are_refused) {
    static const char *const refusals[][2] = {{"", "ends too soon"},
                                              {"(1", "ends too soon"},
                                              {"1 ? 2", "ends too soon"},
                                              {"1 2", "at '2'"},
                                              {"1.5", "at '1.5'"},
                                              {"09", "at '09'"},
                                              {"18446744073709551616", "at '1844"},
                                              {"\"a\"", "at '\"a\"'"},
                                              {"1 / 0", "divides by zero"},
                                              {"sizeof(int)", "calls 'sizeof'"},
                                              {"defined", "'defined' takes"},
                                              {"defined(A", "'defined' takes"},
                                              {"__has_include", "in parentheses"},
                                              {"__has_include(a)", "a header's name"}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(refusals); i++)
        EXPECT_ERROR(read_condition(refusals[i][0]), "invalid_program", "k.c:3:", refusals[i][1]);
}

TEST(one_branch_is_live) {
    EXPECT_TOKENS("#if 0\na\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    EXPECT_TOKENS("#ifdef A\na\n#elifndef A\nb\n#endif\n#ifndef A\nc\n#endif", "b c");
    EXPECT_TOKENS("#if 0\n#if 1\na\n#else\nb\n#endif\n#else\nc\n#endif", "c");
}

TEST(dead_text_can_hold_anything) {
    EXPECT_TOKENS("#if 0\ndon't { \\ #\n#error\n#bogus\n#include <none>\n#if (\n#endif\n/*\n#endif\n*/\n#endif\na",
                  "a");
}

TEST(bad_directives_are_refused) {
    EXPECT_REFUSED("\n#ifdef A\n\n", "k.c:2:", "#ifdef without #endif");
    EXPECT_REFUSED("#endif", "k.c:1:", "#endif without #if");
    EXPECT_REFUSED("#elif 1", "k.c:1:", "#elif without #if");
    EXPECT_REFUSED("#if 1\n#else\n#else\n#endif", "k.c:3:", "#else after #else");
    EXPECT_REFUSED("#ifdef\n#endif", "k.c:1:", "#ifdef takes a macro's name");
    EXPECT_REFUSED("#inclde <a>", "k.c:1:", "unknown directive #inclde");
    EXPECT_REFUSED("#\n#warning fine\n#error N  isn't set", "k.c:3:", "#error N isn't set");
    EXPECT_REFUSED("#line x", "k.c:1:", "#line takes");
    EXPECT_REFUSED("#line 2147483648", "k.c:1:", "#line takes");
    EXPECT_REFUSED("#line 9 \"other.c\"\n#error", "other.c:9:", "#error");
    EXPECT_REFUSED("#pragma push_macro(\"A\")", "k.c:1:", "#pragma push_macro is not supported");
    EXPECT_REFUSED("_Pragma(1)", "k.c:1:", "_Pragma takes one string");
}

TEST(no_directive_slips_through_to_the_device) {
    EXPECT_REFUSED("#define HASH #\nHASH include \"a.h\"", "k.c:2:", "stray '#'");
    EXPECT_REFUSED("#define EMPTY\nEMPTY %:include \"a.h\"", "k.c:2:", "stray '%:'");
    EXPECT_REFUSED("a \\ // b\nc", "k.c:1:", "stray '\\'");
    EXPECT_REFUSED("_Pragma(\"a \\\\\")", "k.c:1:", "stray '\\'");
}

TEST(pragmas_are_passed_on) {
    EXPECT_OK(read_text("#define N 4\n#define unroll no\n#pragma unroll N\nfor\n#pragma STDC N\n"));
    EXPECT_TEXT(last.text.data, "#line 3 \"k.c\"\n#pragma unroll 4\nfor\n#pragma STDC N\n");
    EXPECT_OK(read_text("#define PRAGMA(x) _Pragma(#x)\n#define N 2\na PRAGMA(say \"\\\\\" N) b"));
    EXPECT_TEXT(last.text.data,
                "#line 3 \"k.c\"\na\n#line 3\n#pragma say \"\\\\\" 2\n#line 3\n                     b\n");
}

TEST(headers_are_sought_beside_their_includer_and_then_in_order) {
    test_write_file("a.h", "beside");
    test_write_file("first/a.h", "wrong");
    test_write_file("first/b.h", "first");
    test_write_file("second/b.h", "wrong");
    test_write_file("second/sub/c.h", "#include \"b.h\"");
    test_write_file("second/sub/b.h", "nested");
    EXPECT_OK(read_beside_files("#include \"a.h\"\n#include <b.h>\n#include <sub//c.h> // comment\nend"));
    EXPECT_TEXT(emitted_tokens(), "beside first nested end");
}

TEST(computed_includes) {
    test_write_file("a.h", "a");
    EXPECT_OK(read_beside_files("#define Q(x) #x\n#define ANGLED <a.h>\n#include Q(a.h)\n#include ANGLED\n"
                                "#if __has_include(ANGLED) && !__has_include(Q(b.h))\nb\n#endif"));
    EXPECT_TEXT(emitted_tokens(), "a a b");
}

TEST(pragma_once_knows_a_file_by_any_path) {
    test_write_file("first/a.h", "#pragma once\na");
    test_write_file("b.h", "_Pragma(\"once\") b");
    EXPECT_OK(read_beside_files("#include <a.h>\n#include \"first/../first/a.h\"\n#include \"b.h\"\n#include \"b.h\""));
    EXPECT_TEXT(emitted_tokens(), "a b");
}

TEST(built_in_headers_read_no_file) {
    test_write_file("gantry/kernel.h", "wrong");
    test_write_file("math.h", "own");
    EXPECT_OK(read_beside_files("#include <gantry/kernel.h>\n#include \"gantry/kernel.h\"\n#include <math.h>\n"
                                "#include \"stdint.h\"\n#include \"math.h\""));
    EXPECT_TEXT(emitted_tokens(), "own");
    EXPECT_TOKENS("#include \"" TEST_SOURCE_DIR "/include/gantry/kernel.h\"", "");
}

TEST(bad_includes_are_refused) {
    EXPECT_REFUSED("\n#include <time.h>", "k.c:2:", "cannot find <time.h>", "C library");
    EXPECT_REFUSED("#include \"none.h\"", "k.c:1:", "cannot find \"none.h\"");
    EXPECT_REFUSED("#include", "k.c:1:", "expected a header's name");
    EXPECT_REFUSED("#include <a.h", "k.c:1:", "expected a header's name");
    EXPECT_ERROR(read_beside_files("#include \"k.c\""), "invalid_program", "k.c:1:", "limit of 200");
    test_write_file("open.h", "\n#if 1\n");
    EXPECT_ERROR(read_beside_files("#include \"open.h\"\n#endif"), "invalid_program",
                 "open.h:2:", "#if without #endif");
}

TEST(a_pipe_is_not_a_header) {
    char path[512];
    snprintf(path, sizeof path, "%s/pipe.h", test_directory());
    EXPECT(mkfifo(path, 0600) == 0);
    EXPECT_ERROR(read_beside_files("#include \"pipe.h\""), "invalid_program", "cannot find \"pipe.h\"");
}
