/* What a launch costs the host on each OpenCL device, through Gantry and through the driver alone. */
#include <string.h>

#include "suites/suites.h"
#include "support/check.h"
#include "support/library.h"
#include "support/report.h"
#include "support/tally.h"

enum { BATCH = 32, ROUNDS = 1000 };
enum { RAW, PORTABLE, NATIVE, LAUNCHER_COUNT };
enum { CL_CONTEXT_DEVICES = 0x1081 };

static const char *const names[] = {"clEnqueueNDRangeKernel", "portable", "native"};

/* Declared here, since a machine with a driver often has no headers. */
static struct {
    int (*clGetContextInfo)(void *context, unsigned query, size_t size, void *value, size_t *answer_size);
    void *(*clCreateCommandQueue)(void *context, void *device, uint64_t properties, int *result);
    int (*clReleaseCommandQueue)(void *queue);
    int (*clSetKernelArg)(void *kernel, unsigned index, size_t size, const void *value);
    int (*clSetKernelArgSVMPointer)(void *kernel, unsigned index, const void *pointer);
    int (*clEnqueueNDRangeKernel)(void *queue, void *kernel, unsigned dimensions, const size_t *offset,
                                  const size_t *size, const size_t *group_size, unsigned waits, void *const *after,
                                  void **event);
    int (*clFinish)(void *queue);
} cl;

typedef struct launcher {
    gantry_kernel *kernel; /* NULL for the driver alone, which has the next three */
    void *raw_queue, *raw_kernel;
    size_t group_size;
    tally sums;
} launcher;

static void launch_raw(launcher *self, uint32_t count) {
    const uint32_t factor = TALLY_FACTOR;
    const size_t size = TALLY_ITEMS;
    for (uint32_t i = 0; i < count; i++) {
        CHECK_ZERO(cl.clSetKernelArg(self->raw_kernel, 0, sizeof factor, &factor));
        CHECK_ZERO(cl.clSetKernelArgSVMPointer(self->raw_kernel, 1, self->sums.x));
        CHECK_ZERO(cl.clSetKernelArgSVMPointer(self->raw_kernel, 2, self->sums.y));
        CHECK_ZERO(cl.clEnqueueNDRangeKernel(self->raw_queue, self->raw_kernel, 1, NULL, &size, &self->group_size, 0,
                                             NULL, NULL));
    }
    self->sums.launches += count;
}

static void launch_repeatedly(launcher *self, uint32_t count) {
    if (self->kernel)
        tally_launch(&self->sums, self->kernel, count);
    else
        launch_raw(self, count);
}

static double sample_launch(void *state) {
    launcher *self = state;
    launch_repeatedly(self, 1); /* the first launch on an idle queue costs more */
    double start = now_microseconds();
    launch_repeatedly(self, BATCH);
    double elapsed = now_microseconds() - start;
    if (self->kernel)
        CHECK(gantry_queue_wait(self->sums.space->queue));
    else
        CHECK_ZERO(cl.clFinish(self->raw_queue));
    return elapsed / BATCH;
}

/* The driver alone gets the same kernel and group size, and a queue that takes no times. */
static launcher make_raw_launcher(workspace *space, gantry_kernel *native) {
    launcher raw = {0};
    void *context, *device;
    uint32_t group_size[3];
    int result;
    CHECK(gantry_device_get_native(space->device, &context));
    CHECK(gantry_kernel_get_native(native, &raw.raw_kernel));
    CHECK(gantry_kernel_suggest_group_size(NULL, native, &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(TALLY_ITEMS)),
                                           group_size));
    raw.group_size = group_size[0];
    CHECK_ZERO(cl.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL));
    raw.raw_queue = cl.clCreateCommandQueue(context, device, 0, &result);
    CHECK_ZERO(result);
    return raw;
}

static void compare_on(workspace *space) {
    gantry_program *portable = workspace_load(space, TALLY_PATH);
    gantry_program *native = workspace_load(space, BENCH_SOURCE_DIR "/baselines/launch.cl");
    launcher launchers[LAUNCHER_COUNT] = {[PORTABLE] = {.kernel = workspace_kernel(space, portable, TALLY_KERNEL)},
                                          [NATIVE] = {.kernel = workspace_kernel(space, native, TALLY_KERNEL)}};
    launchers[RAW] = make_raw_launcher(space, launchers[NATIVE].kernel);
    contender field[LAUNCHER_COUNT];
    for (int i = 0; i < LAUNCHER_COUNT; i++) {
        launchers[i].sums = tally_create(space);
        field[i] = (contender){sample_launch, .state = &launchers[i]};
    }
    CHECK(gantry_queue_wait(space->queue));
    measure(field, LAUNCHER_COUNT, ROUNDS);
    for (int i = PORTABLE; i < LAUNCHER_COUNT; i++)
        report_row((row){"launch, host side", "us", field[i].result, names[i], names[RAW], field[RAW].result});
    for (int i = 0; i < LAUNCHER_COUNT; i++) tally_check(&launchers[i].sums, names[i]);
    CHECK_ZERO(cl.clReleaseCommandQueue(launchers[RAW].raw_queue));
}

void opencl_suite(void) {
    void *library = library_open("libOpenCL.so.1");
    if (!library) return;
    uint32_t count;
    CHECK(gantry_device_count_entries(&count));
    for (uint32_t i = 0; i < count; i++) {
        gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
        CHECK(gantry_device_get_entry(i, &entry));
        if (strncmp(entry.name, "opencl", strlen("opencl")) != 0) continue;
        if (!entry.available) {
            report_skip("%s: %s", entry.name, entry.description);
            continue;
        }
        LIBRARY_RESOLVE(library, cl, clGetContextInfo)
        LIBRARY_RESOLVE(library, cl, clCreateCommandQueue)
        LIBRARY_RESOLVE(library, cl, clReleaseCommandQueue)
        LIBRARY_RESOLVE(library, cl, clSetKernelArg)
        LIBRARY_RESOLVE(library, cl, clSetKernelArgSVMPointer)
        LIBRARY_RESOLVE(library, cl, clEnqueueNDRangeKernel)
        LIBRARY_RESOLVE(library, cl, clFinish)
        workspace *space = workspace_begin(entry.name);
        if (space) compare_on(space);
    }
}
