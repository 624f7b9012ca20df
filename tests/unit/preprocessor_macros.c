#include "preprocessor_support.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"

static const char *without_spaces(const char *text, gantry_buffer *kept) {
    gantry_buffer_truncate(kept, 0);
    for (bool is_quoted = false; *text; text++) {
        if (*text == '"') is_quoted = !is_quoted;
        size_t length = *text == '\\' ? 2 : 1;
        if (is_quoted || *text != ' ') gantry_buffer_append(kept, text, length);
        text += length - 1;
    }
    return gantry_buffer_text(kept);
}

/* Spaces count only within strings. */
static void expect_expansion(const char *text, const char *expected) {
    static gantry_buffer actual_kept, expected_kept;
    EXPECT_OK(read_text(text));
    EXPECT_TEXT(without_spaces(emitted_tokens(), &actual_kept), without_spaces(expected, &expected_kept));
}

/* The examples of C11 6.10.3.3 to 6.10.3.5. */

TEST(standard_rescanning) {
    expect_expansion("#define x 3\n#define f(a) f(x * (a))\n#undef x\n#define x 2\n#define g f\n#define z z[0]\n"
                     "#define h g(~\n#define m(a) a(w)\n#define w 0,1\n#define t(a) a\n#define p() int\n"
                     "#define q(x) x\n#define r(x,y) x ## y\n#define str(x) # x\n"
                     "f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);\n"
                     "g(x+(3,4)-w) | h 5) & m\n(f)^m(m);\n"
                     "p() i[q()] = { q(1), r(2,3), r(4,), r(,5), r(,) };\n"
                     "char c[2][6] = { str(hello), str() };\n",
                     "f(2 * (y+1)) + f(2 * (f(2 * (z[0])))) % f(2 * (0)) + t(1);"
                     "f(2 * (2+(3,4)-0,1)) | f(2 * (~ 5)) & f(2 * (0,1))^m(0,1);"
                     "int i[] = { 1, 23, 4, 5, };"
                     "char c[2][6] = { \"hello\", \"\" };");
}

TEST(standard_strings_and_pasting) {
    expect_expansion("#define str(s) # s\n#define xstr(s) str(s)\n"
                     "#define debug(s, t) printf(\"x\" # s \"= %d, x\" # t \"= %s\", \\\n x ## s, x ## t)\n"
                     "#define INCFILE(n) vers ## n\n#define glue(a, b) a ## b\n#define xglue(a, b) glue(a, b)\n"
                     "#define HIGHLOW \"hello\"\n#define LOW LOW \", world\"\n"
                     "debug(1, 2);\n"
                     "fputs(str(strncmp(\"abc\\0d\", \"abc\", '\\4') // this goes away\n == 0) str(: @\\n), s);\n"
                     "xstr(INCFILE(2).h)\nglue(HIGH, LOW);\nxglue(HIGH, LOW)\n",
                     "printf(\"x\" \"1\" \"= %d, x\" \"2\" \"= %s\", x1, x2);"
                     "fputs(\"strncmp(\\\"abc\\\\0d\\\", \\\"abc\\\", '\\\\4') == 0\" \": @\\n\", s);"
                     "\"vers2.h\" \"hello\"; \"hello\" \", world\"");
    expect_expansion("#define hash_hash # ## #\n#define mkstr(a) # a\n#define in_between(a) mkstr(a)\n"
                     "#define join(c, d) in_between(c hash_hash d)\nchar p[] = join(x, y);",
                     "char p[] = \"x ## y\";");
}

TEST(standard_empty_arguments) {
    expect_expansion("#define t(x,y,z) x ## y ## z\n"
                     "int j[] = { t(1,2,3), t(,4,5), t(6,,7), t(8,9,), t(10,,), t(,11,), t(,,12), t(,,) };",
                     "int j[] = { 123, 45, 67, 89, 10, 11, 12, };");
    EXPECT_TOKENS("#define t(x,y) a x ## y b\nt(,) t(,1) t(1,)", "a b a 1 b a 1 b");
}

TEST(standard_variable_arguments) {
    expect_expansion("#define debug(...) fprintf(stderr, __VA_ARGS__)\n#define showlist(...) puts(#__VA_ARGS__)\n"
                     "#define report(test, ...) ((test)?puts(#test):\\\n printf(__VA_ARGS__))\n"
                     "debug(\"Flag\");\ndebug(\"X = %d\\n\", x);\nshowlist(The first, second, and third items.);\n"
                     "report(x>y, \"x is %d but y is %d\", x, y);",
                     "fprintf(stderr, \"Flag\"); fprintf(stderr, \"X = %d\\n\", x);"
                     "puts(\"The first, second, and third items.\");"
                     "((x>y)?puts(\"x>y\"): printf(\"x is %d but y is %d\", x, y));");
}

