/* Input that is too large or too deep is refused, and input that is merely long is read. */
#include "portable_support.h"

#include <pthread.h>
#include <stdio.h>

#include "base/numbers.h"

static gantry_buffer text;

static void start(const char *beginning) {
    gantry_buffer_free(&text);
    gantry_buffer_append_text(&text, beginning);
}

static void repeat(const char *part, size_t count) {
    for (size_t i = 0; i < count; i++) gantry_buffer_append_text(&text, part);
}

TEST(deep_nesting_is_refused) {
    static const struct {
        const char *before, *opening, *middle, *closing, *after;
    } shapes[] = {
        {"#define f(x) x\n", "f(", ";", ")", ""},
        {"#if ", "(", "1", ")", "\n#endif"},
        {"#if ", "!", "1", "", "\n#endif"},
        {"#if ", "0 ? 1 : ", "1", "", "\n#endif"},
        {"void f(void) ", "{", "", "}", ""},
        {"void f(void) {", "if (1) ", ";", "", "}"},
        {"void f(void) {", "({", "", "});", "}"},
        {"", "struct {", "int a;", "} a;", ""},
        {"int ", "(", "a", ")", ";"},
        {"int a", "[1]", "", "", ";"},
        {"int a[", "sizeof(char[", "1", "])", "];"},
        {"int a[", "(int)", "1", "", "];"},
        {"", "_Alignas(", "int", ") int", " a;"},
        {"int a = ", "- ", "1", "", ";"},
        {"int a = ", "0 ? 1 : ", "1", "", ";"},
        {"int a = ", "{", "1", "}", ";"},
        {"int ", "*", "a", "", ";"},
        {"void f(int a) {", "a = ", "1", "", "; }"},
    };
    for (size_t i = 0; i < GANTRY_COUNT_OF(shapes); i++) {
        for (size_t depth = 48; depth <= 1536; depth *= 32) {
            start(shapes[i].before);
            repeat(shapes[i].opening, depth);
            repeat(shapes[i].middle, 1);
            repeat(shapes[i].closing, depth);
            repeat(shapes[i].after, 1);
            if (depth == 48)
                EXPECT_OK(read_text(text.data));
            else
                EXPECT_REFUSED(text.data, "k.c:", "limit of 256 levels");
        }
    }
}

static void *read_on_thread(void *status) {
    *(gantry_status *)status = read_text(text.data);
    return NULL;
}

/* Each shape is read at every depth until it is refused. */
TEST(any_nesting_fits_a_small_stack) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
    test_skip("this build has larger frames");
#endif
    static const char *const shapes[][3] = {{"({int b = ", "a", "; b;})"},
                                            {"(a || a && a | a ^ a & a == a < a << a + a * ", "a", ")"},
                                            {"(a + a * ", "a", ")"},
                                            {"gantry_min(a, ", "a", ")"},
                                            {"sizeof(struct { int b[", "1", "]; })"},
                                            {"", "p", "->next->next->next"}};
    pthread_attr_t small;
    EXPECT(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 << 10) == 0);
    for (size_t i = 0; i < GANTRY_COUNT_OF(shapes); i++) {
        gantry_status status = GANTRY_OK;
        size_t depth = 0;
        while (status == GANTRY_OK) {
            start("struct s { struct s *next; }; GANTRY_KERNEL void k(gantry_item item, int a, struct s *p) { a = !");
            repeat(shapes[i][0], ++depth);
            repeat(shapes[i][1], 1);
            repeat(shapes[i][2], depth);
            repeat("; }", 1);
            pthread_t thread;
            EXPECT(pthread_create(&thread, &small, read_on_thread, &status) == 0 && pthread_join(thread, NULL) == 0);
        }
        EXPECT(depth > 20);
        EXPECT_REFUSED(text.data, "than the limit of");
    }
    pthread_attr_destroy(&small);
}

