#include "portable_support.h"

#include <stdio.h>

static const gantry_kernel_facts *only_kernel(const char *text) {
    EXPECT_OK(read_text(text));
    EXPECT_EQUAL(last.facts.kernel_count, 1);
    return &last.facts.kernels[0];
}

static const gantry_parameter_facts *only_parameter(const char *declaration) {
    char text[512];
    snprintf(text, sizeof text,
             "typedef float row[4]; struct pair { int a, b; }; enum mode { A };\n"
             "GANTRY_KERNEL void k(gantry_item item, %s) {}",
             declaration);
    const gantry_kernel_facts *kernel = only_kernel(text);
    EXPECT_EQUAL(kernel->parameter_count, 1);
    return &kernel->parameters[0];
}

static void expect_value(const char *declaration, gantry_type type, uint32_t size) {
    const gantry_parameter_facts *parameter = only_parameter(declaration);
    EXPECT_TEXT(parameter->name, "x");
    EXPECT_EQUAL(parameter->type, type);
    EXPECT_EQUAL(parameter->size, size);
    EXPECT(!parameter->element_type && !parameter->element_size && !parameter->read_only);
}

static void expect_pointer(const char *declaration, gantry_type element, uint32_t size, gantry_fact read_only) {
    const gantry_parameter_facts *parameter = only_parameter(declaration);
    if (parameter->type != GANTRY_TYPE_POINTER || parameter->size != 8 || parameter->element_type != element ||
        parameter->element_size != size || parameter->read_only != read_only)
        FAIL("%s is misread", declaration);
}

/* The parts of the language that a group kernel with this body calls, in a file whose helper uses scratch. */
static uint32_t uses_of(const char *body) {
    char text[1024];
    snprintf(text, sizeof text,
             "#define UNUSED gantry_grid_barrier(item)\n"
             "GANTRY_FUNCTION void *helper(gantry_group_item item) { return gantry_scratch(item); }\n"
             "typedef struct { int helper; } pair;\n"
             "GANTRY_KERNEL void k(gantry_group_item item, pair p) {\n%s\n}",
             body);
    return only_kernel(text)->uses & ~(uint32_t)(GANTRY_USES_UNKNOWN_CODE | GANTRY_USES_STORAGE);
}

TEST(saxpy) {
    const gantry_kernel_facts *kernel =
        only_kernel("#include <gantry/kernel.h>\n"
                    "GANTRY_KERNEL void saxpy(gantry_item item, float a, GANTRY_GLOBAL const float *x, uint16_t n) {}");
    EXPECT_TEXT(kernel->name, "saxpy");
    EXPECT_TEXT(kernel->symbol, "saxpy");
    EXPECT_EQUAL(kernel->kind, GANTRY_KERNEL_RANGE);
    EXPECT_EQUAL(kernel->parameter_count, 3);
    EXPECT_EQUAL(kernel->parameters[1].offset, 8);
    EXPECT_EQUAL(kernel->parameters[2].offset, 16);
    EXPECT_EQUAL(kernel->argument_bytes, 18);
    EXPECT_EQUAL(kernel->uses_scratch, GANTRY_FACT_NO);
    EXPECT_EQUAL(kernel->uses_grid_barrier, GANTRY_FACT_NO);
    EXPECT(!kernel->uses && !kernel->registers && !kernel->bound_group_items && !kernel->required_group_size[1]);
}

TEST(values) {
    expect_value("bool x", GANTRY_TYPE_UNSIGNED, 1);
    expect_value("gantry_f16 x", GANTRY_TYPE_FLOAT, 2);
    expect_value("char x", GANTRY_TYPE_SIGNED, 1);
    expect_value("const unsigned long x", GANTRY_TYPE_UNSIGNED, 8);
    expect_value("enum mode x", GANTRY_TYPE_SIGNED, 4);
    expect_value("struct pair x", GANTRY_TYPE_STRUCT, 8);
    expect_value("register double (x)", GANTRY_TYPE_FLOAT, 8);
    expect_value("__attribute__((unused)) int x __attribute__((unused))", GANTRY_TYPE_SIGNED, 4);
    EXPECT_TEXT(only_parameter("int")->name, "");
}

