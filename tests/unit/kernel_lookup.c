/* Finding a program's kernels by name, with no device. */
#include <inttypes.h>
#include <stdio.h>

#include "base/buffer.h"
#include "support/test.h"

#define PTX_START ".version 8.0\n.target sm_90\n.address_size 64\n"
#define ENTRY(symbol) ".visible .entry " symbol "()\n{\nret;\n}\n"

/* The listed name is `listed`, and both it and `asked` give a kernel that is called `name`. */
static void expect_kernel(gantry_program *program, uint32_t index, const char *listed, const char *asked,
                          const char *name) {
    const char *given;
    EXPECT_OK(gantry_program_get_kernel_name(program, index, &given));
    EXPECT_TEXT(given, listed);
    for (int i = 0; i < 2; i++) {
        gantry_kernel *kernel;
        gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
        EXPECT_OK(gantry_program_get_kernel(program, i ? asked : listed, &kernel));
        EXPECT_OK(gantry_kernel_get_info(kernel, &info));
        EXPECT_TEXT(info.name, name);
        gantry_kernel_release(kernel);
    }
}

TEST(overloads_go_by_symbol_and_spaces_dont_count) {
    static const char text[] = PTX_START ENTRY("_Z3addi") ENTRY("_Z4tileIfLi8EEvv") ENTRY("_Z3addf") ENTRY("_Z3addd");
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_create(NULL, "k.ptx", text, sizeof text - 1, NULL, &program));
    expect_kernel(program, 0, "_Z3addi", "_Z3addi", "add");
    expect_kernel(program, 1, "tile<float, 8>", "tile< float,8 >", "tile<float, 8>");
    expect_kernel(program, 3, "_Z3addd", "_Z3addd", "add");
    EXPECT_ERROR(gantry_program_get_kernel(program, "add", &kernel), "kernel_not_found", "_Z3addi or _Z3addf");
    EXPECT_ERROR(gantry_program_get_kernel(program, "", &kernel), "kernel_not_found", "_Z3addi, tile<float, 8>, ");
    gantry_program_release(program);
}

TEST(every_kernel_of_a_large_program) {
    enum { KERNELS = 20000 };
    gantry_buffer text = {0};
    gantry_buffer_append_text(&text, PTX_START);
    for (uint32_t i = 0; i < KERNELS; i++) gantry_buffer_format(&text, ENTRY("_ZN4blas6k%05" PRIu32 "Ev"), i);
    gantry_program *program;
    EXPECT_OK(gantry_program_create(NULL, "k.ptx", text.data, text.size, NULL, &program));
    gantry_buffer_free(&text);
    for (uint32_t i = 0; i < KERNELS; i++) {
        char name[32], symbol[32];
        snprintf(name, sizeof name, "blas::k%05" PRIu32, i);
        snprintf(symbol, sizeof symbol, "_ZN4blas6k%05" PRIu32 "Ev", i);
        expect_kernel(program, i, name, symbol, name);
    }
    gantry_program_release(program);
}
