/* The variants of what nvcc really writes, through its assembler. */
#include <string.h>

#include "assemble.h"
#include "base/file.h"
#include "ptx/facts.h"
#include "ptx/variant.h"
#include "support/test.h"

static uint64_t find_any(void *found, const char *name) {
    ++*(uint32_t *)found;
    return 0x7f0000000000 + 256 * strlen(name);
}

static void expect_variants(const char *path) {
    gantry_buffer text = {0};
    gantry_arena arena = {0};
    gantry_program_facts facts;
    EXPECT_OK(gantry_file_read(path, GANTRY_MAX_BINARY_BYTES, &text));
    gantry_source ptx = {.path = path, .data = text.data, .size = text.size};
    EXPECT_OK(gantry_ptx_read(&ptx, &arena, &facts));
    uint32_t variables = 0;
    EXPECT_EQUAL(facts.kernel_count, 4);
    for (uint32_t i = 0; i < facts.kernel_count; i++) {
        const gantry_kernel_facts *kernel = &facts.kernels[i];
        EXPECT_EQUAL(kernel->grid,
                     strcmp(kernel->name, "through_a_pointer") ? GANTRY_GRID_MOVES : GANTRY_GRID_UNSEEN_CALLS);
        if (kernel->grid != GANTRY_GRID_MOVES) continue;
        gantry_buffer variant = {0};
        EXPECT_OK(gantry_ptx_variant_make(&ptx, kernel->symbol, find_any, &variables, &variant));
        EXPECT(!strstr(variant.data, "ctaid.y") && !strstr(variant.data, "ctaid.z") &&
               !strstr(variant.data, "%nctaid"));
        expect_assembles(variant.data, kernel->name);
        gantry_buffer_free(&variant);
    }
    EXPECT(variables >= 6);
    gantry_arena_free(&arena);
    gantry_buffer_free(&text);
}

TEST(with_line_information) {
    expect_variants(TEST_BINARY_DIR "/tests/nvcc/grids-lineinfo.ptx");
}

TEST(for_debugging) {
    expect_variants(TEST_BINARY_DIR "/tests/nvcc/grids-G.ptx");
}