TEST(pointers) {
    expect_pointer("GANTRY_GLOBAL const float *restrict x", GANTRY_TYPE_FLOAT, 4, GANTRY_FACT_YES);
    expect_pointer("uint8_t *const x", GANTRY_TYPE_UNSIGNED, 1, GANTRY_FACT_NO);
    expect_pointer("const int **x", GANTRY_TYPE_POINTER, 8, GANTRY_FACT_NO);
    expect_pointer("struct pair const x[]", GANTRY_TYPE_STRUCT, 8, GANTRY_FACT_YES);
    expect_pointer("double x[2][3][4]", GANTRY_TYPE_FLOAT, 8, GANTRY_FACT_NO);
    expect_pointer("const row x", GANTRY_TYPE_FLOAT, 4, GANTRY_FACT_YES);
    expect_pointer("const row *x", GANTRY_TYPE_FLOAT, 4, GANTRY_FACT_YES);
    expect_pointer("void *x", GANTRY_TYPE_UNKNOWN, 0, GANTRY_FACT_NO);
    expect_pointer("\n#ifdef GANTRY_TARGET_CPU\nfloat4\n#endif\n*x", GANTRY_TYPE_UNKNOWN, 0, GANTRY_FACT_UNKNOWN);
    expect_pointer("const gantry_bf16 *x", GANTRY_TYPE_BFLOAT, 2, GANTRY_FACT_YES);
    expect_pointer("gantry_f32x4 *x", GANTRY_TYPE_STRUCT, 16, GANTRY_FACT_NO);
}

TEST(kernels_come_in_the_order_of_their_definitions) {
    EXPECT_OK(read_text("typedef const struct gantry_group_item group;\n"
                        "GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(64) void last(group, int), never(gantry_item);\n"
                        "#define FILL(T) GANTRY_KERNEL void fill_##T(gantry_item item, T value) {}\n"
                        "FILL(short) FILL(double)\n"
                        "GANTRY_KERNEL void last(group item, int n) {}"));
    EXPECT_EQUAL(last.facts.kernel_count, 3);
    EXPECT_TEXT(last.facts.kernels[0].name, "fill_short");
    EXPECT_EQUAL(last.facts.kernels[1].argument_bytes, 8);
    EXPECT_EQUAL(last.facts.kernels[2].kind, GANTRY_KERNEL_GROUP);
    EXPECT_EQUAL(last.facts.kernels[2].bound_group_items, 64);
}

TEST(a_file_may_have_no_kernels) {
    EXPECT_OK(read_text("/* GANTRY_KERNEL void a(gantry_item item) {} */ void b(gantry_item item) {}"));
    EXPECT_EQUAL(last.facts.kernel_count, 0);
}

TEST(required_group_size) {
    const uint32_t *size = only_kernel("enum { W = 8 };\nGANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(W * 4, sizeof(short))"
                                       "void k(gantry_group_item item) {}")
                               ->required_group_size;
    EXPECT(size[0] == 32 && size[1] == 2 && size[2] == 1);
    EXPECT_REFUSED("GANTRY_KERNEL\nGANTRY_REQUIRED_GROUP_SIZE(0) void k(gantry_item i) {}", "k.c:2:", "one to three");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_REQUIRED_SUB_GROUP_SIZE(24) void k(gantry_group_item i) {}", "a power of two");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_REQUIRED_SUB_GROUP_SIZE(32) void k(gantry_item i) {}", "no sub-groups");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_REQUIRED_SUB_GROUP_SIZE(8) GANTRY_REQUIRED_GROUP_SIZE(512)\n"
                   "void k(gantry_group_item i) { gantry_group_any(i, 1); }",
                   "at most 256");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_REQUIRED_GROUP_SIZE(1, 1, 1, 1) void k(gantry_item i) {}", "one to three");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(1.5) void k(gantry_item i) {}", "must be an integer constant");
    EXPECT_REFUSED("GANTRY_KERNEL GANTRY_MAX_GROUP_ITEMS(8) GANTRY_REQUIRED_GROUP_SIZE(4, 4) void k(gantry_item i) {}",
                   "requires groups of 16 items, but can have at most 8");
}

