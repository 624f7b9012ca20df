/* Finding the parameters that portable kernels aim atomics at, and refusing pinned memory for them. */
#include "core/pinned_atomics.h"

#include <stdio.h>

#include "portable_support.h"

/* The names of the parameters that the body aims atomics at. */
static const char *targets(const char *body) {
    static char text[2048], found[8];
    snprintf(text, sizeof text,
             "#include <gantry/kernel.h>\n"
             "#define ADD(p) gantry_atomic_add_u32(p, 1)\n"
             "typedef GANTRY_GLOBAL uint32_t word;\n"
             "typedef struct node { uint32_t count; word *elsewhere; GANTRY_GLOBAL struct node *next; } node;\n"
             "static void later(word *first, int by, word *second);\n"
             "static void bump(word *plain, word target[]) { *plain = 1; later(plain, 1, target + 1); }\n"
             "GANTRY_KERNEL void k(gantry_group_item item, word *a, word *b, const word *c, GANTRY_GLOBAL node *n, "
             "uint64_t i) {%s}\n"
             "static void later(word *first, int by, word *second) { if (by) *first = 0; ADD(second); }\n",
             body);
    EXPECT_OK(read_text(text));
    char *end = found;
    for (uint32_t i = 0; i < last.facts.kernels->parameter_count; i++)
        if (last.facts.kernels->parameters[i].is_atomic_target) *end++ = *last.facts.kernels->parameters[i].name;
    *end = '\0';
    return found;
}

TEST(a_pointer_is_followed_through_offsets_casts_variables_and_calls) {
    EXPECT_TEXT(targets("ADD(a); b[0] = c[0];"), "a");
    EXPECT_TEXT(targets("ADD(b + a[i]);"), "b");
    EXPECT_TEXT(targets("ADD(&a[b[i]]); ADD(&(b)[i]);"), "ab");
    EXPECT_TEXT(targets("ADD(&n->count);"), "n");
    EXPECT_TEXT(targets("ADD((word *)(&n[i].count));"), "n");
    EXPECT_TEXT(targets("word *p = a + 4, *q; q = p; *q = 0; q += 2; ADD(q);"), "a");
    EXPECT_TEXT(targets("bump(a, b);"), "b");
    EXPECT_TEXT(targets("*a = gantry_atomic_load_u32(c);"), "c");
}

TEST(other_memory_is_no_target) {
    EXPECT_TEXT(targets("GANTRY_LOCAL uint32_t *own = gantry_scratch(item); ADD(own + a[i]); b[i] = *own;"), "");
    EXPECT_TEXT(targets("ADD(n->elsewhere); ADD(&n->next->count); ADD(&n->elsewhere[i]); ADD(&(n->next)->count);"), "");
    EXPECT_TEXT(targets("ADD((n)->elsewhere); ADD((word *)i); ADD(a ? b : n->elsewhere);"), "");
    EXPECT_TEXT(targets("a = n->elsewhere; ADD(a);"), "");
    EXPECT_TEXT(targets("{ word *p = a; *p = 1; } { word *p = n->elsewhere; ADD(p); }"), "");
}

TEST(only_pinned_memory_for_a_target_is_refused) {
    gantry_kernel kernel = {0};
    char *memory[3], *inside;
    EXPECT_OK(gantry_device_open("cpu", &kernel.device));
    for (gantry_memory_kind kind = GANTRY_MEMORY_DEVICE; kind <= GANTRY_MEMORY_SHARED; kind++)
        EXPECT_OK(gantry_memory_allocate(kernel.device, kind, 64, (void **)&memory[kind]));
    EXPECT_TEXT(targets("ADD(b); *a = *c;"), "b");
    kernel.facts = *last.facts.kernels;
    inside = memory[GANTRY_MEMORY_PINNED] + 60;
    gantry_arg pinned = {&inside, sizeof inside, 0}, args[] = {pinned, pinned, pinned, pinned, pinned};
    EXPECT_OK(gantry_pinned_atomics_check(&kernel, args, 5));
    EXPECT_OK(gantry_pinned_atomics_check_one(&kernel, 5, 1, &pinned));

    kernel.device->facts.lacks_pinned_atomics = true;
    EXPECT_ERROR(gantry_pinned_atomics_check(&kernel, args, 5), "unsupported", "argument 1 ('b') of kernel 'k'",
                 "use shared or device memory");
    for (int kind = 0; kind < 3; kind++) {
        args[1].value = &memory[kind];
        EXPECT_EQUAL(gantry_pinned_atomics_check(&kernel, args, 5) != GANTRY_OK, kind == GANTRY_MEMORY_PINNED);
        EXPECT_OK(gantry_memory_free(kernel.device, memory[kind]));
    }
    gantry_device_release(kernel.device);
}
