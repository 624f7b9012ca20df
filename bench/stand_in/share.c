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

static double sample_share(void *kernel) {
    static uint32_t array[TALLY_ITEMS];
    tally sums = {.x = array, .y = array};
    gantry_launch_desc launch = TALLY_LAUNCH(&sums);
    CUlaunchConfig config = {0};
    uint64_t launches_before = *driver_launches;

    double start = now_microseconds();
    for (int i = 0; i < BATCH; i++) CHECK(gantry_launch(queue, kernel, &launch));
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
static gantry_kernel *load_kernel(gantry_device *device, const char *path, own_share *result) {
    gantry_program *program;
    gantry_kernel *kernel;
    gantry_status loaded = gantry_program_load(device, path, NULL, &program);
    if (loaded == GANTRY_ERROR_NOT_FOUND) {
        snprintf(result->skip_reason, sizeof result->skip_reason, "%s", gantry_last_error()->message);
        return NULL;
    }
    CHECK(loaded);
    CHECK(gantry_program_get_kernel(program, TALLY_KERNEL, &kernel));
    gantry_program_release(program);
    return kernel;
}

int main(void) {
    load_stand_in();
    gantry_device *device;
    CHECK(gantry_device_open("cuda:0", &device));
    CHECK(gantry_queue_create(device, &queue));
    own_share result = {0};
    gantry_kernel *portable = load_kernel(device, TALLY_PATH, &result);
    gantry_kernel *native = load_kernel(device, BENCH_SOURCE_DIR "/baselines/launch.cu", &result);
    if (portable && native) {
        contender field[] = {{sample_share, .state = portable}, {sample_share, .state = native}};
        measure(field, COUNT_OF(field), ROUNDS);
        result.portable = field[0].result;
        result.native = field[1].result;
    }
    gantry_kernel_release(native);
    gantry_kernel_release(portable);
    gantry_queue_release(queue);
    gantry_device_release(device);
    return fwrite(&result, sizeof result, 1, stdout) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