TEST(variable_arguments_as_compilers_take_them) {
    expect_expansion("#define call(f, ...) f(0, ## __VA_ARGS__)\ncall(a) call(b, 1, 2)", "a(0) b(0, 1, 2)");
    expect_expansion("#define list(items...) {items}\nlist() list(1, (2, 3))", "{} {1, (2, 3)}");
}

TEST(a_macro_never_expands_within_itself) {
    EXPECT_TOKENS("#define a b\n#define b a\na b", "a b");
    EXPECT_TOKENS("#define id(x) x\n#define a id(a) 1\nid(id(a))", "a 1");
    expect_expansion("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g");
}

TEST(a_function_like_macro_needs_parentheses) {
    EXPECT_TOKENS("#define f(x) 1\n#define g (x)\nf ; f\n\n(0) g f", "f ; 1 (x) f");
}

TEST(an_unused_argument_is_not_expanded) {
    EXPECT_TOKENS("#define two(a, b) 0\n#define drop(x) __COUNTER__\ndrop(two(1)) drop(__COUNTER__)", "0 1");
}

TEST(directives_work_among_arguments) {
    EXPECT_TOKENS("#define f(x) x\nf(\n#if 0\n1\n#else\n#undef f\n2\n#endif\n) f", "2 f");
}

TEST(tokens_that_macros_bring_together_stay_apart) {
    EXPECT_TOKENS("#define M -\n#define E\n#define f(x) x\n-M-E- f(a)b f(/)*f(1).f(2)", "- - - - a b / * 1 . 2");
    EXPECT_TOKENS("?\?=", "? ?=");
}

TEST(line_and_file) {
    EXPECT_TOKENS("#define L __LINE__\n__LINE__ __FILE__\nL\n#line 40 \"a\\\\b.c\"\nL __FILE__\n# 7 \"c\" 2\nL",
                  "2 \"k.c\" 3 40 \"a\\\\b.c\" 7");
}

TEST(defines_stay_text) {
    EXPECT_OK(read_source((gantry_source){.data = "A B C F(2) D __GANTRY__ GANTRY_TARGET_TEST",
                                          .defines = LIST("A", "B=", "C=x==y", "F(n)=n", "D=\"$(a); b\"")}));
    EXPECT_TEXT(emitted_tokens(), "1 x == y 2 \"$(a); b\" 1 1");
    static const char *const refusals[][2] = {{"A=1\n#include <x>", "newline"},
                                              {"A=1\r", "newline"},
                                              {"", "NAME"},
                                              {"=1", "NAME"},
                                              {"1A", "NAME"},
                                              {"A B=1", "NAME"},
                                              {"A=/*", "comment"}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(refusals); i++)
        EXPECT_ERROR(read_source((gantry_source){.data = "", .defines = LIST(refusals[i][0])}), "invalid_program",
                     "<defines>:1:", refusals[i][1]);
}

TEST(the_device_keeps_its_own_names) {
    EXPECT_TOKENS("#if defined GANTRY_KERNEL && defined(INFINITY) && true && !false\nGANTRY_GLOBAL NAN bool\n#endif",
                  "GANTRY_GLOBAL NAN bool");
    EXPECT_REFUSED("#define GANTRY_LOCAL __shared__", "k.c:1:", "'GANTRY_LOCAL' is part of the kernel language");
    EXPECT_REFUSED("#undef GANTRY_KERNEL", "k.c:1:", "'GANTRY_KERNEL' is part of the kernel language");
}

TEST(built_in_constants_can_be_replaced) {
    EXPECT_TOKENS("NULL INT64_C(5) UINT32_C(6)\n#define M_PI 3\n#undef NULL\n#define NAN 4\nM_PI NULL NAN",
                  "0 5L 6U 3 NULL 4");
}

static void expect_integer(const char *name, uint64_t value, bool is_signed) {
    static gantry_buffer text;
    gantry_buffer_truncate(&text, 0);
    gantry_buffer_format(&text, "#if %s == %luU && (%s * 0 - 1 < 0) == %d\nsame\n#endif", name, (unsigned long)value,
                         name, is_signed);
    EXPECT_OK(read_text(gantry_buffer_text(&text)));
    if (strcmp(emitted_tokens(), "same") != 0) FAIL("%s differs from the host's", name);
}

