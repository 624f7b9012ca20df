/* What the reader finds of a kernel's private memory and stores. To miss either would give wrong results on the CPU. */
#include <stdio.h>

#include "unit/portable_support.h"

static const char program[] = "enum { Y = 1 }; int loose[2];\n"
                              "typedef struct { int x, y; } pair;\n"
                              "typedef struct { pair first; struct { int v[2]; } inner; } box;\n"
                              "typedef union { int i; float f; } bits;\n"
                              "GANTRY_CONSTANT pair table[2] = {{.x = 1}};\n"
                              "GANTRY_FUNCTION pair swap(pair a) { pair b; b.x = a.y; b.y = a.x; return b; }\n"
                              "GANTRY_FUNCTION int pick(int i) { int own[2] = {0, i}; return own[i]; }\n"
                              "GANTRY_FUNCTION int relay(int i) { return pick(i); }\n"
                              "GANTRY_FUNCTION box fetch(const box *from) { return *from; }\n"
                              "GANTRY_FUNCTION int look(box copy, int i) { return copy.inner.v[i]; }\n"
                              "GANTRY_FUNCTION uint64_t along(gantry_item item, int i) { return item.id[i]; }\n"
                              "GANTRY_FUNCTION uint64_t first(gantry_item item) { return item.id[0]; }\n"
                              "GANTRY_FUNCTION void put(int *to) { *to = 1; }\n"
                              "GANTRY_KERNEL void other(gantry_item item, int *to) { *to = 1; }\n"
                              "void *memset(void *, int, size_t);\n"
                              "GANTRY_KERNEL void k(gantry_item item, int *p, box *b, int i, pair s) {\n%s\n}";

static void check(uint32_t bit, bool expected, const char *const *bodies) {
    for (; *bodies; bodies++) {
        char text[2048];
        snprintf(text, sizeof text, program, *bodies);
        EXPECT_OK(read_text(text));
        bool found = last.facts.kernels[1].uses & bit;
        if (found != expected) FAIL("%s in: %s", found ? "found" : "missed", *bodies);
    }
}

TEST(variables_with_addresses_are_private_memory) {
    check(GANTRY_USES_PRIVATE_MEMORY, true,
          LIST("int a[2];", "int a, (c)[2];", "typedef int row[2]; row a;", "box a;", "bits a;", "gantry_item a[2];",
               "struct { gantry_item inner; } a;", "struct { bits inner; } a;", "for (int a[2];;) ;",
               "i = ({ int a[2]; 1; });", "__typeof__(*b) a;", "intmax_t *a, c[2];",
               "\n#ifdef GANTRY_TARGET_CPU\np = __builtin_alloca(8);\n#endif\n"));
}

TEST(taking_an_address_makes_private_memory) {
    check(GANTRY_USES_PRIVATE_MEMORY, true,
          LIST("p = &i;", "p = &(i);", "p = &s.y;", "put(&i);", "p = (int *)&i;", "p = (int *)&p;", "(&s.x)[i];",
               "p = i ? p : &i;", "p = 1 + &i;", "p = (int *)(intmax_t)&i;", "&item.id[0];", "int *a = &i;"));
}

TEST(copies_and_items_can_be_private_memory) {
    check(GANTRY_USES_PRIVATE_MEMORY, true,
          LIST("(int[]){1, 2}[i];", "p = (int[2]){0};", "(i ? b[0] : b[1]).inner.v[i];", "item.id[i];",
               "item.size[1 - i];", "(item).id[i];", "i[item.id];", "*(item.id + i);",
               "gantry_item a = item; a.id[i] = 0;", "relay(i);", "fetch(b).inner.v[i];", "look(*b, i);",
               "along(item, i);"));
}

TEST(values_in_registers_are_not_private_memory) {
    check(GANTRY_USES_PRIVATE_MEMORY, false,
          LIST("", "p[item.id[0]] = item.size[Y];", "pair a = swap(s); i = swap(a).x;", "first(item);",
               "int *a = &p[i], *c = &(b->inner.v[i]);", "i = b[i].inner.v[i] + (&table[i])->x;",
               "i = i & 1 & (i + 1) & p[0] & i && i;", "while (isnan(NAN)) { if (true) break; else continue; }",
               "float a = fmaf(sqrtf(i), (float)i, sizeof(int[2]));", "box *a;", "gantry_f32x4 a = {1}; a *= a + i;",
               "(item).id[0];"));
}

TEST(a_second_store_is_found) {
    check(GANTRY_USES_SEVERAL_STORES, true,
          LIST("p[0] = 1; p[1] = 2;", "*p = *p = 1;", "*p += 1; p[i] <<= 1;", "p[0]++; --p[1];", "(*p)++; ++*p;",
               "*p++ = 1; *++p = 1;", "*(int *)b = 1; b[0].first.x = 1;", "++b->first.x; b->first.x--;",
               "if (i) *p = 1; *p = 2;", "if (i) ; else if (s.x) *p = 1; else ; *p = 2;", "if ((*p = 1)) *p = 2;",
               "*p = 1; if (i) return; *p = 2;", "*p = 1; while (i) return; *p = 2;",
               "*p = 1; i ? ({ i++; }) : 0; *p = 2;", "int a = *p = 1, c = *p = 2;", "*p = frexp(1.0, p);"));
}

TEST(a_store_that_may_repeat_counts_as_several) {
    check(GANTRY_USES_SEVERAL_STORES, true,
          LIST("for (;;) *p = 1;", "for (;; ++*p) ;", "while (p[0]--) ;", "do *p = 1; while (i);",
               "again: *p = 1; goto again;", "switch (i) { case 0: *p = 1; default: *p = 2; }", "for (;;) put(p);",
               "other(item, p); put(p);", "memset(p, 0, 8); *p = 1;"));
}

TEST(one_store_on_each_path_is_one_store) {
    check(GANTRY_USES_SEVERAL_STORES, false,
          LIST("p[i] += table[i].x;", "int a = 1, *c = p; a = i = 2; s.x *= 2; c++; --a; s.y++; *c = a;",
               "for (int a = 0; a < i; a++, s.x += 1) if (a >= 2) s.y -= p[a]; *p = s.y;", "*p = swap(s).x;",
               "if (i) *p = 1; else if (s.x == 1) *p = 2; else *p = 3;", "if (i) { *p = 1; return; } *p = 2;"));
}

TEST(stores_through_different_parameters_keep_their_order) {
    check(GANTRY_USES_SEVERAL_STORES, false,
          LIST("put(p);", "other(item, p);", "p[i] += 1; b[i].first.x += 2;", "*p = 1; b->first.x = table[i].x;"));
    check(GANTRY_USES_SEVERAL_STORES, true,
          LIST("i = b->first.x; *p = 1; b->first.y = i;", "*p = 1; b->first.x = p[1];", "put(p); b->first.x = 1;",
               "b->first.x = 1; put(p);", "*p = 1; i = fetch(b).first.x; b->first.y = i;",
               "int *a = i ? p : &b->first.x; *p = 1; *a = 2;", "*p = b->first.x = 1; b->first.y = 2;",
               "loose[0] = 1; *p = 2;", "p[0] = (p[1] = 1, b->first.x = 2);"));
}

TEST(only_a_loaded_or_made_pointer_may_lead_anywhere) {
    check(GANTRY_USES_ADDRESSES, true, LIST("*(int *)(uint64_t)i = 1;", "**(int **)p = 1;", "*(int *)4096 = 1;"));
    check(GANTRY_USES_ADDRESSES, false, LIST("*p = (uint64_t)p % 16;", "int *a = i ? p : NULL; *a = b->first.x;"));
}
