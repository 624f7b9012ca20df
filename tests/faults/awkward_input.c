/* Kernel files with a byte-order mark, CRLF, Latin-1 comments, no last newline and an upper-case extension, under paths
 * and with defines that a shell would mangle, through each compiler. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/support/arrays.h"
#include "cli/support/spawn.h"

#define STRING "\"a b;$(touch x)`touch y`\""
#define OPTIONS " -DT=int '-DS=" STRING "'"

/* The harness can quote a word with spaces, but none that also has an apostrophe. */
static const char *const folders[] = {"my \"caf\xc3\xa9\" $(touch z) & co", "it's\\l\xe9,%s=1;"};

static void write_program(const char *folder, const char *extension, const char *head, const char *last_line) {
    char text[512];
    snprintf(text, sizeof text,
             "\xef\xbb\xbf/* caf\xe9 */\r\n#include \"own.h\"\r\n%s {\r\n"
             "    typedef char is_whole[sizeof(S) == %zu ? 1 : -1];\r\n"
             "    *out = FORTY + TWO * (T)sizeof(is_whole); %s } // na\xefve",
             head, sizeof STRING - 2, last_line);
    test_write_file(formatted("%s/k.%s", folder, extension), text);
    test_write_file(formatted("%s/own.h", folder),
                    "// caf\xe9\r\n#ifdef GANTRY_TARGET_CPU\r\n#include <gantry/kernel.h>\r\n#endif\r\n#include "
                    "\"far.h\"\r\n#define FORTY \\\r\n 40\r\n");
    test_write_file(formatted("%s/far/far.h", folder), "#define TWO 2");
}

static const char *command_for(const char *verb, const char *folder, const char *extension, const char *rest) {
    const char *quote = strchr(folder, ' ') ? "'" : "";
    return formatted("%s %s%s/k.%s%s -I %s%s/far%s %s" OPTIONS, verb, quote, folder, extension, quote, quote, folder,
                     quote, rest);
}

static void expect_nothing_else_made(void) {
    DIR *directory = opendir(test_directory());
    EXPECT(directory);
    int count = 0;
    while (readdir(directory)) count++;
    closedir(directory);
    EXPECT_EQUAL(count, 5); /* with ., .. and samples.c */
}

/* With no device the file is only inspected. */
static void expect_read(const char *extension, const char *head, const char *device) {
    char launch[100];
    snprintf(launch, sizeof launch, "k --range 1 out=out.npy:i32:1 --device %s", device ? device : "");
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        const char *verb = device ? "run" : "inspect", *rest = device ? launch : "";
        write_program(folders[i], extension, head, "");
        command_result result = spawn_gantry(command_for(verb, folders[i], extension, rest));
        if (strstr(result.errors, "compiler_not_found") || strstr(result.errors, "device_not_found"))
            test_skip("needs this language's compiler");
        if (result.status) FAIL("%s: %s", folders[i], result.errors);
        const int32_t answer = 42;
        if (device) EXPECT_ARRAY("out.npy", "<i4", "(1,)", &answer, sizeof answer);
        if (!device) EXPECT_CONTAINS(result.output, "1 kernel");
        remove(path_of("out.npy"));

        /* A compiler prints nothing itself, and the line is the user's own. */
        write_program(folders[i], extension, head, "undeclared();");
        result = spawn_gantry(command_for(verb, folders[i], extension, rest));
        EXPECT_EQUAL(result.status, 1);
        EXPECT_TEXT(result.output, "");
        EXPECT_CONTAINS(result.errors, "undeclared");
        EXPECT(strstr(result.errors, formatted("k.%s:5", extension)) ||
               strstr(result.errors, formatted("k.%s(5)", extension)));
    }
    expect_nothing_else_made();
}

static const char cuda_head[] = "__global__ void k(T *out)", opencl_head[] = "__kernel void k(__global T *out)";

TEST(host_portable_source) {
    expect_read("C", "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL T *out)", "cpu");
}

TEST(host_cuda_source) {
    expect_read("CU", cuda_head, "cpu");
}

TEST(nvrtc_source) {
    expect_read("CU", cuda_head, NULL);
}

TEST(hip_source) {
    expect_read("HIP", cuda_head, NULL);
}

TEST(opencl_c_with_no_device) {
    expect_read("CL", opencl_head, NULL);
}

TEST(opencl_c_on_a_device) {
    expect_read("CL", opencl_head, "opencl:0");
}

TEST(nvrtc_and_the_cpu_heed_ndebug) {
    test_require_cxx();
    test_write_file("k.cu", "__global__ void k() { assert(undeclared); }");
    EXPECT_RUNS("run k.cu k --range 1 -DNDEBUG");
    if (strstr(spawn_gantry("inspect k.cu").errors, "compiler_not_found")) test_skip("needs NVRTC");
    EXPECT_RUNS("inspect k.cu -DNDEBUG");
}

TEST(host_files_past_the_limits_are_refused) {
    static const struct {
        const char *name, *start;
        off_t bytes;
    } files[] = {{"k.c", "#include <gantry/kernel.h>\n", (64 << 20) + 1},
                 {"k.cu", "__global__ void k() {}\n", (64 << 20) + 1},
                 {"k.cubin", "\177ELF", (1 << 30) + 1}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        EXPECT(truncate(test_write_file(files[i].name, files[i].start), files[i].bytes) == 0);
        char limit[64];
        snprintf(limit, sizeof limit, "limit of %jd bytes", (intmax_t)files[i].bytes - 1);
        EXPECT_FAILS(formatted("inspect %s", files[i].name), "invalid_program", limit);
    }
}
