#include <string.h>

#include "cli/support/spawn.h"

TEST(variables_are_listed) {
    test_write_file("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.const .f32 _ZN1a1wE[4];\n"
                             ".global .u32 calls;\n.global .b8 $str[2] = {65, 0};\n");
    EXPECT_PRINTS("inspect k.ptx", "constant          a::w: 16 bytes of f32\n  variable          calls: 4 bytes\n");
    const char *output = EXPECT_RUNS("inspect k.ptx --json");
    EXPECT_EQUAL(number_after(output, "\"bytes\""), 16);
    EXPECT(!strstr(output, "$str"));
}

TEST(parameters_leave_out_the_item) {
    EXPECT_PRINTS(
        "inspect samples.c --json",
        "{\"name\": \"saxpy\", \"kind\": \"range\", \"parameters\": [{\"name\": \"a\", \"size\": 4, \"type\": "
        "\"float\"}, {\"name\": \"x\", \"size\": 8, \"type\": \"pointer\"");
    EXPECT_PRINTS("inspect samples.c", "samples.c: portable, 8 kernels\n", "saxpy (range kernel)\n", "a: f32\n",
                  "x: pointer to const f32\n", "y: pointer to f32\n", "b: i16\n");
}

TEST(facts_are_for_each_kernel) {
    static const char *const facts[][2] = {
        {"\"saxpy\"", "\"uses_scratch\": \"no\", \"uses_grid_barrier\": \"no\""},
        {"\"reverse\"", "\"uses_scratch\": \"yes\", \"uses_grid_barrier\": \"no\""},
        {"\"roll_call\"", "\"uses_scratch\": \"no\", \"uses_grid_barrier\": \"yes\""},
    };
    const char *output = EXPECT_RUNS("inspect samples.c --json");
    for (int i = 0; i < 3; i++) {
        const char *kernel = strstr(output, facts[i][0]);
        EXPECT(kernel);
        EXPECT(strstr(kernel, facts[i][1]) == strstr(kernel, "\"uses_scratch\""));
    }
}

TEST(defines_and_include_folders_reach_the_source) {
    test_write_file("my headers/name.h", "#define NAME chosen\n");
    test_write_file("k.c", "#include <gantry/kernel.h>\n#include \"name.h\"\n"
                           "GANTRY_KERNEL void NAME(gantry_item item, TYPE value) {}\n");
    EXPECT_PRINTS("inspect k.c -I 'my headers' -DTYPE=double", "chosen (range kernel)", "value: f64");
    EXPECT_PRINTS("inspect k.c '-Imy headers' -D TYPE=uint16_t", "value: u16");
}

TEST(a_gpu_program_needs_no_gpu) {
    test_write_file("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n"
                             ".visible .entry fill(.param .u64 out, .param .f32 value)\n{\n    ret;\n}\n");
    EXPECT_PRINTS("inspect k.ptx --json", "\"format\": \"ptx\"", "\"name\": \"fill\", \"kind\": \"native\"",
                  "\"size\": 8", "\"size\": 4");
}

TEST(failures_have_the_librarys_reason) {
    EXPECT_FAILS("inspect missing.c", "file_not_found", "missing.c");
    test_write_file("bad.c", "#include <gantry/kernel.h>\n#error not today\n");
    EXPECT_FAILS("inspect bad.c", "invalid_program", "not today");
}