static void expect_float(const char *name, double value, bool is_float) {
    EXPECT_OK(read_text(name));
    char *suffix;
    double actual = is_float ? strtof(emitted_tokens(), &suffix) : strtod(emitted_tokens(), &suffix);
    if (actual != value || strcmp(suffix, is_float ? "F" : "") != 0) FAIL("%s differs from the host's", name);
}

// clang-format off
#define INTEGERS(X) \
    X(INT8_MIN) X(INT8_MAX) X(UINT8_MAX) X(INT16_MIN) X(INT16_MAX) X(UINT16_MAX) X(INT32_MIN) X(INT32_MAX) \
    X(UINT32_MAX) X(INT64_MIN) X(INT64_MAX) X(UINT64_MAX) X(INTPTR_MIN) X(INTPTR_MAX) X(UINTPTR_MAX) X(INTMAX_MIN) \
    X(INTMAX_MAX) X(UINTMAX_MAX) X(PTRDIFF_MIN) X(PTRDIFF_MAX) X(SIZE_MAX) X(CHAR_BIT) X(SCHAR_MIN) X(SCHAR_MAX) \
    X(UCHAR_MAX) X(SHRT_MIN) X(SHRT_MAX) X(USHRT_MAX) X(INT_MIN) X(INT_MAX) X(UINT_MAX) X(LONG_MIN) X(LONG_MAX) \
    X(ULONG_MAX) X(LLONG_MIN) X(LLONG_MAX) X(ULLONG_MAX) X(FLT_RADIX) X(FLT_MANT_DIG) X(FLT_DIG) X(FLT_DECIMAL_DIG) \
    X(FLT_MIN_EXP) X(FLT_MAX_EXP) X(FLT_MIN_10_EXP) X(FLT_MAX_10_EXP) X(DBL_MANT_DIG) X(DBL_DIG) X(DBL_DECIMAL_DIG) \
    X(DBL_MIN_EXP) X(DBL_MAX_EXP) X(DBL_MIN_10_EXP) X(DBL_MAX_10_EXP)
#define FLOATS(X) \
    X(FLT_MAX) X(FLT_MIN) X(FLT_TRUE_MIN) X(FLT_EPSILON) X(DBL_MAX) X(DBL_MIN) X(DBL_TRUE_MIN) X(DBL_EPSILON) X(M_E) \
    X(M_LOG2E) X(M_LOG10E) X(M_LN2) X(M_LN10) X(M_PI) X(M_PI_2) X(M_PI_4) X(M_1_PI) X(M_2_PI) X(M_2_SQRTPI) \
    X(M_SQRT2) X(M_SQRT1_2)
// clang-format on
#define EXPECT_INTEGER(name) \
    expect_integer(#name, (uint64_t)(name), _Generic(name, int : true, long : true, long long : true, default : false));
#define EXPECT_FLOAT(name) expect_float(#name, name, _Generic(name, float : true, default : false));

TEST(built_in_constants_match_the_hosts){INTEGERS(EXPECT_INTEGER) FLOATS(EXPECT_FLOAT)}

TEST(bad_macros_are_refused) {
    EXPECT_REFUSED("\n#define", "k.c:2:", "expected a macro's name");
    EXPECT_REFUSED("#define defined 1", "'defined'");
    EXPECT_REFUSED("#define f(a, a) a", "two parameters are named 'a'");
    EXPECT_REFUSED("#define f(a,) a", "the name of a macro's parameter");
    EXPECT_REFUSED("#define f(a", "expected ')'");
    EXPECT_REFUSED("#define f(..., a)", "expected ')'");
    EXPECT_REFUSED("#define f(a) #b", "'#' must be followed");
    EXPECT_REFUSED("#define f ## a", "'##' can't begin or end");
    EXPECT_REFUSED("#define f a ##", "'##' can't begin or end");
    EXPECT_REFUSED("#define f(a, b) a\nf(1)", "k.c:2:", "macro 'f' takes 2 arguments, but is given 1");
    EXPECT_REFUSED("#define f() a\nf(1)", "takes 0 arguments, but is given 1");
    EXPECT_REFUSED("#define f(a) a\nf(1, 2, 3)", "takes 1 argument, but is given 3");
    EXPECT_REFUSED("#define f(a, b, ...) a\nf(1)", "takes at least 2 arguments");
    EXPECT_REFUSED("#define f(a) a\nf(1\n\n", "k.c:2:", "the arguments of macro 'f' are never closed");
    EXPECT_REFUSED("#define f(a, b) a##b\nf(/, /)", "k.c:2:", "'##' makes '//', which is not one token");
    EXPECT_REFUSED("#define f(a) #a\nf(\\)", "k.c:2:", "'#' makes");
}
