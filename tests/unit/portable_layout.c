/* Each type here is compiled by the host's compiler and also read as text, and the two must agree. */
#include "portable_support.h"

#include <stdio.h>

#define EXPECT_LAYOUT(...)                                   \
    do {                                                     \
        __VA_ARGS__;                                         \
        expect_layout(#__VA_ARGS__, sizeof(T), _Alignof(T)); \
    } while (0)

#define EXPECT_CONSTANT(...) expect_layout("typedef struct { char a[" #__VA_ARGS__ "]; } T", (size_t)(__VA_ARGS__), 1)

static gantry_status read_with(const char *declarations, const char *parameter) {
    char text[1024];
    snprintf(text, sizeof text, "%s;\nGANTRY_KERNEL void k(gantry_item item, char first, %s) {}", declarations,
             parameter);
    return read_text(text);
}

static void expect_layout(const char *declarations, size_t size, size_t alignment) {
    EXPECT_OK(read_with(declarations, "T value"));
    const gantry_parameter_facts *value = &last.facts.kernels[0].parameters[1];
    if (value->size != size || value->offset != alignment)
        FAIL("%s: size %u and alignment %u, not %zu and %zu", declarations, value->size, value->offset, size,
             alignment);
    EXPECT_EQUAL(last.facts.kernels[0].argument_bytes, alignment + size);
}

TEST(scalars) {
    EXPECT_LAYOUT(typedef _Bool T);
    EXPECT_LAYOUT(typedef short unsigned int T);
    EXPECT_LAYOUT(typedef unsigned T);
    EXPECT_LAYOUT(typedef long T);
    EXPECT_LAYOUT(typedef long int signed long T);
    EXPECT_LAYOUT(typedef double T);
    EXPECT_LAYOUT(typedef size_t U; typedef const U T);
    EXPECT_LAYOUT(typedef enum {A = -1, B} T);
    EXPECT_LAYOUT(typedef char(*T)[100]);
}

TEST(records) {
    EXPECT_LAYOUT(typedef struct {
        double a;
        char b;
    } T);
    EXPECT_LAYOUT(typedef struct {
        char a, *b, c[3];
        int16_t d;
    } T);
    EXPECT_LAYOUT(typedef union {
        char a[9];
        int b;
    } T);
    EXPECT_LAYOUT(
        struct inner {
            int a;
            char b;
        };
        typedef struct {
            char a;
            struct inner b[3][2];
            char c;
        } T);
    EXPECT_LAYOUT(typedef struct node T; struct node {
        T *next;
        char a;
    });
    EXPECT_LAYOUT(typedef struct {
        char a;
        union {
            long b;
            struct {
                char c[11];
            };
        };
        char d;
    } T);
    EXPECT_LAYOUT(typedef struct {
        char (*a[3])(int);
        char(b)[2];
        _Static_assert(1, "a");
    } T);
    EXPECT_LAYOUT(typedef float row[3]; typedef struct {
        row a[2], b;
        enum { C, D } c;
        char d[D + 4];
    } T);
}

TEST(alignment_and_packing) {
    EXPECT_LAYOUT(typedef struct {
        char a;
        _Alignas(16) char b;
    } T);
    EXPECT_LAYOUT(typedef struct {
        char a;
        _Alignas(double) char b, c;
    } T);
    EXPECT_LAYOUT(typedef struct { char a, b __attribute__((aligned(8))), c; } T);
    EXPECT_LAYOUT(typedef struct {
        char a;
        int b __attribute__((aligned(2)));
    } T);
    EXPECT_LAYOUT(typedef struct {
        char a;
        int b __attribute__((packed));
        short c;
    } T);
    EXPECT_LAYOUT(typedef struct __attribute__((packed)) {
        char a;
        long b;
    } T);
    EXPECT_LAYOUT(typedef struct {
        char a;
        long b;
    } __attribute__((__packed__, aligned(2 * 2))) T);
    EXPECT_LAYOUT(typedef struct __attribute__((packed)) {
        char a;
        int b __attribute__((aligned(2)));
    } T);
    EXPECT_LAYOUT(
        struct in {
            char a;
            int b;
        };
        typedef struct __attribute__((packed)) {
            char a;
            struct in b;
        } T);
    EXPECT_LAYOUT(typedef struct { float a[3]; } __attribute__((aligned(16))) T);
    EXPECT_LAYOUT(typedef struct { float a[3]; } T __attribute__((aligned(16))));
    EXPECT_LAYOUT(typedef long loose __attribute__((aligned(2))); typedef struct {
        char a;
        loose b;
    } T);
    EXPECT_LAYOUT(typedef int wide __attribute__((aligned(16))); typedef struct {
        char a;
        wide b;
    } T);
}

TEST(constant_expressions_have_cs_types) {
    EXPECT_CONSTANT(sizeof(long[3]) / _Alignof(short) + sizeof(char *));
    EXPECT_CONSTANT(~0U >> 28);
    EXPECT_CONSTANT(~0UL >> 58);
    EXPECT_CONSTANT(0xFFFFFFFF + 3);
    EXPECT_CONSTANT((4294967295 + 3) >> 30);
    EXPECT_CONSTANT((-1L < 1U) + 1);
    EXPECT_CONSTANT((uint8_t)300 + (int8_t)255 + (_Bool)7);
    EXPECT_CONSTANT('b' - 'a' ? 5 : 6);
    EXPECT_LAYOUT(enum {A = 3, B, C = B * 2}; typedef struct { char a[C]; } T);
    EXPECT_LAYOUT(static const short t[5][2]; typedef struct { char a[sizeof t / sizeof(t[0]) + sizeof *t]; } T);
}

TEST(a_functions_own_types_end_with_it) {
    expect_layout("typedef struct s { int a; } T; void f(void) { typedef char T; struct s { char a; } b; }", 4, 4);
}

/* Refused by value, while a pointer to it is fine. */
static void expect_no_layout(const char *declarations, const char *reason) {
    EXPECT_ERROR(read_with(declarations, "T value"), "invalid_program", "parameter 'value' of kernel 'k'", reason);
    EXPECT_OK(read_with(declarations, "T *pointer"));
    EXPECT_EQUAL(last.facts.kernels[0].parameters[1].element_size, 0);
}

TEST(what_has_no_layout_is_refused_only_when_it_is_needed) {
    expect_no_layout("struct a { int flag : 1; }; typedef struct { struct a b[2]; } T", "a bit-field 'flag' (k.c:1)");
    expect_no_layout("#ifdef GANTRY_TARGET_CPU\ntypedef struct { float4 a; } T\n#endif\n", "the unknown type 'float4'");
    expect_no_layout("typedef struct {} T", "an empty struct");
    expect_no_layout("typedef struct { int a; int b[]; } T", "a flexible array 'b'");
    expect_no_layout("typedef gantry_item T", "only the first parameter");
    expect_no_layout("#pragma pack(push, 1)\ntypedef struct { int a; } T;\n#pragma pack(pop)\n", "#pragma pack");
    expect_no_layout("#pragma pack(2)\n#pragma pack(push, 1)\n#pragma pack(pop)\ntypedef struct { int a; } T",
                     "#pragma pack");
}

TEST(bit_fields_and_enums) {
    EXPECT_CONSTANT(sizeof(struct {
        char a;
        int b : 20, c : 5;
        long : 0;
        char d : 1;
    }));
    EXPECT_CONSTANT(sizeof(struct __attribute__((packed)) {
        char a : 7;
        long b : 60;
    }));
    EXPECT_CONSTANT(_Alignof(struct {
        char a;
        long : 3;
    }));
    EXPECT_LAYOUT(typedef enum __attribute__((packed)){A = -1, B = 128} T);
    expect_layout("typedef enum { BIG = 1L << 32 } T", 8, 8);
}

TEST(packing_ends) {
    expect_layout("#pragma pack(push, 1)\n#pragma pack(pop)\ntypedef struct { char a; int b; } T", 8, 4);
    expect_layout("#pragma pack(1)\n#pragma pack()\ntypedef struct { char a; int b; } T", 8, 4);
}
