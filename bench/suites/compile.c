/* The first compile of kernels with barriers for the CPU device, against the same with GANTRY_CPU_FIBERS defined. */
#include "suites/suites.h"
#include "support/check.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/workspace.h"

enum { ROUNDS = 5 };

typedef struct compilation {
    workspace *space;
    const char *path;
    const char *define; /* may be NULL */
} compilation;

static double sample(void *state) {
    const compilation *self = state;
    gantry_program_options options = GANTRY_INIT(gantry_program_options);
    options.flags = GANTRY_PROGRAM_NO_CACHE;
    options.defines = (const char *const[]){self->define, NULL};
    gantry_program *program;
    double start = now_microseconds();
    CHECK(gantry_program_load(self->space->device, self->path, &options, &program));
    double milliseconds = (now_microseconds() - start) / 1e3;
    gantry_program_release(program);
    return milliseconds;
}

static void compare(workspace *space, const char *name, const char *path) {
    compilation plain = {space, path, NULL}, fibers = {space, path, "GANTRY_CPU_FIBERS"};
    contender field[] = {{sample, .state = &plain}, {sample, .state = &fibers}};
    if (settings.quick)
        for (size_t i = 0; i < COUNT_OF(field); i++) field[i].result.median = sample(field[i].state);
    else
        measure(field, COUNT_OF(field), ROUNDS);
    report_row((row){name, "ms", field[0].result, NULL, "fibers", field[1].result});
}

void compile_suite(void) {
    workspace *space = workspace_begin("cpu");
    if (!space) return;
    if (!settings.quick) compare(space, "the eight kernels of groups", KERNEL_PATH("groups.c"));
    compare(space, "the demo's solver", SOLVER_KERNEL_PATH);
}
