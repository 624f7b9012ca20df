#include "solver/system.h"

#include <math.h>
#include <stdlib.h>

#include "cuda/gpu.h"

linear_system system_create(const char *name, const sparse_matrix *matrix, uint32_t iterations) {
    size_t rows = matrix->rows, bytes = rows * sizeof(double);
    linear_system self = {name, matrix, iterations ? iterations : 20 * matrix->rows, .converges = !iterations};
    self.host_diagonal = checked_calloc(3, bytes);
    self.host_b = self.host_diagonal + rows;
    self.host_x = self.host_b + rows;
    sparse_error error;
    if (!sparse_get_diagonal(matrix, self.host_diagonal, &error)) FAIL("%s: %s", name, error.message);
    sparse_sum_rows(matrix, self.host_b);

    workspace *space = gpu.space;
    self.row_starts = workspace_allocate(space, matrix->row_starts, (rows + 1) * sizeof *self.row_starts);
    self.columns = workspace_allocate(space, matrix->columns, matrix->entries * sizeof *self.columns);
    self.values = workspace_allocate(space, matrix->values, matrix->entries * sizeof *self.values);
    self.diagonal = workspace_allocate(space, self.host_diagonal, bytes);
    self.b = workspace_allocate(space, self.host_b, bytes);
    double **vectors[] = {&self.x, &self.r, &self.p, &self.q};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) *vectors[i] = workspace_allocate(space, NULL, bytes);
    self.iterations = workspace_allocate(space, NULL, sizeof *self.iterations);
    return self;
}

void system_destroy(linear_system *self) {
    workspace_free_buffers(gpu.space);
    free(self->host_diagonal);
}

void system_reset(linear_system *self) {
    uint64_t bytes = self->matrix->rows * sizeof(double);
    double *written[] = {self->x, self->p, self->q};
    for (size_t i = 0; i < COUNT_OF(written); i++) workspace_poison(gpu.space, written[i], bytes);
    workspace_poison(gpu.space, self->iterations, sizeof *self->iterations);
    CHECK(gantry_queue_copy(gpu.space->queue, self->r, self->b, bytes));
}

void system_check(linear_system *self, const char *solver, uint32_t iterations) {
    workspace_copy(gpu.space, self->host_x, self->x, self->matrix->rows * sizeof(double));
    double residual = sparse_relative_residual(self->matrix, self->host_x, self->host_b);
    if (self->expected_residual == 0) self->expected_residual = residual;
    bool right = self->converges ? residual < 2 * SOLVER_TOLERANCE && iterations <= self->max_iterations
                                 : fabs(residual / self->expected_residual - 1) < 1e-6 && residual < 1 &&
                                       iterations == self->max_iterations;
    if (!right)
        FAIL("%s: %s has the residual %.9g after %u iterations, and the first solver had %.9g", self->name, solver,
             residual, iterations, self->expected_residual);
}
