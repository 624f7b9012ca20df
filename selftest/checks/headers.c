/* Which headers a program gets, in each language that the device runs. */
#include "harness/check.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK "\xEF\xBB\xBF"

/* Each kernel gives ANSWER. */
static const struct {
    const char *file;
    gantry_format format;
    const char *kernel;
} languages[] = {
    {"main.c", GANTRY_FORMAT_PORTABLE,
     "#include <gantry/kernel.h>\n"
     "GANTRY_KERNEL void answer(gantry_item item, GANTRY_GLOBAL uint32_t *result) { result[item.id[0]] = ANSWER; }\n"},
    {"main.cu", GANTRY_FORMAT_CUDA,
     "extern \"C\" __global__ void answer(unsigned *result) { *result = ANSWER; }\n"
     "template <class T> __global__ void later(T *result) { *result = ANSWER; }\n"},
    {"main.hip", GANTRY_FORMAT_HIP,
     "extern \"C\" __global__ void answer(unsigned *result) { *result = ANSWER; }\n"
     "template <class T> __global__ void later(T *result) { *result = ANSWER; }\n"},
    {"main.cl", GANTRY_FORMAT_OPENCL, "kernel void answer(global uint *result) { *result = ANSWER; }\n"}};

static void remove_path(void *path) {
    remove(path);
}

static char *temporary_directory(void) {
    const char *parent = getenv("TMPDIR");
    char *path = check_format("%s/gantry-conformance-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    if (!mkdtemp(path)) FAIL("cannot make %s", path);
    return check_own(path, remove_path);
}

static const char *write_file(const char *directory, const char *name, const char *text) {
    char *path = check_own(check_format("%s/%s", directory, name), remove_path);
    FILE *file = fopen(path, "w");
    if (!file) FAIL("cannot create %s", path);
    bool written = fputs(text, file) >= 0;
    if (fclose(file) != 0 || !written) FAIL("cannot write %s", path);
    return path;
}

/* Writes the check's own file, as these lines and then its kernels. */
static const char *write_main(const char *directory, const char *lines) {
    size_t i = 0;
    while (strcmp(languages[i].file, check_file()) != 0) i++;
    if (!(check_device_info()->formats >> languages[i].format & 1)) check_skip("the device doesn't run this language");
    if (languages[i].format == GANTRY_FORMAT_CUDA) check_require_cuda_source();
    return write_file(directory, check_file(), check_format("%s%s", lines, languages[i].kernel));
}

static gantry_program *load(const char *path, const char *searched) {
    gantry_program_options options = {sizeof options, .include_directories = (const char *const[]){searched, NULL}};
    gantry_program *program;
    EXPECT_OK(gantry_program_load(check_device(), path, &options, &program));
    return check_own_program(program);
}

static uint32_t run(gantry_program *program, const char *kernel) {
    uint32_t *result = check_zeros(sizeof *result);
    RUN(check_kernel(program, kernel), GANTRY_RANGE(1), GANTRY_ARGS(result));
    return check_read_word(result);
}

static bool is_from_cache(gantry_program *program) {
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_get_info(program, &info));
    return info.from_cache;
}

static uint64_t count_cache_entries(void) {
    gantry_folder_info cache = GANTRY_INIT(gantry_folder_info);
    EXPECT_OK(gantry_cache_get_info(&cache));
    return cache.entries;
}

static void return_to_folder(void *descriptor) {
    if (fchdir(*(int *)descriptor) != 0) perror("fchdir");
    close(*(int *)descriptor);
}

static void enter_folder(const char *path) {
    int *former = check_host_memory(sizeof *former);
    *former = open(".", O_RDONLY | O_CLOEXEC);
    EXPECT(*former >= 0);
    check_own(former, return_to_folder);
    EXPECT(chdir(path) == 0);
}

