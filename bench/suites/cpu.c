/* The CPU device against OpenMP and PoCL, all with the same arrays and the same number of threads. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/job.h"
#include "cpu/opencl.h"
#include "suites/suites.h"
#include "support/check.h"
#include "support/host.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/workspace.h"

static const job jobs[] = {
    {"saxpy", loop_saxpy, 0.75f, .width = 1 << 24, .height = 1},
    {"stencil", loop_stencil, 0.25f, .width = 4096, .height = 4096},
    {"series", loop_series, 0.5f, .width = 1 << 19, .height = 1},
    {"dot", loop_dot, 0.5f, .width = 1 << 24, .height = 1},
    {"dot", loop_dot, 0.5f, .width = 1 << 20, .height = 1},
};

enum { BATCH = 3, ROUNDS = 11, QUICK_DIVISOR = 32 };
typedef enum runtime { GANTRY, OPENMP, POCL, RUNTIME_COUNT } runtime;

static const char *const names[] = {"Gantry", "OpenMP", "PoCL"};
static const opencl_cpu *opencl;

extern const char bench_opencl_source[];

typedef struct runner {
    runtime runtime;
    const job *work;
    workspace *space;
    gantry_kernel *kernel;
} runner;

static void run_gantry(const runner *self, uint32_t count) {
    const job *work = self->work;
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_RANGE(work->width, work->height), GANTRY_ARGS(work->factor, work->in, work->out));
    if (work->height == 1) launch.extent.dimensions = 1;
    for (uint32_t i = 0; i < count; i++) CHECK(gantry_launch(self->space->queue, self->kernel, &launch));
    CHECK(gantry_queue_wait(self->space->queue));
}

static double run_pocl(const job *work, uint32_t count) {
    kernel_call call = {.kernel = work->kernel,
                        .scalar.factor = work->factor,
                        .in = work->in,
                        .out = work->out,
                        .in_bytes = work->in_count * sizeof *work->in,
                        .out_bytes = work->out_count * sizeof *work->out,
                        .range = {work->width, work->height}};
    return opencl->run(&call, count);
}

/* Gives the microseconds of all the launches. */
static double run(const runner *self, uint32_t count) {
    if (self->runtime == POCL) return run_pocl(self->work, count);
    double start = now_microseconds();
    if (self->runtime == GANTRY)
        run_gantry(self, count);
    else
        for (uint32_t i = 0; i < count; i++) self->work->loop(self->work);
    return now_microseconds() - start;
}

static double sample(void *state) {
    host_wait_for_quiet();
    run(state, 1); /* wakes this runtime's own threads */
    return run(state, BATCH) / BATCH / 1e3;
}

/* Values between 0.5 and 1.5. */
static void randomize(float *array, size_t count, uint32_t seed) {
    for (size_t i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        array[i] = 0.5f + (float)(seed >> 8) * 0x1p-24f;
    }
}

/* Only saxpy and dot read their output; the others find poison there. */
static void reset(const job *work) {
    if (work->loop == loop_saxpy || work->loop == loop_dot)
        randomize(work->out, work->out_count, 2);
    else
        memset(work->out, 0xff, work->out_count * sizeof *work->out);
}

static job prepare(workspace *space, job work) {
    if (settings.quick) work.width /= QUICK_DIVISOR;
    work.in_count = work.height > 1 ? (work.width + 2) * (work.height + 2) : work.width;
    work.out_count = work.width * work.height;
    if (work.loop == loop_dot) work.in_count *= 2, work.out_count = 1;
    /* The CPU device's memory is the host's. */
    work.in = workspace_allocate(space, NULL, work.in_count * sizeof *work.in);
    work.out = workspace_allocate(space, NULL, work.out_count * sizeof *work.out);
    CHECK(gantry_queue_wait(space->queue));
    randomize(work.in, work.in_count, 1);
    return work;
}

static void exact_dot(const job *work) {
    double sum = *work->out;
    for (size_t i = 0; i < work->width; i++) sum += (double)work->factor * work->in[i] * work->in[work->width + i];
    *work->out = (float)sum;
}

static void check_result(const runner *self) {
    const job *work = self->work;
    job reference = *work;
    reference.out = checked_calloc(work->out_count, sizeof *reference.out);
    reset(&reference);
    (work->loop == loop_dot ? exact_dot : work->loop)(&reference);
    float tolerance = work->loop == loop_dot && self->runtime == OPENMP ? 1e-2f : 1e-5f; /* it has few running sums */
    reset(work);
    run(self, 1);
    for (size_t i = 0; i < work->out_count; i++)
        if (!(fabsf(work->out[i] - reference.out[i]) <= tolerance * reference.out[i]))
            FAIL("%s: result %zu of %s is %g, not %g", work->kernel, i, names[self->runtime], work->out[i],
                 reference.out[i]);
    free(reference.out);
}

static void compare(workspace *space, gantry_kernel *kernel, const job *work, const bool present[RUNTIME_COUNT]) {
    runner runners[RUNTIME_COUNT];
    contender field[RUNTIME_COUNT];
    size_t count = 0;
    for (runtime next = GANTRY; next < RUNTIME_COUNT; next++) {
        if (!present[next]) continue;
        if (next == POCL && work->loop == loop_dot) continue; /* OpenCL C has no such reduction */
        runners[count] = (runner){next, work, space, kernel};
        field[count] = (contender){sample, .state = &runners[count]};
        check_result(&runners[count++]);
    }
    measure(field, count, ROUNDS);

    const char *size = work->height > 1 ? label("%zux%zu", work->width, work->height) : label("%zu", work->width);
    row result = {label("%s %s", work->kernel, size), "ms", field[GANTRY].result,
                  .detail = label("%u threads", space->info.compute_units)};
    if (count == 1) report_row(result);
    for (size_t i = 1; i < count; i++) report_row(row_against(result, names[runners[i].runtime], field[i].result));
}

void cpu_suite(void) {
    workspace *space = workspace_begin("cpu");
    if (!space) return;
    uint32_t threads = space->info.compute_units;
#ifdef BENCH_HAVE_OPENCL
    opencl = opencl_cpu_open(POCL_PLATFORM, threads, bench_opencl_source);
    if (!opencl) report_skip("PoCL is not installed");
#else
    report_skip("built without OpenCL");
#endif
    bool present[RUNTIME_COUNT] = {[GANTRY] = true, [OPENMP] = loops_use_threads(threads), [POCL] = opencl != NULL};
    if (!present[OPENMP]) report_skip("built without OpenMP");

    gantry_program *program = workspace_load(space, KERNEL_PATH("cpu.c"));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        job work = prepare(space, jobs[i]);
        compare(space, workspace_kernel(space, program, work.kernel), &work, present);
        workspace_free_buffers(space);
    }
    if (opencl) opencl->close();
}
