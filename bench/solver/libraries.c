#include "solver/libraries.h"

#include <cublas_v2.h>
#include <cusparse.h>
#include <stdlib.h>

#include "cuda/gpu.h"

/* Testing for convergence makes the host wait for the device, so it is done only this often. */
enum { ITERATIONS_PER_TEST = 20 };

/* clang-format off */
#define BLAS_FUNCTIONS(X) \
    X(cublasCreate) X(cublasDestroy) X(cublasSetStream) X(cublasSetPointerMode) \
    X(cublasDdot) X(cublasDaxpy) X(cublasDscal) X(cublasDdgmm)
#define SPARSE_FUNCTIONS(X) \
    X(cusparseCreate) X(cusparseDestroy) X(cusparseSetStream) X(cusparseCreateCsr) X(cusparseDestroySpMat) \
    X(cusparseCreateDnVec) X(cusparseDestroyDnVec) X(cusparseSpMV_bufferSize) X(cusparseSpMV_preprocess) X(cusparseSpMV)
/* clang-format on */

static struct {
    BLAS_FUNCTIONS(LIBRARY_FIELD)
    SPARSE_FUNCTIONS(LIBRARY_FIELD)
} functions;

#define RESOLVE_BLAS(name) LIBRARY_RESOLVE(blas, functions, name)
#define RESOLVE_SPARSE(name) LIBRARY_RESOLVE(sparse, functions, name)
#define CHECK_LIBRARY(call) CHECK_ZERO(functions.call)

typedef struct scalars {
    double one, rr, rz[2], pq, quotient, negated;
} scalars;

struct library_solver {
    linear_system *system;
    int rows;
    cublasHandle_t blas;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t p, q;
    CUfunction divide;
    void *product_room; /* this and the rest are on the device */
    double *inverse_diagonal, *z;
    scalars *scalars;
};

/* The arguments of q = A p, but for the last. */
#define PRODUCT(self)                                                                                              \
    (self)->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &(double){1}, (self)->a, (self)->p, &(double){0}, (self)->q, \
        CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT

