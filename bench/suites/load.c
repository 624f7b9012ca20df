/* Loading a program from the compile cache and opening its kernel. */
#include <stdio.h>

#include "suites/suites.h"
#include "support/check.h"
#include "support/report.h"
#include "support/tally.h"

#ifdef BENCH_HAVE_CUDA
#include "cuda/gpu.h"
#endif

enum { ROUNDS = 41 };

static double sample_load(void *state) {
    tally *sums = state;
    gantry_program *program;
    gantry_kernel *kernel;
    double start = now_microseconds();
    CHECK(gantry_program_load(sums->space->device, TALLY_PATH, NULL, &program));
    CHECK(gantry_program_get_kernel(program, TALLY_KERNEL, &kernel));
    double milliseconds = (now_microseconds() - start) / 1e3;

    tally_launch(sums, kernel, 1);
    tally_check(sums, "a loaded kernel");
    gantry_kernel_release(kernel);
    gantry_program_release(program);
    return milliseconds;
}

static void compare(workspace *space, contender raw) {
    if (!workspace_fill_cache(space, TALLY_PATH)) return;
    tally sums = tally_create(space);
    contender field[] = {{sample_load, .state = &sums}, raw};
    measure(field, raw.sample ? 2 : 1, ROUNDS);
    report_row((row){"load a cached program and a kernel", "ms", field[0].result, NULL,
                     raw.sample ? "cuModuleLoadData" : NULL, field[1].result});
}

#ifdef BENCH_HAVE_CUDA
typedef struct raw_image {
    _Alignas(16) char bytes[1 << 16];
    tally sums;
} raw_image;

static double sample_raw_load(void *state) {
    raw_image *image = state;
    CUmodule module;
    CUfunction function;
    double start = now_microseconds();
    CHECK_CUDA(cuModuleLoadData(&module, image->bytes));
    CHECK_CUDA(cuModuleGetFunction(&function, module, TALLY_KERNEL));
    double milliseconds = (now_microseconds() - start) / 1e3;

    gpu_launch_tally(&image->sums, function, 1);
    tally_check(&image->sums, "a loaded CUDA kernel");
    CHECK_CUDA(cuModuleUnload(module));
    return milliseconds;
}

static void compare_on_cuda(void) {
    if (!gpu_begin()) return;
    static raw_image image;
    const char *path = BENCH_BINARY_DIR "/launch.fatbin";
    FILE *file = fopen(path, "rb");
    if (!file || fread(image.bytes, 1, sizeof image.bytes, file) == 0 || !feof(file)) FAIL("cannot read %s", path);
    fclose(file);
    image.sums = tally_create(gpu.space);
    compare(gpu.space, (contender){sample_raw_load, .state = &image});
}
#else
static void compare_on_cuda(void) {
    report_skip(BUILT_WITHOUT_CUDA);
}
#endif

void load_suite(void) {
    workspace *cpu = workspace_begin("cpu");
    if (cpu) compare(cpu, (contender){0});
    compare_on_cuda();
}
