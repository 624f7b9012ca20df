/* What the front end makes of printf and assert, and what the host makes of a record. */
#include <stdio.h>

#include "base/numbers.h"
#include "core/records.h"
#include "portable_support.h"

#define KERNEL(body) "GANTRY_KERNEL void k(gantry_item item, int n, float x, GANTRY_GLOBAL int *p) {\n" body "\n}"

TEST(a_format_is_checked_against_its_arguments) {
    EXPECT_REFUSED(KERNEL("printf(\"%d\", x);"), "k.c:2:14: the format's '%d' takes an integer, and this is 'float'\n"
                                                 "    printf(\"%d\", x);\n"
                                                 "                 ^");
    static const char *const refusals[][2] = {{KERNEL("printf(\"%f\", n);"), "takes a floating number"},
                                              {KERNEL("printf(\"%s\", p);"), "takes a pointer to char"},
                                              {KERNEL("printf(\"%p\", n);"), "takes a pointer"},
                                              {KERNEL("printf(\"%x\", p);"), "takes an integer"},
                                              {KERNEL("printf(\"%*d\", x, n);"), "takes an integer"},
                                              {KERNEL("printf(\"%d\", item);"), "takes an integer"},
                                              {KERNEL("printf(\"%d %d\", n);"), "no argument is left"},
                                              {KERNEL("printf(\"%d\", n, n);"), "no conversion left"},
                                              {KERNEL("printf(\"%n\", p);"), "'%n' isn't supported"},
                                              {KERNEL("printf(\"%y\", n);"), "not one of C's"},
                                              {KERNEL("printf(\"50%\");"), "write %%"},
                                              {KERNEL("printf(\"%5%\");"), "just %%"},
                                              {KERNEL("printf(\"%ls\", p);"), "a length"},
                                              {KERNEL("printf(\"%99999999999d\", n);"), "limit of 4096"},
                                              {KERNEL("printf(n ? \"a\" : \"b\");"), "string literal"},
                                              {KERNEL("printf(L\"a\");"), "string literal"},
                                              {KERNEL("printf();"), "string literal"},
                                              {KERNEL("assert();"), "takes 1 argument"},
                                              {KERNEL("assert(n, n);"), "takes 1 argument"},
                                              {KERNEL("n = assert(n);"), "void"}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(refusals); i++) EXPECT_REFUSED(refusals[i][0], "k.c:2:", refusals[i][1]);
}

TEST(an_assertion_keeps_its_text) {
    EXPECT_OK(read_text("#include <assert.h>\n#define N 4\n#define CHECK(a) assert((a) > N)\n" KERNEL(
        "assert (n<N  // why\n && ')' != n); CHECK(x);")));
    EXPECT_EQUAL(last.facts.site_count, 2);
    EXPECT_TEXT(last.facts.sites[0].text, "n<N && ')' != n");
    EXPECT_EQUAL(last.facts.sites[0].line, 5);
    EXPECT_TEXT(last.facts.sites[1].text, "(x) > 4");
    EXPECT_EQUAL(last.facts.sites[1].line, 6);
}

static void expect_no_log(const char *text) {
    EXPECT_OK(read_text(text));
    EXPECT(!(last.facts.kernels[0].uses & GANTRY_USES_LOG) && last.facts.kernels[0].parameter_count == 3);
    EXPECT(!strstr(last.text.data, "gantry_log"));
}

TEST(a_programs_own_names_win_and_cost_nothing) {
    expect_no_log("int printf(int a) { return a; } void assert(int a, int b) {}\n" KERNEL("assert(printf(n), 1);"));
    expect_no_log("#ifndef assert\n#define assert(a) (void)0\n#endif\n" KERNEL("assert(n);"));
    expect_no_log(KERNEL("int assert = n, printf = assert; *p = printf;"));
    expect_no_log(KERNEL("\n#ifdef GANTRY_TARGET_CPU\nprintf(\"%d\", n);\n#endif"));
    expect_no_log("#define NDEBUG\n" KERNEL("assert(undeclared(n++));"));
    expect_no_log(KERNEL("assert(sizeof(printf(\"a\")) == 4);"));
}

TEST(ndebug_counts_where_the_assertion_stands) {
    EXPECT_OK(read_text(KERNEL("\n#define NDEBUG\nassert(n);\n#undef NDEBUG\nassert(x);")));
    EXPECT_EQUAL(last.facts.site_count, 1);
    EXPECT_TEXT(last.facts.sites[0].text, "x");
}

TEST(a_record_that_does_not_suit_its_format_is_refused) {
    const uint32_t words[] = {5, 0, 0x64636261};
    gantry_buffer text = {0};
    EXPECT(!gantry_record_format("%d %d", words, 3, &text));
    EXPECT(!gantry_record_format("%s", words, 3, &text));
    EXPECT(!gantry_record_format("%d", words, 3, &text));
    EXPECT(!gantry_record_format("%n", words, 2, &text));
    gantry_buffer_free(&text);
}

TEST(a_compilers_messages_have_the_programs_names) {
    char message[] = "'tile_g12' and x_g1_g7, but not a_g, b_g1c or _g3";
    EXPECT_EQUAL(gantry_portable_restore_names(message), strlen("'tile' and x_g1, but not a_g, b_g1c or _g3"));
    EXPECT_TEXT(message, "'tile' and x_g1, but not a_g, b_g1c or _g3");
}
