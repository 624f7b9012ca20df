/* The code that Gantry takes from a fatbin runs, and is the code that the driver takes from the whole file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/numbers.h"
#include "support/gpu.h"

enum { ITEMS = 64 };

static gantry_kernel *load(const char *name, const char *kernel_name, char path[4096]) {
    snprintf(path, 4096, TEST_BINARY_DIR "/tests/compilers/%s.fatbin", name);
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_load(gpu.device, path, NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, kernel_name, &kernel));
    gantry_program_release(program);
    return kernel;
}

static void begin(void) {
    gpu_begin();
    if (!gantry_file_exists(TEST_BINARY_DIR "/tests/compilers/fatbins/many.fatbin")) test_skip("needs nvcc 12.9");
    if (strtol(gpu.info.architecture + strlen("sm_"), NULL, 10) < 90) test_skip("the fatbins need sm_90 or later");
}

static void expect_reverses(const char *name) {
    char path[4096];
    gantry_kernel *kernel = load(name, "helper_scratch", path);
    uint32_t *data = gpu_allocate_words(ITEMS), values[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) values[i] = i;
    EXPECT_OK(gantry_queue_copy(gpu.queue, data, values, sizeof values));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(data), .group_size = {ITEMS});
    EXPECT_ERROR(gantry_launch(gpu.queue, kernel, &launch), "missing_scratch", "helper_scratch");
    launch.scratch_bytes = sizeof values;
    EXPECT_OK(gantry_launch(gpu.queue, kernel, &launch));
    for (uint32_t i = 0; i < ITEMS; i++) EXPECT_EQUAL(gpu_read_word(gpu.queue, &data[i]), 2 * (ITEMS - 1 - i));
    EXPECT_OK(gantry_memory_free(gpu.device, data));
    gantry_kernel_release(kernel);
}

TEST(each_compression_mode_runs) {
    begin();
    static const char *const names[] = {"nvcc/plain", "nvcc/none", "nvcc/speed", "nvcc/balance", "nvcc/size"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(names); i++) expect_reverses(names[i]);
}

TEST(debug_code_runs) {
    begin();
    expect_reverses("nvcc/debug");
}

TEST(relocatable_code_runs) {
    begin();
    expect_reverses("nvcc/relocatable");
}

static void run_past_gantry(const char *path, uint32_t *architecture) {
    gantry_buffer file = {0};
    CUmodule module;
    CUfunction function;
    CUlaunchConfig config = {1, 1, 1, 1, 1, 1, .sharedMemBytes = 4};
    EXPECT_OK(gantry_file_read(path, 1 << 20, &file));
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    EXPECT_CUDA(cuModuleLoadData(&module, file.data));
    EXPECT_CUDA(cuModuleGetFunction(&function, module, "varies"));
    EXPECT_CUDA(cuLaunchKernelEx(&config, function, (void *[]){&architecture}, NULL));
    EXPECT_CUDA(cuCtxSynchronize());
    EXPECT_CUDA(cuModuleUnload(module));
    EXPECT_CUDA(cuCtxSetCurrent(NULL));
    gantry_buffer_free(&file);
}

static void expect_drivers_choice(const char *name) {
    char path[4096];
    gantry_kernel *kernel = load(name, "varies", path);
    uint32_t *ours = gpu_allocate_words(2), *drivers = ours + 1;
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(ours), .group_size = {1}, .scratch_bytes = 4);
    EXPECT_OK(gantry_launch(gpu.queue, kernel, &launch));
    run_past_gantry(path, drivers);
    uint32_t architecture = gpu_read_word(gpu.queue, ours);
    printf("  %s: __CUDA_ARCH__ is %u\n", name, architecture);
    EXPECT_EQUAL(architecture, gpu_read_word(gpu.queue, drivers));

    gantry_kernel_info info = GANTRY_INIT(gantry_kernel_info);
    EXPECT_OK(gantry_kernel_get_info(kernel, &info));
    EXPECT(info.uses_scratch != (architecture >= 900 ? GANTRY_FACT_NO : GANTRY_FACT_YES));
    EXPECT_OK(gantry_memory_free(gpu.device, ours));
    gantry_kernel_release(kernel);
}

TEST(the_choice_is_the_drivers) {
    begin();
    static const char *const names[] = {"fatbins/many",      "fatbins/matched",     "fatbins/specific",
                                        "fatbins/older_ptx", "fatbins/older_cubin", "fatbins/both_older",
                                        "fatbins/only_ptx"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(names); i++) expect_drivers_choice(names[i]);
}