static void prepare_product(library_solver *self) {
    linear_system *system = self->system;
    CHECK_LIBRARY(cusparseCreate(&self->sparse));
    CHECK_LIBRARY(cusparseSetStream(self->sparse, gpu.stream));
    CHECK_LIBRARY(cusparseCreateCsr(&self->a, self->rows, self->rows, system->matrix->entries, system->row_starts,
                                    system->columns, system->values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    CHECK_LIBRARY(cusparseCreateDnVec(&self->p, self->rows, system->p, CUDA_R_64F));
    CHECK_LIBRARY(cusparseCreateDnVec(&self->q, self->rows, system->q, CUDA_R_64F));
    size_t bytes = 0;
    CHECK_LIBRARY(cusparseSpMV_bufferSize(PRODUCT(self), &bytes));
    self->product_room = workspace_allocate(gpu.space, NULL, bytes + 1);
    CHECK_LIBRARY(cusparseSpMV_preprocess(PRODUCT(self), self->product_room));
}

library_solver *library_solver_create(linear_system *system) {
    void *blas = library_open(BENCH_CUBLAS), *sparse = blas ? library_open(BENCH_CUSPARSE) : NULL;
    if (!sparse) return NULL;
    BLAS_FUNCTIONS(RESOLVE_BLAS)
    SPARSE_FUNCTIONS(RESOLVE_SPARSE)

    size_t rows = system->matrix->rows;
    library_solver *self = checked_calloc(1, sizeof *self);
    *self = (library_solver){system, (int)rows, .divide = gpu_baseline("solver", "divide")};
    double *inverse = checked_calloc(rows, sizeof *inverse);
    for (size_t i = 0; i < rows; i++) inverse[i] = 1 / system->host_diagonal[i];
    self->inverse_diagonal = workspace_allocate(gpu.space, inverse, rows * sizeof *inverse);
    free(inverse);
    self->z = workspace_allocate(gpu.space, NULL, rows * sizeof *self->z);
    self->scalars = workspace_allocate(gpu.space, &(scalars){.one = 1}, sizeof *self->scalars);

    CHECK_LIBRARY(cublasCreate(&self->blas));
    CHECK_LIBRARY(cublasSetStream(self->blas, gpu.stream));
    CHECK_LIBRARY(cublasSetPointerMode(self->blas, CUBLAS_POINTER_MODE_DEVICE));
    prepare_product(self);
    return self;
}

void library_solver_destroy(library_solver *self) {
    CHECK_LIBRARY(cusparseDestroyDnVec(self->q));
    CHECK_LIBRARY(cusparseDestroyDnVec(self->p));
    CHECK_LIBRARY(cusparseDestroySpMat(self->a));
    CHECK_LIBRARY(cusparseDestroy(self->sparse));
    CHECK_LIBRARY(cublasDestroy(self->blas));
    free(self);
}

static void dot(library_solver *self, const double *a, const double *b, double *result) {
    CHECK_LIBRARY(cublasDdot(self->blas, self->rows, a, 1, b, 1, result));
}

static void add_scaled(library_solver *self, const double *factor, const double *from, double *to) {
    CHECK_LIBRARY(cublasDaxpy(self->blas, self->rows, factor, from, 1, to, 1));
}

static void divide(library_solver *self, double *numerator, double *denominator) {
    double *quotient = &self->scalars->quotient, *negated = &self->scalars->negated;
    gpu_launch(gpu_config(1, 1), self->divide, (void *[]){&numerator, &denominator, &quotient, &negated});
}

/* Sets z to r over the diagonal, and `rz` to r.z. */
static void precondition(library_solver *self, double *z, double *rz) {
    CHECK_LIBRARY(cublasDdgmm(self->blas, CUBLAS_SIDE_LEFT, self->rows, 1, self->system->r, self->rows,
                              self->inverse_diagonal, 1, z, self->rows));
    dot(self, self->system->r, z, rz);
}

static double read_rr(library_solver *self) {
    double rr;
    dot(self, self->system->r, self->system->r, &self->scalars->rr);
    workspace_copy(gpu.space, &rr, &self->scalars->rr, sizeof rr);
    return rr;
}

static void iterate(library_solver *self, uint32_t iteration) {
    linear_system *system = self->system;
    scalars *at = self->scalars;
    double *rz = &at->rz[iteration % 2], *next_rz = &at->rz[1 - iteration % 2];
    CHECK_LIBRARY(cusparseSpMV(PRODUCT(self), self->product_room));
    dot(self, system->p, system->q, &at->pq);
    divide(self, rz, &at->pq);
    add_scaled(self, &at->quotient, system->p, system->x);
    add_scaled(self, &at->negated, system->q, system->r);
    precondition(self, self->z, next_rz);
    divide(self, next_rz, rz);
    CHECK_LIBRARY(cublasDscal(self->blas, self->rows, &at->quotient, system->p, 1));
    add_scaled(self, &at->one, self->z, system->p);
}

double library_solver_sample(void *state) {
    library_solver *self = state;
    linear_system *system = self->system;
    uint64_t bytes = system->matrix->rows * sizeof(double);
    system_reset(system);
    /* cuSPARSE doesn't promise that zero times the poison in q is zero. */
    CHECK(gantry_queue_fill(gpu.space->queue, system->q, "", 1, bytes));

    gantry_event *start = workspace_start_timer(gpu.space);
    CHECK(gantry_queue_fill(gpu.space->queue, system->x, "", 1, bytes));
    precondition(self, system->p, &self->scalars->rz[0]);
    double goal = SOLVER_TOLERANCE * SOLVER_TOLERANCE * read_rr(self);
    uint32_t iterations = 0;
    do iterate(self, iterations++);
    while (iterations < system->max_iterations && (iterations % ITERATIONS_PER_TEST || read_rr(self) > goal));
    double microseconds = workspace_stop_timer(gpu.space, start);

    system_check(system, "cuSPARSE with cuBLAS", iterations);
    return microseconds / iterations;
}
