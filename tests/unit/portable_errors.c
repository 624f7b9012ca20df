/* What the front end refuses, so that no device's compiler has to. */
#include <stdio.h>

#include "base/numbers.h"
#include "portable_support.h"

static gantry_status read_body(const char *body) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "struct s { int a; unsigned bits : 2; }; float f(float x) { return x; } int g(int);\n"
        "GANTRY_KERNEL void k(gantry_group_item item, GANTRY_GLOBAL int *p, const int *c, int n, gantry_f32x4 v) {\n"
        "%s\n}",
        body);
    return read_text(text);
}

static void expect_refusals(const char *const refusals[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        EXPECT_ERROR(read_body(refusals[i][0]), "invalid_program", "k.c:3:", refusals[i][1]);
}

TEST(a_message_has_the_place_the_line_and_a_caret) {
    EXPECT_REFUSED("int a;\r\n\tint b = /* \xc3\xa9 */ c;\n", "k.c:2:19: 'c' is not declared\n"
                                                              "     int b = /* \xc3\xa9 */ c;\n"
                                                              "                     ^");
    EXPECT_REFUSED("#line 7\nint a = b;", "k.c:7:9: 'b' is not declared");
    EXPECT(!strchr(gantry_last_error()->message, '^'));
}

TEST(mistakes_of_c) {
    static const char *const refusals[][2] = {{"int a; int a;", "declared twice"},
                                              {"n = 1 n = 2;", "expected ';'"},
                                              {"*c = 1;", "const"},
                                              {"p = c;", "'const int *'"},
                                              {"p = n;", "'int'"},
                                              {"float *q = p;", "'float *'"},
                                              {"const float *const *q = &c;", "'const float *const *'"},
                                              {"f(1, 2);", "takes 1 argument"},
                                              {"n(1);", "only a function"},
                                              {"n.a;", "no member"},
                                              {"item->id;", "write '.'"},
                                              {"p.a;", "write '->'"},
                                              {"1 = n;", "needs a variable"},
                                              {"p[1.5];", "index"},
                                              {"1.5 % n;", "'%' doesn't take"},
                                              {"p + p;", "'+' doesn't take"},
                                              {"break;", "outside"},
                                              {"float4 v;", "has gantry_f32x4"},
                                              {"__shared__ float t[4];", "has GANTRY_LOCAL"},
                                              {"n = get_local_id(0);", "has item.local_id"},
                                              {"int t[4] = {[2 ... 1] = 1};", "is empty"},
                                              {"int t[4] = {[2 ... 4] = 1};", "outside"},
                                              {"int *t[4] = {[0 ... 3] = p};", "one constant"},
                                              {"const char *t = 0; char *s = p ? \"a\" : t;", "needs"},
                                              {"goto away;", "no label 'away'"},
                                              {"switch (n) { case 1: case 1:; }", "already"},
                                              {"return 1;", "returns nothing"},
                                              {"int a[2] = {1, 2, 3};", "too many"},
                                              {"struct s a = {.b = 1};", "no member 'b'"},
                                              {"struct s a; &a.bits;", "no address"},
                                              {"struct later a;", "size"},
                                              {"static int a = n;", "constant"},
                                              {"n = 09;", "not a number"},
                                              {"_Static_assert(sizeof(long) == 4, \"why\");", "\"why\""},
                                              {"g(1);", "never defined"},
                                              {"if (v) ;", "a condition"}};
    expect_refusals(refusals, GANTRY_COUNT_OF(refusals));
}

TEST(what_some_device_lacks) {
    static const char *const refusals[][2] = {{"long double a;", "long double"},
                                              {"n = 1.0L;", "long double"},
                                              {"__int128 a;", "__int128"},
                                              {"float _Complex a;", "_Complex"},
                                              {"int a[n];", "length must be an integer constant"},
                                              {"k(item, p, c, n, v);", "recursive"},
                                              {"int a __attribute__((vector_size(16)));", "vector_size"},
                                              {"__asm__(\"nop\");", "GANTRY_TARGET_CUDA"},
                                              {"float4 a;", "'float4' is not the name of a type"},
                                              {"GANTRY_GLOBAL int *a = &n;", "an item's own variable"},
                                              {"GANTRY_LOCAL int *a = p;", "no mark"},
                                              {"gantry_atomic_add(&n, 1);", "an item's own"}};
    expect_refusals(refusals, GANTRY_COUNT_OF(refusals));
}

TEST(misuses_of_the_languages_own) {
    static const char *const refusals[][2] = {{"min(n, 1);", "has gantry_min"},
                                              {"__expf(1);", "has gantry_fast_exp"},
                                              {"threadIdx.x;", "has item.local_id"},
                                              {"gantry_popcount(1.5);", "doesn't take 'double'"},
                                              {"gantry_bit_cast(double, n);", "one size"},
                                              {"gantry_f32x2 a; v + a;", "don't go together"},
                                              {"v < v;", "'<' doesn't take"},
                                              {"gantry_i32x2 a; a * 0.5f;", "only integers"},
                                              {"float (*a)(float) = sinf;", "can only be called"}};
    expect_refusals(refusals, GANTRY_COUNT_OF(refusals));
}

TEST(only_vendors_code_is_passed_on) {
    static const char *const ways[] = {
        "#ifdef GANTRY_TARGET_CPU\nn = mine(n);\n#endif",
        "#ifdef GANTRY_TARGET_CUDA\n#else\nn = mine<1>::of(n);\n#endif",
        "#if defined(GANTRY_TARGET_CPU)\n#define F mine\n#endif\nn = F(n);",
        "#ifdef GANTRY_TARGET_HIP\n#define GPU\n#endif\n#ifndef GPU\nfor (mine a : n) ;\n#endif",
        "#ifndef GANTRY_TARGET_HIP\nmine a;\n#endif\nn = gantry_min((int)a.x, 1);"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(ways); i++) {
        EXPECT_OK(read_body(ways[i]));
        EXPECT_CONTAINS(last.text.data, "mine");
    }
    EXPECT_ERROR(read_body("#ifdef GANTRY_TARGET_CPU\nmine();\n#endif\nother();"), "invalid_program",
                 "k.c:6:1: 'other'");
    EXPECT_ERROR(read_body("#ifdef __GANTRY__\nmine();\n#endif"), "invalid_program", "'mine' is not declared");
}

TEST(vendors_functions_pass_on_what_they_need) {
    EXPECT_OK(read_text(
        "#ifdef GANTRY_TARGET_CPU\ntemplate <int N> int f(gantry_group_item i) { gantry_scratch(i); }\n#endif\n"
        "GANTRY_KERNEL void a(gantry_group_item i) { f<1>(i); } GANTRY_KERNEL void b(gantry_group_item i) {}"));
    EXPECT_EQUAL(last.facts.kernels[0].uses_scratch, GANTRY_FACT_YES);
    EXPECT_EQUAL(last.facts.kernels[1].uses_scratch, GANTRY_FACT_NO);
}

TEST(the_programs_own_names_win) {
    EXPECT_OK(read_text(
        "typedef struct { int n; } gantry_f32x4; enum { false, true }; typedef int bool;\n"
        "int gantry_min(int a) { return a; } double sin(double a, double b) { return a; }\n"
        "GANTRY_KERNEL void k(gantry_item i, gantry_f32x4 v, bool b) { int abs = gantry_min(v.n) + sin(1, 2); }"));
    EXPECT_EQUAL(last.facts.kernels[0].argument_bytes, 8);
}

TEST(qualifiers_behind_a_second_pointer_may_differ) {
    EXPECT_OK(read_body("int **a = 0; const int *const *b = a; n = a == &c || (n ? a : b);"));
}

TEST(first_values_may_not_point_in_a_ring) {
    EXPECT_REFUSED("struct s { struct s *next; } a = {&a};", "k.c:1:30:", "leads back");
    EXPECT_REFUSED("extern void *b[2]; void *a = &b[1];\nvoid *b[2] = {0, &a};", "leads back");
    EXPECT_OK(read_text("extern void *b; void *a = &b; int c; void *b = &c;"));
}