TEST(each_part_of_the_language_has_its_uses) {
    EXPECT_EQUAL(uses_of("gantry_scratch_size(item); gantry_sub_group_lane(item);"), 0);
    EXPECT_EQUAL(uses_of("gantry_scratch(item);"), GANTRY_USES_SCRATCH);
    EXPECT_EQUAL(last.facts.kernels[0].uses_scratch, GANTRY_FACT_YES);
    EXPECT_EQUAL(uses_of("gantry_atomic_add_u32(0, 1);"), GANTRY_USES_ATOMICS);
    EXPECT_EQUAL(uses_of("gantry_sub_group_barrier(item);"), GANTRY_USES_SUB_GROUP);
    EXPECT_EQUAL(uses_of("gantry_sub_group_shuffle_f32(item, 0, 0);"), GANTRY_USES_SUB_GROUP);
    EXPECT_EQUAL(uses_of("gantry_sub_group_reduce_min_i64(item, 0);"), GANTRY_USES_SUB_GROUP);
    EXPECT_EQUAL(uses_of("gantry_group_barrier(item);"), GANTRY_USES_GROUP_BARRIER | GANTRY_USES_OWN_BARRIER);
    EXPECT_EQUAL(uses_of("gantry_group_reduce_add_f64(item, 0);"),
                 GANTRY_USES_GROUP_BARRIER | GANTRY_USES_GROUP_REDUCTION);
    EXPECT_EQUAL(uses_of("gantry_grid_barrier(item);"), GANTRY_USES_GROUP_BARRIER | GANTRY_USES_GRID_BARRIER);
    EXPECT_EQUAL(uses_of("gantry_grid_reduce_max_u32(item, 0);"), GANTRY_USES_GROUP_BARRIER | GANTRY_USES_GRID_BARRIER |
                                                                      GANTRY_USES_GROUP_REDUCTION |
                                                                      GANTRY_USES_GRID_REDUCTION);
    EXPECT_EQUAL(last.facts.kernels[0].uses_grid_barrier, GANTRY_FACT_YES);
}

TEST(uses_follow_calls_and_stay_with_their_kernel) {
    EXPECT_OK(read_text("GANTRY_FUNCTION void odd(gantry_group_item), even(gantry_group_item);\n"
                        "GANTRY_KERNEL void a(gantry_group_item i) { even(i); }\n"
                        "GANTRY_KERNEL void neighbour(gantry_group_item i) { }\n"
                        "GANTRY_FUNCTION void odd(gantry_group_item i) {\n#ifdef GANTRY_TARGET_CPU\neven(i);\n#endif\n"
                        "gantry_scratch(i); }\n"
                        "GANTRY_FUNCTION void even(gantry_group_item i) { odd(i); gantry_group_barrier(i); }\n"
                        "void (*const table[])(gantry_group_item) = {odd};\n"
                        "GANTRY_KERNEL void b(gantry_group_item i) { table[0](i); }"));
    EXPECT_EQUAL(last.facts.kernels[0].uses, GANTRY_USES_SCRATCH | GANTRY_USES_GROUP_BARRIER | GANTRY_USES_OWN_BARRIER);
    EXPECT_EQUAL(last.facts.kernels[1].uses, 0);
    EXPECT_EQUAL(last.facts.kernels[2].uses & ~(uint32_t)(GANTRY_USES_STORAGE | GANTRY_USES_ADDRESSES),
                 last.facts.kernels[0].uses);
}

TEST(a_call_counts_wherever_it_stands) {
    static const char *const bodies[] = {"int a = 1, *b = helper(item);",
                                         "{ int helper; } helper(item);",
                                         "for (int helper;;) {} helper(item);",
                                         "for (int helper;;) if (1) ; else ; helper(item);",
                                         "for (void *a = helper(item);;) ;",
                                         "for (;;helper(item)) ;",
                                         "if (0) ; else if (helper(item)) ;",
                                         "do ; while (helper(item));",
                                         "switch (1) { case 1 ? 2 : 3: default: helper(item); }",
                                         "again: return (void)helper(item);",
                                         "pair q = {.helper = !helper(item)};",
                                         "\n#ifdef GANTRY_TARGET_CPU\nauto a = b<1>(helper(item));\n#endif\n",
                                         "(helper)(item);",
                                         "int helper; { void *helper(gantry_group_item); helper(item); }",
                                         "({ int helper; }); helper(item);",
                                         "__typeof__(p) *a = helper(item);",
                                         "struct { int helper; } a; helper(item);",
                                         NULL};
    for (const char *const *body = bodies; *body; body++)
        if (uses_of(*body) != GANTRY_USES_SCRATCH) FAIL("the call is missed in: %s", *body);
}