/* A neighbour comes before an include folder, and the working folder plays no part. */
static void search_and_edit(void) {
    const char *own = temporary_directory(), *searched = temporary_directory(), *working = temporary_directory();
    const char *path = write_main(own, "#include \"tens.h\"\n#include <units.h>\n#define ANSWER 10 * TENS + UNITS\n");
    write_file(own, "tens.h", MARK "#pragma once\r\n#include \"tens.h\"\r\nenum { TENS = 4 };");
    write_file(searched, "tens.h", "#define TENS 9\n");
    write_file(searched, "units.h", "#include \"inner.h\"\n");
    write_file(searched, "inner.h", MARK "#define UNITS 2\n");
    write_file(working, "tens.h", "#define TENS 7\n");
    write_file(working, "units.h", "#define UNITS 7\n");
    enter_folder(working);
    uint64_t entries = count_cache_entries();
    EXPECT_EQUAL(run(load(path, searched), "answer"), 42);

    /* The cache's folder may be one that can't be written. */
    check_case("a second time");
    gantry_program *again = load(path, searched);
    EXPECT_EQUAL(run(again, "answer"), 42);
    if (count_cache_entries() > entries) EXPECT(is_from_cache(again));

    check_case("after an edit");
    write_file(searched, "inner.h", "#define UNITS 3\n");
    EXPECT_EQUAL(run(load(path, searched), "answer"), 43);
}

static void beside_a_macro(void) {
    const char *own = temporary_directory(), *working = temporary_directory();
    const char *path = write_main(own, "#define NAME \"units.h\"\n#include NAME\n#include \"tens.h\"\n"
                                       "#include \"marked.h\"\n#define ANSWER HUNDREDS + TENS + UNITS\n");
    write_file(own, "units.h", "#define UNITS 2\n");
    write_file(own, "tens.h", "#define TENS 40\n");
    write_file(own, "marked.h", MARK "#include \"tens.h\"\n#define HUNDREDS 100\n");
    write_file(working, "tens.h", "#define TENS 70\n");
    enter_folder(working);
    EXPECT_EQUAL(run(load(path, NULL), "answer"), 142);
    write_file(own, "units.h", "#define UNITS 3\n");
    EXPECT_EQUAL(run(load(path, NULL), "answer"), 143);
}

static void one_text(void) {
    const char *own = temporary_directory();
    const char *path = write_main(own, "#include \"answer.h\"\n");
    write_file(own, "answer.h", "#include \"inner.h\"\n");
    const char *inner = write_file(own, "inner.h", "#define ANSWER 42\n");
    gantry_program *program = load(path, NULL), *copy;
    write_file(own, "answer.h", "#define ANSWER 7\n");
    EXPECT(remove(inner) == 0 && remove(path) == 0);

    EXPECT_OK(gantry_program_copy(program, check_device(), &copy));
    EXPECT_EQUAL(run(check_own_program(copy), "answer"), 42);
    if (strstr(check_file(), ".cu") || strstr(check_file(), ".hip")) EXPECT_EQUAL(run(program, "later<unsigned>"), 42);
}

static void messages_name_the_header(void) {
    const char *own = temporary_directory();
    const char *path = write_main(own, "#include \"answer.h\"\n");
    write_file(own, "answer.h", "#define ANSWER 42\n\n#error planted\n");
    gantry_program *program;
    EXPECT_ERROR(gantry_program_load(check_device(), path, NULL, &program), "invalid_program");
    EXPECT_MENTION("planted");
    const char *message = gantry_last_error()->message;
    EXPECT(strstr(message, "answer.h:3") || strstr(message, "answer.h(3)"));
}

#define IN(suffix, function) \
    { .name = "headers." #suffix "." #function, .run = function, .file = "main." #suffix }
#define IN_EACH(function) IN(c, function), IN(cu, function), IN(hip, function), IN(cl, function)

const check_entry conformance_headers_checks[] = {
    IN_EACH(search_and_edit), IN_EACH(beside_a_macro), IN_EACH(one_text), IN_EACH(messages_name_the_header), {0},
};