/* Defines M40, which doubles M0 forty times. */
static void define_doubling(const char *seed) {
    start(seed);
    for (int i = 1; i <= 40; i++) gantry_buffer_format(&text, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    repeat("M40", 1);
}

TEST(runaway_expansion_is_refused) {
    define_doubling("#define M0 a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a\n");
    EXPECT_REFUSED(text.data, "k.c:42:", "limit of 4194304 tokens");
    define_doubling("#define M0\n");
    EXPECT_REFUSED(text.data, "k.c:42:", "steps");

    start("#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)\n");
    repeat("TWICE(", 40);
    repeat("a", 1);
    repeat(")", 40);
    EXPECT_REFUSED(text.data, "k.c:3:", "more text than the limit");

    start("#ifdef GANTRY_TARGET_CPU\n#define LONG ");
    repeat("a", 1 << 20);
    repeat("\nLONG", 100);
    repeat("\n#endif", 1);
    EXPECT_REFUSED(text.data, "limit of 67108864 bytes");
}

TEST(runaway_inclusion_is_refused) {
    test_write_file("30.h", "");
    for (int i = 0; i < 30; i++) {
        char name[16], content[64];
        snprintf(name, sizeof name, "%d.h", i);
        snprintf(content, sizeof content, "#include \"%d.h\"\n#include \"%d.h\"", i + 1, i + 1);
        test_write_file(name, content);
    }
    EXPECT_ERROR(read_source((gantry_source){.path = test_write_file("k.c", ""), .data = "#include \"0.h\""}),
                 "invalid_program", "steps");
}

TEST(long_chains_are_read) {
    enum { LENGTH = 30000 };
    start("#define M0 gantry_scratch(item)\n");
    for (int i = 1; i <= LENGTH; i++) gantry_buffer_format(&text, "#define M%d M%d\n", i, i - 1);
    gantry_buffer_format(&text, "void f0(gantry_group_item item) { M%d; }\n", LENGTH);
    for (int i = 1; i <= LENGTH; i++)
        gantry_buffer_format(&text, "void f%d(gantry_group_item i) { f%d(i); }\n", i, i - 1);
    repeat("#if 1\n", LENGTH);
    repeat("GANTRY_KERNEL void k(gantry_group_item item) { switch (0) {", 1);
    for (int i = 0; i < LENGTH; i++) gantry_buffer_format(&text, "case %d: ", i);
    repeat("if (0) ; else ", LENGTH);
    gantry_buffer_format(&text, "f%d(item); } int a = 1; a = ", LENGTH);
    repeat("a * 2 + ", LENGTH);
    repeat("1; }\n", 1);
    repeat("#endif\n", LENGTH);
    EXPECT_OK(read_text(text.data));
    EXPECT_EQUAL(last.facts.kernels[0].uses, GANTRY_USES_SCRATCH);
}

TEST(a_table_of_a_million_numbers_is_read) {
    start("const float table[] = {");
    repeat("-1.5f, ", 1000000);
    repeat("}; GANTRY_KERNEL void k(gantry_item item, float *p) { *p = table[item.id[0]]; }", 1);
    EXPECT_OK(read_text(text.data));
    EXPECT(last.text.size > 1000000);
}

TEST(searches_of_anonymous_members_count_as_work) {
    start("struct s {");
    for (int i = 0; i < 10000; i++) gantry_buffer_format(&text, "struct { int m%d; };", i);
    repeat("};", 1);
    EXPECT_REFUSED(text.data, "steps");
}

TEST(a_program_cut_anywhere_is_read_or_refused) {
    static const char program[] = "#define S(x, ...) #x x##1 __VA_ARGS__ /* a */\n"
                                  "#if defined(S) && __has_include(<math.h>) ? 'a' : 0x1u\n"
                                  "_Pragma(\"unroll\") S(a, \\\n b);\n#endif\n"
                                  "typedef struct __attribute__((aligned(8))) { enum e { A = sizeof(int) } a[A]; } T;\n"
                                  "GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(A) void k(gantry_group_item i, T (*t)[2]) {\n"
                                  "    for (int a = 0;;) if (a) gantry_scratch(i); else do ; while (0); }";
    for (size_t from = 0; from < sizeof program; from++) {
        for (size_t to = from; to < sizeof program; to += 7) {
            start("");
            gantry_buffer_append(&text, program, from);
            gantry_buffer_append_text(&text, program + sizeof program - 1 - (to - from));
            gantry_status status = read_text(text.data);
            if (status != GANTRY_OK) EXPECT_ERROR(status, "invalid_program", "k.c:");
        }
    }
}
