/* Square sparse matrices in compressed rows, on the host, for the solver and the benchmarks. */
#ifndef EXAMPLES_SPARSE_MATRIX_H
#define EXAMPLES_SPARSE_MATRIX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Row i has the entries from row_starts[i] up to row_starts[i + 1], in any order; entries in one place add up. */
typedef struct sparse_matrix {
    uint32_t rows, entries;
    uint32_t *row_starts;
    uint32_t *columns;
    double *values;
} sparse_matrix;

enum { SPARSE_MAX_COUNT = INT32_MAX }; /* of rows, and of entries as a file lists them */

/* A function that returns false says why here, and leaves nothing to free. */
typedef struct sparse_error {
    char message[1024];
} sparse_error;

#define SPARSE_FAIL(error, ...) (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), false)

/* Reads the coordinate form: real, integer or pattern, and general or symmetric. */
bool sparse_read_matrix_market(const char *path, sparse_matrix *matrix, sparse_error *error);

/* The five-point Laplacian on a grid of `side` by `side` points, with zeros beyond its edge. */
bool sparse_make_poisson(uint32_t side, sparse_matrix *matrix, sparse_error *error);

/* A matrix whose arrays are all zeros. */
bool sparse_allocate(uint32_t rows, uint32_t entries, sparse_matrix *matrix, sparse_error *error);
void sparse_free(sparse_matrix *matrix);

/* Fails unless the whole diagonal is positive, as that of a positive-definite matrix is. */
bool sparse_get_diagonal(const sparse_matrix *matrix, double *diagonal, sparse_error *error);

/* The matrix times a vector of ones. */
void sparse_sum_rows(const sparse_matrix *matrix, double *sums);

/* |b - A x| / |b| in the Euclidean norm, or |A x| where b is zero. */
double sparse_relative_residual(const sparse_matrix *matrix, const double *x, const double *b);

#endif
