/* Whatever compiled kernels/known.cu, and into whichever format, no fact that is read from the result is wrong. */
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "support/test.h"

enum { SCRATCH = 1, BARRIER = 2, INDIRECT = 4, NOT_IN_OPENCL = 8, MAX_PARAMETERS = 8 };

typedef struct known_parameter {
    uint32_t size;
    gantry_type type;
} known_parameter;

/* clang-format off */
#define POINTER {8, GANTRY_TYPE_POINTER}
static const struct known_kernel {
    const char *name;
    unsigned traits;
    uint32_t static_local_bytes;
    known_parameter parameters[MAX_PARAMETERS + 1];
} known_kernels[] = {
    {"assorted", 0, 0, {POINTER, {1, GANTRY_TYPE_SIGNED}, {8, GANTRY_TYPE_FLOAT}, {2, GANTRY_TYPE_SIGNED},
                        {16, GANTRY_TYPE_STRUCT}, {4, GANTRY_TYPE_FLOAT}, {6, GANTRY_TYPE_STRUCT},
                        {8, GANTRY_TYPE_SIGNED}}},
    {"empty", 0, 0, {{0}}},
    {"direct_scratch", SCRATCH, 0, {POINTER}},
    {"helper_scratch", SCRATCH, 0, {POINTER}},
    {"shared_helper_scratch", SCRATCH, 0, {POINTER}},
    {"neighbour", 0, 0, {POINTER}},
    {"static_local", 0, 256, {POINTER}},
    {"counts", 0, 0, {POINTER}},
    {"direct_barrier", BARRIER, 0, {POINTER}},
    {"helper_barrier", BARRIER, 0, {POINTER}},
    {"shared_helper_both", SCRATCH | BARRIER, 0, {POINTER}},
    {"recursive_scratch", SCRATCH | NOT_IN_OPENCL, 0, {POINTER}},
    {"indirect_both", SCRATCH | BARRIER | INDIRECT | NOT_IN_OPENCL, 0, {POINTER}},
    {"indirect_neither", INDIRECT | NOT_IN_OPENCL, 0, {POINTER}},
};
/* clang-format on */

typedef struct sample {
    const char *path;
    gantry_format format;
    bool shows_grid_sync; /* its barriers are cooperative groups' own, not of the kernels' making */
} sample;

#define EXPECT_OF(file, known, condition) \
    ((condition) ? (void)0 : FAIL("%s, kernel %s: expected %s", (file)->path, (known)->name, #condition))

static bool is_opencl(const sample *file) {
    return file->format == GANTRY_FORMAT_SPIRV || file->format == GANTRY_FORMAT_ZEBIN;
}

static bool is_true(uint32_t fact, bool truth) {
    return fact == (truth ? GANTRY_FACT_YES : GANTRY_FACT_NO);
}

static bool is_not_wrong(uint32_t fact, bool truth) {
    return !is_true(fact, !truth);
}

/* PTX and SPIR-V keep no sign with an integer, and the check of arguments asks for none. */
static bool type_is_not_wrong(uint32_t type, gantry_type truth) {
    return type == GANTRY_TYPE_UNKNOWN || type == truth ||
           (type == GANTRY_TYPE_UNSIGNED && truth == GANTRY_TYPE_SIGNED);
}

static void check_parameters(const sample *file, const struct known_kernel *known, gantry_kernel *kernel,
                             uint32_t count) {
    uint32_t known_count = 0;
    while (known->parameters[known_count].size) known_count++;
    bool ends_with_scratch = is_opencl(file) && known->traits & SCRATCH;
    EXPECT_OF(file, known, count == known_count + ends_with_scratch);
    for (uint32_t i = 0; i < count; i++) {
        gantry_parameter_info parameter = GANTRY_INIT(gantry_parameter_info);
        EXPECT_OK(gantry_kernel_get_parameter(kernel, i, &parameter));
        if (i == known_count) {
            EXPECT_OF(file, known, parameter.type == GANTRY_TYPE_LOCAL);
        } else {
            EXPECT_OF(file, known, parameter.size == known->parameters[i].size);
            EXPECT_OF(file, known, type_is_not_wrong(parameter.type, known->parameters[i].type));
            EXPECT_OF(file, known, parameter.read_only != GANTRY_FACT_YES);
        }
    }
}

static void check_kernel(const sample *file, const struct known_kernel *known, gantry_kernel *kernel) {
    gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
    EXPECT_OK(gantry_kernel_get_info(kernel, &info));
    check_parameters(file, known, kernel, info.parameter_count);
    EXPECT_OF(file, known, is_not_wrong(info.uses_scratch, known->traits & SCRATCH));
    EXPECT_OF(file, known, is_not_wrong(info.uses_grid_barrier, known->traits & BARRIER));
    EXPECT_OF(file, known, info.static_local_bytes == 0 || info.static_local_bytes == known->static_local_bytes);
    EXPECT_OF(file, known, !info.required_group_size[0] && !info.required_cluster_size[0]);

    bool shows_calls = file->format != GANTRY_FORMAT_CUBIN && file->format != GANTRY_FORMAT_CODE_OBJECT &&
                       file->format != GANTRY_FORMAT_HIP;
    if (!shows_calls || known->traits & INDIRECT) return;
    EXPECT_OF(file, known, is_true(info.uses_scratch, known->traits & SCRATCH));
    if (file->shows_grid_sync) EXPECT_OF(file, known, is_true(info.uses_grid_barrier, known->traits & BARRIER));
}

static void check_file(const char *path, const gantry_program_options *options, bool shows_grid_sync) {
    gantry_program *program;
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_load(NULL, path, options, &program));
    EXPECT_OK(gantry_program_get_info(program, &info));
    sample file = {path, (gantry_format)info.format, shows_grid_sync};
    uint32_t checked = 0;
    for (const struct known_kernel *known = known_kernels; known < known_kernels + GANTRY_COUNT_OF(known_kernels);
         known++) {
        if (is_opencl(&file) && known->traits & NOT_IN_OPENCL) continue;
        gantry_kernel *kernel;
        EXPECT_OK(gantry_program_get_kernel(program, known->name, &kernel));
        check_kernel(&file, known, kernel);
        gantry_kernel_release(kernel);
        checked++;
    }
    EXPECT_EQUAL(info.kernel_count, checked);
    gantry_program_release(program);
}

static void check_files(const char *pattern, size_t count, bool shows_grid_sync) {
    glob_t found;
    EXPECT_EQUAL(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) check_file(found.gl_pathv[i], NULL, shows_grid_sync);
    EXPECT_EQUAL(found.gl_pathc, count);
    globfree(&found);
}

#define KERNELS TEST_SOURCE_DIR "/tests/compilers/kernels/"
#define SAMPLES TEST_BINARY_DIR "/tests/compilers/"

TEST(nvcc) {
    check_files(SAMPLES "nvcc/*", 13, true);
}

TEST(nvrtc) {
    check_file(KERNELS "known.cu", NULL, true);
}

TEST(hiprtc) {
    gantry_program_options options = GANTRY_INIT(gantry_program_options);
    check_file(KERNELS "known.hip", &options, false);
    options.compiler_options = (const char *const[]){"-O0", NULL};
    check_file(KERNELS "known.hip", &options, false);
}

TEST(clang) {
    check_files(SAMPLES "clang/*", 9, false);
}

TEST(ocloc) {
    check_files(SAMPLES "ocloc/*", 4, false);
}
