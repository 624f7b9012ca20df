/* The fields of the structs that portable kernels take. */
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "support/test.h"

/* Each is "name@offset", its type's letter and size, and its count. */
static void expect_fields(const char *declarations, const char *parameter, const char *expected) {
    char source[1024];
    snprintf(source, sizeof source, "#include <gantry/kernel.h>\n%s\nGANTRY_KERNEL void k(gantry_item item, %s) {}",
             declarations, parameter);
    gantry_program *program;
    gantry_kernel *kernel;
    gantry_parameter_info info = GANTRY_INIT(gantry_parameter_info);
    gantry_field_info field = GANTRY_INIT(gantry_field_info);
    EXPECT_OK(gantry_program_create(NULL, "k.c", source, strlen(source), NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "k", &kernel));
    EXPECT_OK(gantry_kernel_get_parameter(kernel, 0, &info));
    gantry_buffer text = {0};
    for (uint32_t i = 0; i < info.field_count; i++) {
        EXPECT_OK(gantry_kernel_get_field(kernel, 0, i, &field));
        gantry_buffer_format(&text, "%s%s@%u %c%ux%u", i ? ", " : "", field.name, field.offset, "?iufp"[field.type],
                             field.size, field.count);
    }
    EXPECT_TEXT(gantry_buffer_text(&text), expected);
    EXPECT_ERROR(gantry_kernel_get_field(kernel, 0, info.field_count, &field), "invalid_argument", "field");
    EXPECT_ERROR(gantry_kernel_get_field(kernel, 1, 0, &field), "invalid_argument", "parameter 1");
    gantry_buffer_free(&text);
    gantry_kernel_release(kernel);
    gantry_program_release(program);
}

TEST(members_by_value_and_through_pointers) {
    static const char declaration[] = "struct s { uint8_t a; double b; int16_t c[2][3]; GANTRY_GLOBAL float *d; };";
    static const char fields[] = "a@0 u1x1, b@8 f8x1, c@16 i2x6, d@32 p8x1";
    expect_fields(declaration, "struct s x", fields);
    expect_fields(declaration, "GANTRY_GLOBAL const struct s (*x)[4]", fields);
    expect_fields(declaration, "GANTRY_GLOBAL struct s **x", "");
}

TEST(attributes_move_them) {
    expect_fields("struct s { char a; int b; } __attribute__((packed));", "struct s x", "a@0 i1x1, b@1 i4x1");
    expect_fields("struct s { char a; _Alignas(16) int b; };", "struct s x", "a@0 i1x1, b@16 i4x1");
}

TEST(inner_structs_are_opened_and_unions_are_not) {
    expect_fields("struct in { float a; char b; }; struct s { struct in p[2]; union { int i; float f; } u; int z; };",
                  "struct s x", "@0 f4x1, @4 i1x1, @8 f4x1, @12 i1x1, u@16 ?4x1, z@20 i4x1");
    expect_fields("union u { int i; float f; };", "union u x", "");
}

TEST(what_has_no_layout_or_too_many_fields_shows_none) {
    expect_fields("struct s { int a; int b : 3; };", "GANTRY_GLOBAL struct s *x", "");
    expect_fields("struct in { int a; }; struct s { struct in many[100000000]; };", "GANTRY_GLOBAL struct s *x", "");
}
