/* `gantry lower` as a user meets it: its report, its refusals, and what it leaves on disk. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/support/spawn.h"

#define PLACEHOLDER "@__sycl_dynamicLocalMemoryPlaceholder"
#define DECLARED "declare ptr addrspace(3) " PLACEHOLDER "()\n"
#define CALLED "  %memory = call ptr addrspace(3) " PLACEHOLDER "()\n"
#define KERNEL(convention, body) "define " convention "_kernel void @first(ptr %p) {\n" body "  ret void\n}\n"
#define SAMPLE(convention) \
    DECLARED KERNEL(convention, CALLED) "define " convention "_kernel void @second() {\n  ret void\n}\n"

/* Lasts until the next call. */
static const gantry_buffer *content_of(const char *path) {
    static gantry_buffer content;
    gantry_buffer_truncate(&content, 0);
    EXPECT_OK(gantry_file_read(path, SIZE_MAX / 2, &content));
    return &content;
}

static void write_bytes(const char *name, const char *bytes, size_t size) {
    FILE *file = fopen(path_of(name), "wb");
    EXPECT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void expect_refused(const char *ir, const char *output, const char *reason, const char *part) {
    test_write_file("in.ll", ir);
    test_write_file(output, "precious");
    char line[64];
    snprintf(line, sizeof line, "lower in.ll -o %s", output);
    EXPECT_FAILS(line, reason, part);
    EXPECT_TEXT(content_of(path_of(output))->data, "precious");
}

TEST(reports_each_kernel) {
    test_write_file("in.ll", SAMPLE("ptx"));
    EXPECT_PRINTS("lower in.ll -o 'a; b.ptx'", "a; b.ptx", "yes      first\n", "no       second\n");
    EXPECT_TEXT(EXPECT_RUNS("lower --json -o out.ll in.ll"),
                "{\"output\": \"out.ll\", \"kernels\": [{\"name\": \"first\", \"uses_scratch\": \"yes\"}, "
                "{\"name\": \"second\", \"uses_scratch\": \"no\"}]}\n");
    EXPECT_FAILS("lower in.ll -o in.ll", "usage", "would replace");
    /* The code never touches the memory, so only the marker says so. */
    EXPECT_PRINTS("inspect 'a; b.ptx' --json", "\"uses_scratch\": \"yes\"", "\"uses_scratch\": \"no\"");
    EXPECT_PRINTS("lower --help", "--architecture NAME", "Examples:\n  gantry lower ");
}

TEST(hides_only_the_parameter_that_it_added) {
    test_write_file("in.ll", DECLARED "@other = alias void (), ptr @helper\n"
                                      "define spir_func void @helper() {\n" CALLED "  ret void\n}\n"
                                      "define spir_kernel void @both(ptr addrspace(3) %own) {\n"
                                      "  call spir_func void @other()\n  ret void\n}\n"
                                      "define spir_kernel void @plain(ptr addrspace(3) %mine) {\n  ret void\n}\n");
    EXPECT_RUNS("lower in.ll -o out.spv");
    EXPECT(!strstr(EXPECT_PRINTS("inspect out.spv --json", "\"own\"", "\"mine\""), "\"scratch\""));
}

TEST(usage) {
    test_write_file("in.ll", SAMPLE("ptx"));
    EXPECT_USAGE("lower in.ll", "-o OUT");
    EXPECT_USAGE("lower -o out.ll", "IN");
    EXPECT_USAGE("lower in.ll -o out.cubin", "must end in .ll");
    EXPECT_FAILS("lower missing.ll -o out.ll", "file_not_found", "missing.ll");
    EXPECT_FAILS("lower in.ll -o missing/out.ll", "file_not_found", "missing/out.ll");
    EXPECT(!file_exists("out.ll") && !file_exists("out.cubin"));
}

TEST(architectures) {
    test_write_file("amd.ll", SAMPLE("amdgpu"));
    EXPECT_USAGE("lower amd.ll -o out.o", "--architecture gfx942");
    EXPECT_FAILS("lower amd.ll -o out.o --architecture sm_90", "unsupported", "no AMDGPU architecture 'sm_90'");
    EXPECT_RUNS("lower amd.ll -o named.bc --architecture gfx90a");
    EXPECT_RUNS("lower named.bc -o out.co");
    EXPECT(memmem(content_of(path_of("out.co"))->data, content_of(path_of("out.co"))->size, "gfx90a", 6));
    EXPECT_FAILS("lower named.bc -o out.o --architecture gfx942", "invalid_program", "for gfx90a, not gfx942");
    test_write_file("nvptx.ll", SAMPLE("ptx"));
    EXPECT_RUNS("lower nvptx.ll -o out.ptx --architecture sm_90");
    EXPECT_CONTAINS(content_of(path_of("out.ptx"))->data, ".target sm_90");
    test_write_file("spir.ll", SAMPLE("spir"));
    EXPECT_USAGE("lower spir.ll -o out.spv --architecture sm_90", "takes no --architecture");
}

TEST(input_that_is_no_ir) {
    expect_refused("int main;", "out.ll", "invalid_program", "in.ll:1:1");
    expect_refused("", "out.ll", "invalid_program", "neither a target triple nor a kernel");
#define UNDOMINATED KERNEL("ptx", "  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n")
    expect_refused(UNDOMINATED, "out.ll", "invalid_program", "does not dominate");
    /* With this flag the parser itself verifies, and gives up fatally. */
    test_write_file("in.ll", UNDOMINATED "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n");
    command_result result = spawn_gantry("lower in.ll -o out.ll --json");
    EXPECT_EQUAL(result.status, 1);
    EXPECT_CONTAINS(result.output, "invalid_program");

    test_write_file("in.ll", SAMPLE("ptx"));
    EXPECT_RUNS("lower in.ll -o whole.bc");
    const gantry_buffer *whole = content_of(path_of("whole.bc"));
    write_bytes("cut.bc", whole->data, whole->size / 8 * 4);
    EXPECT_FAILS("lower cut.bc -o out.ll", "invalid_program", "cut.bc");
}

TEST(misuses_of_the_placeholder) {
    expect_refused(DECLARED KERNEL("ptx", "  store ptr " PLACEHOLDER ", ptr %p\n"), "out.ll", "invalid_program",
                   "plain call");
    expect_refused("define ptr " PLACEHOLDER "() {\n  ret ptr null\n}\n" KERNEL("ptx", ""), "out.ll", "invalid_program",
                   "has a body");
    expect_refused(DECLARED KERNEL("spir", "  call i32 " PLACEHOLDER "()\n"), "out.ll", "invalid_program",
                   "must return ptr addrspace(3)");
    expect_refused(DECLARED KERNEL("ptx", "  call ptr " PLACEHOLDER "(i64 3)\n"), "out.ll", "invalid_program",
                   "power of 2");
    expect_refused(PLACEHOLDER "_GV = global i32 0\n" SAMPLE("ptx"), "out.ll", "invalid_program", "_GV exists");
}

TEST(what_a_target_cannot_do) {
    expect_refused("target triple = \"x86_64-linux-gnu\"", "out.ll", "unsupported", "x86_64");
    expect_refused(SAMPLE("ptx"), "out.spv", "unsupported", "can become .ll, .bc or .ptx");
    expect_refused(DECLARED "declare void @elsewhere()\n@table = global [2 x ptr] [ptr @helper, ptr @elsewhere]\n"
                            "define void @helper() {\n" CALLED "  ret void\n}\n" KERNEL("spir", "  call void %p()\n"),
                   "out.ll", "unsupported", "'elsewhere'");
    expect_refused("@cycle = addrspace(1) global ptr addrspace(1) @cycle\n" SAMPLE("ptx"), "out.ptx", "invalid_program",
                   "LLVM");
    test_write_file("in.ll", "declare void @elsewhere()\n" KERNEL("amdgpu", "  call void @elsewhere()\n"));
    EXPECT_FAILS("lower in.ll -o out.hsaco --architecture gfx942", "invalid_program", "undefined symbol: elsewhere");
    EXPECT_PRINTS("lower in.ll -o out.o --architecture gfx942", "unknown  first");
}

/* Runs a copy of the command, which has beside it only what the test has put there. */
static const char *failure_of_copy(void) {
    char command[PATH_MAX], output[PATH_MAX];
    snprintf(command, sizeof command, "%s", path_of("gantry"));
    snprintf(output, sizeof output, "%s", path_of("out.ll"));
    const gantry_buffer *original = content_of(GANTRY_COMMAND);
    write_bytes("gantry", original->data, original->size);
    EXPECT(chmod(command, 0700) == 0);
    const char *const arguments[] = {command, "lower", "in.ll", "-o", output, NULL};
    gantry_process_outcome outcome;
    EXPECT_OK(gantry_process_run(arguments, path_of("log"), &outcome));
    EXPECT_EQUAL(outcome, GANTRY_PROCESS_FAILED);
    EXPECT(!file_exists("out.ll"));
    return content_of(path_of("log"))->data;
}

TEST(without_llvm) {
    const char *failure = failure_of_copy();
    EXPECT_CONTAINS(failure, "compiler_not_found");
    EXPECT_CONTAINS(failure, "install llvm-22-dev");
}

TEST(when_llvm_crashes) {
    EXPECT(chmod(test_write_file("gantry-lower", "#!/bin/sh\nulimit -c 0\nkill -ABRT $$\n"), 0700) == 0);
    EXPECT_CONTAINS(failure_of_copy(), "invalid_program: LLVM crashed on in.ll");
}
