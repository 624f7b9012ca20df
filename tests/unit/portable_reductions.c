/* Which range reductions the front end takes. The conformance suite runs them. */
#include <stdio.h>

#include "base/numbers.h"
#include "portable_support.h"

static gantry_status read_body(const char *body) {
    char text[2048];
    snprintf(text, sizeof text,
             "typedef struct { float *p; int at[2]; } box; float total[4]; GANTRY_CONSTANT int fixed = 1; int loose;\n"
             "void add(gantry_item it, float *p) { gantry_reduce_add(it, p, 1); }\n"
             "void own(gantry_item it, float *p) { add(it, p + it.id[0]); }\n"
             "void last(gantry_item it, float *p) { add(it, p + it.size[0]); }\n"
             "void four(gantry_item it, float *p) { add(it, p); add(it, p); add(it, p); add(it, p); }\n"
             "void sixteen(gantry_item it, float *p) { four(it, p); four(it, p); four(it, p); four(it, p); }\n"
             "float *row(float *p, int n) { return p + 4 * n; }\n"
             "float *either(float *p, int n) { if (n) return p; return p + 1; }\n"
             "GANTRY_KERNEL void k(gantry_item item, float *p, int *c, int n, box b, box *far) {\n"
             "int i = item.id[0]; %s\n}",
             body);
    return read_text(text);
}

TEST(a_sum_of_floats_takes_a_pointer_that_all_items_share) {
    static const char *const bodies[] = {"add(item, p);",
                                         "if (i) add(item, &p[2 * n + 1]);",
                                         "float *q = p + n / 3, *r; r = q + 1; add(item, r);",
                                         "add(item, n ? p : total + gantry_min(n, 3));",
                                         "add(item, b.p + b.at[n] + fixed);",
                                         "add(item, (float *)&far[n].at[1]);",
                                         "last(item, row(p, n));",
                                         "void (*f)(gantry_item, float *) = add; f(item, p);",
                                         "gantry_reduce_add_f64(item, (double *)p, i);"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(bodies); i++) {
        EXPECT_OK(read_body(bodies[i]));
        EXPECT_EQUAL(last.facts.kernels[0].reduction_count, 1);
        EXPECT(last.facts.kernels[0].uses & GANTRY_USES_ORDERED_SUM);
    }
}

TEST(and_no_other) {
    static const char *const bodies[] = {"add(item, p + i);",
                                         "own(item, p);",
                                         "add(item, row(p, i));",
                                         "add(item, either(p, i));",
                                         "add(item, p + *c);",
                                         "add(item, p + c[0]);",
                                         "add(item, far->p);",
                                         "add(item, p + loose);",
                                         "add(item, i ? p : p + 1);",
                                         "for (int j = 0; j < n; j++) add(item, p + j);",
                                         "for (;;) { add(item, p); p++; }",
                                         "float *q = p; if (i) q = total; add(item, q);",
                                         "if (i) n = 0; add(item, p + n);",
                                         "int *m = &n; *m = i; add(item, p + n);",
                                         "b.at[0] = i; add(item, p + b.at[0]);",
                                         "int *m = b.at; *m = i; add(item, p + b.at[0]);",
                                         "item.size[0] = i; last(item, p);",
                                         "union { gantry_item a, b; long c; } u = {item}; add(item, p + u.c);",
                                         "add(item, p + gantry_atomic_add(c, 1));",
                                         "float x; add(item, &x);",
                                         "\n#ifdef GANTRY_TARGET_CPU\nmine(n);\n#endif\nadd(item, p + n);"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(bodies); i++)
        EXPECT_ERROR(read_body(bodies[i]), "invalid_program", "k.c:2:", "kernel 'k'", "gantry_atomic_add");
}

TEST(where_order_cannot_show_any_pointer_will_do) {
    EXPECT_OK(read_body("gantry_reduce_add(item, c + i, 1); gantry_reduce_min(item, far[i].p, 1);"));
    EXPECT_EQUAL(last.facts.kernels[0].reduction_count, 2);
    EXPECT(!(last.facts.kernels[0].uses & GANTRY_USES_ORDERED_SUM));
    EXPECT(last.facts.kernels[0].parameters[1].is_atomic_target);
}

TEST(each_path_counts_towards_the_limit) {
    EXPECT_OK(read_body("sixteen(item, p); sixteen(item, p);"));
    EXPECT_EQUAL(last.facts.kernels[0].reduction_count, GANTRY_MAX_RANGE_REDUCTIONS);
    EXPECT_ERROR(read_body("sixteen(item, p); sixteen(item, p); add(item, p);"), "invalid_program", "at most 32");
    EXPECT_OK(read_body("n = sizeof(add(item, p), 1);"));
    EXPECT(!(last.facts.kernels[0].uses & GANTRY_USES_RANGE_REDUCTION));
}

TEST(misuse_is_refused) {
    EXPECT_ERROR(read_body("int x; gantry_reduce_add(item, &x, 1);"), "invalid_program", "global memory");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_group_item item, int *p) { gantry_reduce_add(item, p, 1); }",
                   "for range kernels");
    EXPECT_REFUSED("GANTRY_KERNEL void k(gantry_group_item g, int *p) { gantry_item i; gantry_reduce_add(i, p, 1); }",
                   "for range kernels");
}

TEST(so_are_calls_that_the_tree_does_not_show) {
    static const char *const bodies[] = {
        "\n#ifdef GANTRY_TARGET_CPU\nfor (mine a : n) add(item, p);\n#endif",
        "\n#ifdef GANTRY_TARGET_CPU\nfor (mine a : n) gantry_reduce_add_i32(item, c, 1);\n#endif"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(bodies); i++)
        EXPECT_ERROR(read_body(bodies[i]), "invalid_program", "only a device's compiler");
    EXPECT_REFUSED("void f(gantry_item i, int *p) { gantry_reduce_add(i, p, 1);\n"
                   "#ifdef GANTRY_TARGET_CPU\nif (*p) f(i, p);\n#endif\n}\n"
                   "GANTRY_KERNEL void k(gantry_item i, int *p) { f(i, p); }",
                   "recursion");
}
