#include "sparse/matrix.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

bool sparse_allocate(uint32_t rows, uint32_t entries, sparse_matrix *matrix, sparse_error *error) {
    *matrix = (sparse_matrix){.rows = rows,
                              .entries = entries,
                              .row_starts = calloc((size_t)rows + 1, sizeof *matrix->row_starts),
                              .columns = calloc(entries ? entries : 1, sizeof *matrix->columns),
                              .values = calloc(entries ? entries : 1, sizeof *matrix->values)};
    if (matrix->row_starts && matrix->columns && matrix->values) return true;
    sparse_free(matrix);
    return SPARSE_FAIL(error, "no memory for a matrix of %" PRIu32 " rows and %" PRIu32 " entries", rows, entries);
}

void sparse_free(sparse_matrix *matrix) {
    free(matrix->row_starts);
    free(matrix->columns);
    free(matrix->values);
    *matrix = (sparse_matrix){0};
}

static void append_entry(sparse_matrix *matrix, uint32_t column, double value) {
    matrix->columns[matrix->entries] = column;
    matrix->values[matrix->entries++] = value;
}

bool sparse_make_poisson(uint32_t side, sparse_matrix *matrix, sparse_error *error) {
    enum { MAX_SIDE = 20000 }; /* keeps the entries under SPARSE_MAX_COUNT */
    if (side == 0 || side > MAX_SIDE)
        return SPARSE_FAIL(error, "a Poisson grid's side must be from 1 to %d, not %" PRIu32, MAX_SIDE, side);
    if (!sparse_allocate(side * side, 5 * side * side - 4 * side, matrix, error)) return false;
    matrix->entries = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        uint32_t x = row % side, y = row / side;
        if (y > 0) append_entry(matrix, row - side, -1);
        if (x > 0) append_entry(matrix, row - 1, -1);
        append_entry(matrix, row, 4);
        if (x + 1 < side) append_entry(matrix, row + 1, -1);
        if (y + 1 < side) append_entry(matrix, row + side, -1);
        matrix->row_starts[row + 1] = matrix->entries;
    }
    return true;
}

bool sparse_get_diagonal(const sparse_matrix *matrix, double *diagonal, sparse_error *error) {
    for (uint32_t row = 0; row < matrix->rows; row++) {
        diagonal[row] = 0;
        for (uint32_t k = matrix->row_starts[row]; k < matrix->row_starts[row + 1]; k++)
            if (matrix->columns[k] == row) diagonal[row] += matrix->values[k];
        if (!(diagonal[row] > 0))
            return SPARSE_FAIL(error, "the matrix is not positive definite: row %" PRIu32 " has %g on the diagonal",
                               row + 1, diagonal[row]);
    }
    return true;
}

void sparse_sum_rows(const sparse_matrix *matrix, double *sums) {
    for (uint32_t row = 0; row < matrix->rows; row++) {
        sums[row] = 0;
        for (uint32_t k = matrix->row_starts[row]; k < matrix->row_starts[row + 1]; k++) sums[row] += matrix->values[k];
    }
}

double sparse_relative_residual(const sparse_matrix *matrix, const double *x, const double *b) {
    /* hypot, since plain squares of a badly scaled matrix underflow, and a wrong answer would then pass. */
    double residual_norm = 0, b_norm = 0;
    for (uint32_t row = 0; row < matrix->rows; row++) {
        double product = 0;
        for (uint32_t k = matrix->row_starts[row]; k < matrix->row_starts[row + 1]; k++)
            product += matrix->values[k] * x[matrix->columns[k]];
        residual_norm = hypot(residual_norm, b[row] - product);
        b_norm = hypot(b_norm, b[row]);
    }
    return b_norm > 0 ? residual_norm / b_norm : residual_norm;
}
