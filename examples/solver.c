/* Solves A x = b by conjugate gradients, with the whole iteration in one cooperative launch. b is A times a vector of
 * ones, and the host checks the answer. */
#include <gantry.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "solver_kernel.h"
#include "sparse/matrix.h"

enum { DEFAULT_POISSON_SIDE = 200, MAX_BUFFERS = 16 };

typedef struct solver_settings {
    const char *path; /* NULL for a Poisson problem */
    uint32_t poisson_side;
    double tolerance;
} solver_settings;

/* The device, and what was allocated on it. */
typedef struct workspace {
    gantry_device *device;
    gantry_queue *queue;
    void *buffers[MAX_BUFFERS];
    int buffer_count;
} workspace;

static _Noreturn void exit_with_usage(void) {
    fputs("usage: solver [FILE.mtx | --poisson N] [--tolerance T]\n"
          "  FILE.mtx  a symmetric positive-definite matrix in Matrix Market form\n"
          "  N         the side of a square grid, from 1\n"
          "  T         the relative residual to reach, between 0 and 1; 1e-8 unless given\n",
          stderr);
    exit(2);
}

static double parse_number(const char *text) {
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    if (!end || *end || !(value > 0 && value <= UINT32_MAX)) exit_with_usage();
    return value;
}

static solver_settings parse_settings(char **words) {
    solver_settings settings = {.poisson_side = DEFAULT_POISSON_SIDE, .tolerance = 1e-8};
    int problems = 0;
    for (; *words; words++) {
        if (strcmp(*words, "--tolerance") == 0) {
            settings.tolerance = parse_number(*++words);
        } else if (strcmp(*words, "--poisson") == 0) {
            double side = parse_number(*++words);
            settings.poisson_side = (uint32_t)side;
            if (settings.poisson_side != side) exit_with_usage();
            problems++;
        } else {
            if (**words == '-') exit_with_usage();
            settings.path = *words;
            problems++;
        }
    }
    if (problems > 1 || settings.tolerance >= 1) exit_with_usage();
    return settings;
}

/* Device memory, which starts as a copy of `contents` unless that is NULL. */
static void *allocate(workspace *space, const void *contents, uint64_t bytes) {
    void **buffer = &space->buffers[space->buffer_count++];
    CHECK(gantry_memory_allocate(space->device, GANTRY_MEMORY_DEVICE, bytes, buffer));
    if (contents) CHECK(gantry_queue_copy(space->queue, *buffer, contents, bytes));
    return *buffer;
}

/* As many groups as can be resident, but no more than the rows need: an idle group still slows every barrier. */
static void choose_groups(gantry_queue *queue, gantry_kernel *kernel, uint32_t rows, gantry_launch_desc *launch) {
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    CHECK(gantry_plan_launch(queue, kernel, launch, &plan));
    uint32_t needed = (rows - 1) / plan.group_size[0] + 1, fit = plan.max_cooperative_groups;
    launch->extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, needed < fit ? needed : fit);
    printf("plan:       one cooperative launch of %" PRIu64 " groups of %" PRIu32 " (%" PRIu32 " fit, limited by %s)\n",
           launch->extent.size[0], plan.group_size[0], fit, gantry_resource_name(plan.limited_by));
}

static double launch_and_time(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch) {
    gantry_event *start, *end;
    int64_t nanoseconds;
    CHECK(gantry_queue_record_event(queue, &start));
    CHECK(gantry_launch(queue, kernel, launch));
    CHECK(gantry_queue_record_event(queue, &end));
    CHECK(gantry_event_elapsed(start, end, &nanoseconds));
    gantry_event_release(start);
    gantry_event_release(end);
    return (double)nanoseconds / 1e6;
}