TEST(jumps_that_may_enter_a_loop_are_seen) {
    EXPECT_EQUAL(uses_of("goto in; for (;;) in: break;"), GANTRY_USES_JUMPS);
    EXPECT_EQUAL(uses_of("switch (item.id[0]) do case 1: break; while (1);"), GANTRY_USES_JUMPS);
    EXPECT_EQUAL(uses_of("for (;;) switch (item.id[0]) { case 0: while (0); case 1: return; }"), 0);
}

TEST(a_name_that_is_not_the_helper_does_not_count) {
    static const char *const bodies[] = {"/* helper(item); */ \"gantry_scratch(item)\";",
                                         "#if 0\nhelper(item);\n#endif",
                                         "p.helper = (&p)->helper;",
                                         "pair q = {.helper = 1};",
                                         "offsetof(pair, helper);",
                                         "int a, helper = 1; { a = helper; }",
                                         "pair *helper; helper++;",
                                         "sizeof helper(item);",
                                         "for (int helper = 0; helper < 1; helper++) if (1) helper++; else helper--;",
                                         "for (int helper;;) do helper++; while (helper);",
                                         "enum { helper }; int a = helper;",
                                         "helper: goto helper;",
                                         "struct helper { int a; }; sizeof(struct helper);",
                                         "int a = ({ int helper = 1; helper; });",
                                         NULL};
    for (const char *const *body = bodies; *body; body++)
        if (uses_of(*body) & ~(uint32_t)GANTRY_USES_JUMPS) FAIL("a call is seen in: %s", *body);
    EXPECT_EQUAL(only_kernel("void f(gantry_group_item i) { gantry_scratch(i); }\n"
                             "GANTRY_KERNEL void k(gantry_item item, int f) { f++; }")
                     ->uses,
                 0);
}

TEST(bad_kernels_are_refused) {
    EXPECT_REFUSED("\nGANTRY_KERNEL void k(float *x) {}", "k.c:2:", "the first parameter of kernel 'k' must be");
    EXPECT_REFUSED("GANTRY_KERNEL void k() {}", "first parameter");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item *item) {}", "first parameter");
    EXPECT_REFUSED("GANTRY_KERNEL int k(gantry_item item) {}", "k.c:1:", "kernel 'k' must return void");
    EXPECT_REFUSED("GANTRY_KERNEL void *k(gantry_item item) {}", "must return void");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item i) {}\nGANTRY_KERNEL void k(gantry_item i) {}",
                   "k.c:2:", "kernel 'k' is defined twice; the first is at k.c:1");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item i,\n...) {}", "'...'");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item i, int a int b) {}", "expected ',' or ')'");
    EXPECT_REFUSED("GANTRY_KERNEL k(gantry_item i) {}", "k.c:1:15:", "'k' is not the name of a type");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item i, void (*f)(void)) {}", "points to a function");
    EXPECT_REFUSED("struct s { char a[1U << 31]; }; GANTRY_KERNEL void k(gantry_item i, struct s a, struct s b) {}",
                   "4 GiB");
}

TEST(a_range_kernel_has_no_group) {
    EXPECT_REFUSED("void f(void) {\nGANTRY_LOCAL int a; }\nGANTRY_KERNEL void k(gantry_item item) { f(); }",
                   "k.c:2:", "kernel 'k' reaches 'a'", "gantry_group_item");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_item item) { gantry_scratch_size(item); }", "gantry_scratch_size");
    EXPECT_EQUAL(only_kernel("GANTRY_KERNEL void k(gantry_item item) { gantry_atomic_or_u32(0, 1); }")->uses,
                 GANTRY_USES_ATOMICS);
}

