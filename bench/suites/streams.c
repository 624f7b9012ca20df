/* What the portable language costs a short kernel on each OpenCL device, beside the same lines of OpenCL C. */
#include <stdlib.h>
#include <string.h>

#include "suites/suites.h"
#include "support/check.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/workspace.h"

enum { BATCH = 8, ROUNDS = 21, QUICK_DIVISOR = 8 };
enum { PORTABLE, NATIVE, LANGUAGE_COUNT };

static const struct stream {
    const char *kernel;
    gantry_extent range;
} streams[] = {{"triad", {GANTRY_EXTENT_RANGE, 1, {1 << 24, 1, 1}}},
               {"triad", {GANTRY_EXTENT_RANGE, 1, {1 << 20, 1, 1}}},
               {"triad", {GANTRY_EXTENT_RANGE, 1, {1000000, 1, 1}}},
               {"long_triad", {GANTRY_EXTENT_RANGE, 1, {1 << 16, 1, 1}}},
               {"triad_of_rows", {GANTRY_EXTENT_RANGE, 2, {1024, 1024, 1}}},
               {"triad_of_rows", {GANTRY_EXTENT_RANGE, 2, {1000, 1000, 1}}}};

typedef struct runner {
    workspace *space;
    gantry_kernel *kernel;
    gantry_extent range;
    float *a, *b, *c;
} runner;

static double sample(void *state) {
    const runner *self = state;
    gantry_launch_desc launch = GANTRY_LAUNCH(.extent = self->range, GANTRY_ARGS(self->a, self->b, self->c));
    double start = now_microseconds();
    for (int i = 0; i < BATCH; i++) CHECK(gantry_launch(self->space->queue, self->kernel, &launch));
    CHECK(gantry_queue_wait(self->space->queue));
    return (now_microseconds() - start) / BATCH;
}

/* The inputs are the same array of small whole numbers. */
static void check_result(runner *self, const float *input, size_t count) {
    float *found = checked_calloc(count, sizeof *found);
    workspace_poison(self->space, self->a, count * sizeof *found);
    sample(self);
    workspace_copy(self->space, found, self->a, count * sizeof *found);
    for (size_t i = 0; i < count; i++)
        if (found[i] != 4 * input[i]) FAIL("result %zu of a triad is %g, not %g", i, found[i], 4 * input[i]);
    free(found);
}

static void compare(workspace *space, gantry_program *const programs[LANGUAGE_COUNT], struct stream stream) {
    uint64_t *size = stream.range.size;
    if (settings.quick) size[0] /= QUICK_DIVISOR;
    size_t count = size[0] * size[1], bytes = count * sizeof(float);
    float *input = checked_calloc(count, sizeof *input);
    for (size_t i = 0; i < count; i++) input[i] = (float)(i % 1021);
    float *a = workspace_allocate(space, NULL, bytes), *b = workspace_allocate(space, input, bytes);
    float *c = workspace_allocate(space, input, bytes);

    runner runners[LANGUAGE_COUNT];
    contender field[LANGUAGE_COUNT];
    for (int i = 0; i < LANGUAGE_COUNT; i++) {
        runners[i] = (runner){space, workspace_kernel(space, programs[i], stream.kernel), stream.range, a, b, c};
        field[i] = (contender){sample, .state = &runners[i]};
        check_result(&runners[i], input, count);
    }
    measure(field, LANGUAGE_COUNT, ROUNDS);
    const char *name =
        size[1] > 1 ? label("triad %zux%zu", (size_t)size[0], (size_t)size[1]) : label("%s %zu", stream.kernel, count);
    report_row((row){name, "us", field[PORTABLE].result, "portable", "OpenCL C", field[NATIVE].result});
    workspace_free_buffers(space);
    free(input);
}

void streams_suite(void) {
    uint32_t count;
    CHECK(gantry_device_count_entries(&count));
    for (uint32_t i = 0; i < count; i++) {
        gantry_device_entry entry = GANTRY_INIT(gantry_device_entry);
        CHECK(gantry_device_get_entry(i, &entry));
        workspace *space = strncmp(entry.name, "opencl", strlen("opencl")) == 0 && entry.available
                               ? workspace_begin(entry.name)
                               : NULL;
        if (!space) continue;
        gantry_program *programs[] = {workspace_load(space, KERNEL_PATH("streams.c")),
                                      workspace_load(space, BENCH_SOURCE_DIR "/baselines/streams.cl")};
        for (size_t j = 0; j < COUNT_OF(streams); j++) compare(space, programs, streams[j]);
    }
}
