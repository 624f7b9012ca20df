#include "stand_in/share.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/settings.h"
#include "support/tally.h"

enum { BATCH = 1000, ROUNDS = 501 };

struct settings settings;

static __typeof__(cuLaunchKernelEx) *launch_raw;
static const uint64_t *driver_launches;
static gantry_queue *queue;

typedef struct launcher {
    gantry_kernel *kernel;
    const gantry_extent *ranges; /* one for each launch of a batch, or NULL to repeat the launch */
} launcher;

/* Sizes of up to 16 million, or 4,096 a side, with whatever divisors they happen to have. */
static const gantry_extent *make_ranges(uint32_t dimensions) {
    static gantry_extent ranges[2][BATCH];
    unsigned short state[3] = {1, 2, 3};
    for (int i = 0; i < BATCH; i++) {
        uint64_t bits = (uint64_t)nrand48(state);
        ranges[dimensions - 1][i] =
            dimensions == 1
                ? (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_RANGE, bits % (1 << 24) + 1)
                : (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_RANGE, bits % 4096 + 1, bits / 4096 % 4096 + 1);
    }
    return ranges[dimensions - 1];
}

static double sample_share(void *state) {
    static uint32_t array[TALLY_ITEMS];
    const launcher *self = state;
    tally sums = {.x = array, .y = array};
    gantry_launch_desc launch = TALLY_LAUNCH(&sums);
    CUlaunchConfig config = {0};
    uint64_t launches_before = *driver_launches;

    double start = now_microseconds();
    for (int i = 0; i < BATCH; i++) {
        if (self->ranges) launch.extent = self->ranges[i];
        CHECK(gantry_launch(queue, self->kernel, &launch));
    }
    double middle = now_microseconds();
    for (int i = 0; i < BATCH; i++)
        if (launch_raw(&config, NULL, NULL, NULL) != CUDA_SUCCESS) FAIL("the stand-in refused a launch");
    double end = now_microseconds();

    if (*driver_launches != launches_before + BATCH + BATCH) FAIL("not every launch reached the stand-in");
    return ((middle - start) - (end - middle)) * 1e3 / BATCH;
}

/* Gantry's later dlopen by name finds the library that is loaded already. */
static void load_stand_in(void) {
    void *library = dlopen(BENCH_STAND_IN_DRIVER, RTLD_NOW | RTLD_LOCAL);
    if (!library) FAIL("%s", dlerror());
    *(void **)&launch_raw = dlsym(library, "cuLaunchKernelEx");
    driver_launches = dlsym(library, "stand_in_launches");
    if (!launch_raw || !driver_launches) FAIL("%s is not the stand-in", BENCH_STAND_IN_DRIVER);
}

/* Gives NULL, and the reason, if NVRTC is absent. */
static gantry_kernel *load_kernel(gantry_device *device, const char *path, const char *name, own_share *result) {
    gantry_program *program;
    gantry_kernel *kernel;
    gantry_status loaded = gantry_program_load(device, path, NULL, &program);
    if (loaded == GANTRY_ERROR_NOT_FOUND) {
        snprintf(result->skip_reason, sizeof result->skip_reason, "%s", gantry_last_error()->message);
        return NULL;
    }
    CHECK(loaded);
    CHECK(gantry_program_get_kernel(program, name, &kernel));
    gantry_program_release(program);
    return kernel;
}

int main(void) {
    load_stand_in();
    gantry_device *device;
    CHECK(gantry_device_open("cuda:0", &device));
    CHECK(gantry_queue_create(device, &queue));
    own_share result = {0};
    gantry_kernel *portable = load_kernel(device, TALLY_PATH, TALLY_KERNEL, &result);
    gantry_kernel *grouped = load_kernel(device, TALLY_PATH, TALLY_KERNEL "_in_groups", &result);
    gantry_kernel *native = load_kernel(device, BENCH_SOURCE_DIR "/baselines/launch.cu", TALLY_KERNEL, &result);
    if (portable && native) {
        const gantry_extent *lines = make_ranges(1), *planes = make_ranges(2);
        launcher launchers[] = {{portable, NULL},  {native, NULL},  {grouped, lines},
                                {grouped, planes}, {native, lines}, {native, planes}};
        contender field[COUNT_OF(launchers)];
        for (size_t i = 0; i < COUNT_OF(field); i++) field[i] = (contender){sample_share, .state = &launchers[i]};
        measure(field, COUNT_OF(field), ROUNDS);
        result.portable = field[0].result;
        result.native = field[1].result;
        for (int i = 0; i < 4; i++) result.changing[i / 2][i % 2] = field[2 + i].result;
    }
    gantry_kernel_release(grouped);
    gantry_kernel_release(native);
    gantry_kernel_release(portable);
    gantry_queue_release(queue);
    gantry_device_release(device);
    return fwrite(&result, sizeof result, 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