TEST(local_variables_are_placed_for_each_kernel_that_reaches_them) {
    EXPECT_OK(read_text("void f(void) { GANTRY_LOCAL double a[3]; } void g(void) { f(); GANTRY_LOCAL char b; }\n"
                        "GANTRY_KERNEL void both(gantry_group_item i) { GANTRY_LOCAL gantry_f32x4 c[2]; f(); g(); }\n"
                        "GANTRY_KERNEL void one(gantry_group_item i) { f(); }\n"
                        "GANTRY_KERNEL void none(gantry_group_item i) {}"));
    EXPECT_EQUAL(last.facts.kernels[0].static_local_bytes, 32 + 32);
    EXPECT_EQUAL(last.facts.kernels[1].static_local_bytes, 24);
    EXPECT_EQUAL(last.facts.kernels[2].static_local_bytes, 0);
    EXPECT_EQUAL(last.facts.kernels[0].uses_scratch, GANTRY_FACT_NO);
    EXPECT_OK(read_text("GANTRY_KERNEL void k(gantry_group_item i) { GANTRY_LOCAL char a[49152]; }"));
    EXPECT_REFUSED(
        "GANTRY_KERNEL void k(gantry_group_item i) { GANTRY_LOCAL char a[49152]; gantry_group_reduce_add(i, 1); }",
        "49152 bytes", "48640", "scratch");
}

TEST(only_a_functions_variable_or_a_pointer_can_be_local) {
    EXPECT_REFUSED("void f(void) {\nGANTRY_LOCAL float tile[2] = {0}; }", "k.c:2:", "first value");
    EXPECT_REFUSED("void f(void) { GANTRY_LOCAL float tile[]; }", "gantry_scratch");
    EXPECT_REFUSED("typedef GANTRY_LOCAL int shared; shared a;", "'a'");
    EXPECT_REFUSED("struct s { GANTRY_LOCAL int a; };", "'a'");
    EXPECT_REFUSED("void f(GANTRY_LOCAL int a) {}", "'a'");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_group_item i, GANTRY_LOCAL int *a) {}", "k.c:1:", "parameter 'a'",
                   "gantry_scratch");
    EXPECT_OK(read_text("typedef GANTRY_LOCAL int shared;\n"
                        "GANTRY_LOCAL int *f(GANTRY_LOCAL int a[]) { shared *b[2], (*c)[4]; }"));
}

TEST(unbalanced_brackets_are_refused) {
    EXPECT_REFUSED("void f(void)\n{\n{}\n", "k.c:2:", "unbalanced brackets: this '{' is never closed");
    EXPECT_REFUSED("void f(void) {}\n}", "k.c:2:", "unbalanced brackets: this '}' closes nothing");
    EXPECT_REFUSED("void f(void) {\ng(;\n}", "k.c:2:", "unbalanced brackets: this '('", "'}' at k.c:3");
}

#define KERNEL_WITH(body) "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL float *x) {" body "}"

TEST(a_static_variable_that_may_be_written_is_refused) {
    static const char *const bodies[] = {KERNEL_WITH("static float t[4]; t[item.id[0]] = 1;"),
                                         KERNEL_WITH("static float t[4][2]; (t[1][0]) += 1;"),
                                         KERNEL_WITH("static int t; ++t;"),
                                         KERNEL_WITH("static struct { int n; } t; t.n--;"),
                                         KERNEL_WITH("static float t[4]; float *p = t; *p = 1;"),
                                         KERNEL_WITH("static float t[4]; gantry_atomic_add_f32((float *)&t[1], 1);"),
                                         "GANTRY_FUNCTION void f(void) { static float t[4]; t[0] = 1; }"};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) EXPECT_REFUSED(bodies[i], "'t' is static", "k.c:1");
    EXPECT_OK(read_text(KERNEL_WITH("static const float t[2] = {1, 2}; const float *p = t; *x = *p;")));
    EXPECT_OK(read_text(KERNEL_WITH("static int t[2] = {1, 2}; if (t[0]) ++*x; x[t[0]] = (3 & t[1]) * sizeof(t);"
                                    "{ int t = 0; t++; }")));
}

TEST(private_bytes_count_each_call) {
    EXPECT_OK(read_text(
        "float f(void); float g(void) { return f() + f(); } float f(void) { double t[100]; return 1; }" KERNEL_WITH(
            "uint32_t t[8192]; static const int table[999] = {0}; *x = g() + f();")));
    EXPECT_EQUAL(last.facts.kernels[0].private_bytes, 8 + 4 * 8192 + 3 * 800);
}