static void solve(workspace *space, const sparse_matrix *a, const double *diagonal, const double *b, double tolerance,
                  double *x) {
    gantry_kernel *kernel;
    CHECK(solver_kernel_load(space->device, KERNEL_DIRECTORY "/conjugate_gradient.c", a->rows, &kernel));

    /* Exact arithmetic would need at most one iteration for each row; rounding needs some more. */
    uint32_t iterations, max_iterations = a->rows < UINT32_MAX / 20 ? 20 * a->rows : UINT32_MAX;
    uint64_t vector_bytes = a->rows * sizeof(double);
    uint32_t *row_starts = allocate(space, a->row_starts, (a->rows + 1) * sizeof *row_starts);
    uint32_t *columns = allocate(space, a->columns, a->entries * sizeof *columns);
    double *values = allocate(space, a->values, a->entries * sizeof *values);
    double *device_diagonal = allocate(space, diagonal, vector_bytes), *r = allocate(space, b, vector_bytes);
    double *p = allocate(space, NULL, vector_bytes), *q = allocate(space, NULL, vector_bytes);
    double *device_x = allocate(space, NULL, vector_bytes);
    uint32_t *device_iterations = allocate(space, NULL, sizeof iterations);

    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE,
                      GANTRY_ARGS(a->rows, row_starts, columns, values, device_diagonal, device_x, r, p, q, tolerance,
                                  max_iterations, device_iterations));
    choose_groups(space->queue, kernel, a->rows, &launch);
    double milliseconds = launch_and_time(space->queue, kernel, &launch);

    CHECK(gantry_queue_copy(space->queue, x, device_x, vector_bytes));
    CHECK(gantry_queue_copy(space->queue, &iterations, device_iterations, sizeof iterations));
    CHECK(gantry_queue_wait(space->queue));
    printf("iterations: %" PRIu32 "\ntime:       %.1f ms\n", iterations, milliseconds);
    gantry_kernel_release(kernel);
}

static void solve_on_best_device(const sparse_matrix *a, const double *diagonal, const double *b, double tolerance,
                                 double *x) {
    workspace space = {0};
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    CHECK(gantry_device_open(NULL, &space.device));
    CHECK(gantry_device_get_info(space.device, &info));
    CHECK(gantry_queue_create(space.device, &space.queue));
    printf("device:     %s (%s)\n", info.name, info.description);

    solve(&space, a, diagonal, b, tolerance, x);

    for (int i = 0; i < space.buffer_count; i++) CHECK(gantry_memory_free(space.device, space.buffers[i]));
    gantry_queue_release(space.queue);
    gantry_device_release(space.device);
}

static bool solve_and_check(const sparse_matrix *a, double tolerance, sparse_error *error) {
    double *diagonal = calloc(3 * (size_t)a->rows, sizeof *diagonal);
    if (!diagonal) return SPARSE_FAIL(error, "out of memory");
    double *b = diagonal + a->rows, *x = b + a->rows;
    bool ok = sparse_get_diagonal(a, diagonal, error);
    if (ok) {
        sparse_sum_rows(a, b);
        solve_on_best_device(a, diagonal, b, tolerance, x);
        double residual = sparse_relative_residual(a, x, b);
        printf("residual:   %.3g, relative, recomputed on the host\n", residual);
        ok = residual < 2 * tolerance ||
             SPARSE_FAIL(error,
                         "the residual is not under %g: the matrix is not symmetric positive definite, or rounding "
                         "keeps it from this tolerance",
                         2 * tolerance);
    }
    free(diagonal);
    return ok;
}

int main(int argc, char **argv) {
    solver_settings settings = parse_settings(argv + (argc > 0));
    sparse_matrix a;
    sparse_error error;
    bool ok = settings.path ? sparse_read_matrix_market(settings.path, &a, &error)
                            : sparse_make_poisson(settings.poisson_side, &a, &error);
    if (ok) {
        printf("matrix:     %s, %" PRIu32 " rows, %" PRIu32 " entries\n", settings.path ? settings.path : "2-D Poisson",
               a.rows, a.entries);
        ok = solve_and_check(&a, settings.tolerance, &error);
        sparse_free(&a);
    }
    if (!ok) fprintf(stderr, "solver: %s\n", error.message);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
