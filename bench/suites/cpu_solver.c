/* The demo's solver on the CPU device and under a GPU's profile, against the same algorithm in OpenMP. Both run a fixed
 * number of iterations on the demo's matrix, in the same arrays, with the same number of threads. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/job.h"
#include "cpu/solver.h"
#include "solver_kernel.h"
#include "suites/suites.h"
#include "support/check.h"
#include "support/host.h"
#include "support/report.h"
#include "support/settings.h"
#include "support/workspace.h"

enum { SIDE = 200, ITERATIONS = 100, QUICK_SIDE = 20, QUICK_ITERATIONS = 5, ROUNDS = 7 };

typedef struct trial {
    workspace *space;
    gantry_kernel *kernel;
    gantry_launch_desc launch;
    uint32_t threads;
    solver_arguments arrays; /* in the CPU device's memory, which is the host's */
    const double *b;
    double expected_residual; /* the first solver's */
} trial;

static void reset(const trial *self) {
    const solver_arguments *arrays = &self->arrays;
    size_t bytes = arrays->a.rows * sizeof(double);
    double *written[] = {arrays->x, arrays->p, arrays->q};
    for (size_t i = 0; i < COUNT_OF(written); i++) memset(written[i], 0xff, bytes);
    memcpy(arrays->r, self->b, bytes);
    *arrays->iterations = 0;
    host_wait_for_quiet();
}

static void check(trial *self, const char *solver) {
    const solver_arguments *arrays = &self->arrays;
    double residual = sparse_relative_residual(&arrays->a, arrays->x, self->b);
    if (self->expected_residual == 0) self->expected_residual = residual;
    if (!(residual < 1 && fabs(residual / self->expected_residual - 1) < 1e-6) ||
        *arrays->iterations != arrays->max_iterations)
        FAIL("%s has the residual %.9g after %u iterations, and the first solver had %.9g after %u", solver, residual,
             *arrays->iterations, self->expected_residual, arrays->max_iterations);
}

static double sample_gantry(void *state) {
    trial *self = state;
    reset(self);
    double start = now_microseconds();
    CHECK(gantry_launch(self->space->queue, self->kernel, &self->launch));
    CHECK(gantry_queue_wait(self->space->queue));
    double milliseconds = (now_microseconds() - start) / 1e3;
    check(self, "Gantry");
    return milliseconds;
}

static double sample_openmp(void *state) {
    trial *self = state;
    reset(self);
    double start = now_microseconds();
    solve_with_openmp(&self->arrays, self->threads);
    double milliseconds = (now_microseconds() - start) / 1e3;
    check(self, "OpenMP");
    return milliseconds;
}

static solver_arguments allocate_arrays(workspace *space, const sparse_matrix *matrix) {
    solver_arguments arrays = {.a = *matrix, .max_iterations = settings.quick ? QUICK_ITERATIONS : ITERATIONS};
    arrays.a.row_starts = workspace_allocate(space, matrix->row_starts, (matrix->rows + 1) * sizeof(uint32_t));
    arrays.a.columns = workspace_allocate(space, matrix->columns, matrix->entries * sizeof(uint32_t));
    arrays.a.values = workspace_allocate(space, matrix->values, matrix->entries * sizeof(double));
    double **vectors[] = {&arrays.diagonal, &arrays.x, &arrays.r, &arrays.p, &arrays.q};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = workspace_allocate(space, NULL, matrix->rows * sizeof(double));
    arrays.iterations = workspace_allocate(space, NULL, sizeof *arrays.iterations);
    CHECK(gantry_queue_wait(space->queue));
    sparse_error error;
    if (!sparse_get_diagonal(matrix, arrays.diagonal, &error)) FAIL("%s", error.message);
    return arrays;
}

static void compare(workspace *space, uint32_t threads, const sparse_matrix *matrix, const double *b) {
    if (!space) return;
    solver_arguments on = allocate_arrays(space, matrix);
    trial self = {space, .threads = threads, .arrays = on, .b = b};
    CHECK(solver_kernel_load(space->device, SOLVER_KERNEL_PATH, matrix->rows, &self.kernel));
    self.launch = (gantry_launch_desc)GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE,
                                                    GANTRY_ARGS(on.a.rows, on.a.row_starts, on.a.columns, on.a.values,
                                                                on.diagonal, on.x, on.r, on.p, on.q, on.tolerance,
                                                                on.max_iterations, on.iterations));

    /* As the demo does: all the groups that fit, but no more than the rows need. */
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    CHECK(gantry_plan_launch(space->queue, self.kernel, &self.launch, &plan));
    uint32_t groups = (matrix->rows - 1) / plan.group_size[0] + 1;
    if (groups > plan.max_cooperative_groups) groups = plan.max_cooperative_groups;
    self.launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, groups);

    /* Without OpenMP the loops still give the expected residual. */
    contender field[] = {{sample_openmp, .state = &self}, {sample_gantry, .state = &self}};
    measure(field, COUNT_OF(field), ROUNDS);
    row result = {label("%s, %u iterations", space->info.name, on.max_iterations), "ms", field[1].result,
                  .detail = label("%u of %u", groups, plan.group_size[0])};
    report_row(loops_use_threads(self.threads) ? row_against(result, "OpenMP", field[0].result) : result);
    gantry_kernel_release(self.kernel);
}

void cpu_solver_suite(void) {
    workspace *cpu = workspace_begin("cpu");
    if (!cpu) return;
    uint32_t threads = cpu->info.compute_units; /* a profile has the same threads, whatever units it shows */
    sparse_matrix matrix;
    sparse_error error;
    if (!sparse_make_poisson(settings.quick ? QUICK_SIDE : SIDE, &matrix, &error)) FAIL("%s", error.message);
    double *b = checked_calloc(matrix.rows, sizeof *b);
    sparse_sum_rows(&matrix, b);
    if (!loops_use_threads(threads)) report_skip("built without OpenMP");
    compare(cpu, threads, &matrix, b);
    compare(workspace_begin("cpu:h100"), threads, &matrix, b);
    free(b);
    sparse_free(&matrix);
}
