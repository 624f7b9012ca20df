/* One iteration of the conjugate-gradient example, against the same in CUDA and from NVIDIA's libraries. */
#include <glob.h>
#include <math.h>
#include <string.h>

#include "cuda/gpu.h"
#include "solver/libraries.h"
#include "solver_kernel.h"
#include "suites/suites.h"
#include "support/report.h"
#include "support/settings.h"

enum { ROUNDS = 7, PARTIALS_PER_GROUP = 3, SMALLEST_GROUP = 64, LARGEST_GROUP = 1024 };

typedef struct solver {
    linear_system *system;
    gantry_kernel *kernel; /* NULL to run `function` */
    CUfunction function;
    double *partials;
    uint32_t groups, group_size;
} solver;

static double sample_solver(void *state) {
    solver *self = state;
    linear_system *on = self->system;
    uint32_t rows = on->matrix->rows, iterations;
    double tolerance = SOLVER_TOLERANCE;
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_GROUPS(self->groups), .group_size = {self->group_size}, .flags = GANTRY_LAUNCH_COOPERATIVE,
                      GANTRY_ARGS(rows, on->row_starts, on->columns, on->values, on->diagonal, on->x, on->r, on->p,
                                  on->q, tolerance, on->max_iterations, on->iterations));
    void *arguments[16] = {0};
    for (uint32_t i = 0; i < launch.arg_count; i++) arguments[i] = (void *)launch.args[i].value;
    arguments[launch.arg_count] = &self->partials;

    system_reset(on);
    gantry_event *start = gpu_start_timer(1);
    if (self->kernel)
        CHECK(gantry_launch(gpu.space->queue, self->kernel, &launch));
    else
        gpu_launch(gpu_cooperative_config(self->groups, self->group_size), self->function, arguments);
    double microseconds = workspace_stop_timer(gpu.space, start);

    workspace_copy(gpu.space, &iterations, on->iterations, sizeof iterations);
    system_check(on, self->kernel ? "Gantry" : "CUDA", iterations);
    return microseconds / iterations;
}

/* No more groups than the rows need. */
static uint32_t groups_for(const linear_system *system, uint32_t group_size, uint32_t most) {
    uint32_t needed = (system->matrix->rows - 1) / group_size + 1;
    return needed < most ? needed : most;
}

/* In the shape that examples/solver.c chooses. */
static solver gantry_solver(linear_system *system) {
    gantry_kernel *kernel;
    CHECK(solver_kernel_load(gpu.space->device, SOLVER_KERNEL_PATH, system->matrix->rows, &kernel));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    CHECK(gantry_plan_launch(gpu.space->queue, kernel, &launch, &plan));
    return (solver){system, kernel, .groups = groups_for(system, plan.group_size[0], plan.max_cooperative_groups),
                    .group_size = plan.group_size[0]};
}

/* Tries each power-of-two group size, with all the groups that fit, half of them, and so on down to one a unit. */
static void sweep_shapes(solver tried, solver *best, double *best_time) {
    uint32_t units = gpu.space->info.compute_units;
    for (tried.group_size = SMALLEST_GROUP; tried.group_size <= LARGEST_GROUP; tried.group_size *= 2) {
        tried.groups = 0;
        for (uint32_t each = gpu_resident_groups(tried.function, tried.group_size) / units; each > 0; each /= 2) {
            uint32_t groups = groups_for(tried.system, tried.group_size, each * units);
            if (groups == tried.groups) continue;
            tried.groups = groups;
            double time = sample_solver(&tried);
            if (time < *best_time) *best = tried, *best_time = time;
        }
    }
}

static solver best_cuda_solver(linear_system *system) {
    static const char *const builds[] = {"solve_unbounded", "solve_in_64_registers", "solve_in_40_registers"};
    uint64_t most_groups = groups_for(system, SMALLEST_GROUP, UINT32_MAX);
    double *partials = workspace_allocate(gpu.space, NULL, most_groups * PARTIALS_PER_GROUP * sizeof *partials);
    solver best = {0};
    double best_time = INFINITY;
    for (size_t i = 0; i < COUNT_OF(builds); i++)
        sweep_shapes((solver){system, .function = gpu_baseline("solver", builds[i]), .partials = partials}, &best,
                     &best_time);
    if (!best.system) FAIL("no shape of the CUDA solver fits");
    return best;
}

static void compare(const char *name, const sparse_matrix *matrix, uint32_t iterations) {
    linear_system system = system_create(name, matrix, iterations);
    solver ours = gantry_solver(&system), cuda = best_cuda_solver(&system);
    contender field[3] = {{sample_solver, .state = &ours}, {sample_solver, .state = &cuda}};
#ifdef BENCH_CUSPARSE
    field[2] = (contender){library_solver_sample, .state = library_solver_create(&system)};
#else
    report_skip("built without cuSPARSE and cuBLAS");
#endif
    measure(field, field[2].state ? 3 : 2, ROUNDS);

    row result = {label("%s, each iteration", name), "us", field[0].result,
                  .detail = label("%ux%u", ours.groups, ours.group_size)};
    report_row(row_against(result, label("grid.sync() %ux%u", cuda.groups, cuda.group_size), field[1].result));
#ifdef BENCH_CUSPARSE
    if (field[2].state) {
        report_row(row_against(result, "cuSPARSE + cuBLAS", field[2].result));
        library_solver_destroy(field[2].state);
    }
#endif
    gantry_kernel_release(ours.kernel);
    system_destroy(&system);
}

static void solve_files(void) {
    glob_t files;
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*.mtx", settings.matrices);
    if (glob(pattern, 0, NULL, &files) != 0) FAIL("%s holds no .mtx file", settings.matrices);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        sparse_matrix matrix;
        sparse_error error;
        if (!sparse_read_matrix_market(files.gl_pathv[i], &matrix, &error)) FAIL("%s", error.message);
        compare(strrchr(files.gl_pathv[i], '/') + 1, &matrix, 0);
        sparse_free(&matrix);
    }
    globfree(&files);
}

void solver_suite(void) {
    if (!gpu_begin()) return;
    if (*settings.matrices)
        solve_files();
    else
        report_skip("Matrix Market files, for want of --matrices DIR");

    sparse_matrix matrix;
    sparse_error error;
    if (!sparse_make_poisson(settings.quick ? 128 : 1024, &matrix, &error)) FAIL("%s", error.message);
    compare(settings.quick ? "Poisson 128x128" : "Poisson 1024x1024", &matrix, 100);
    sparse_free(&matrix);
}
