#include <math.h>

#include "sparse/matrix.h"
#include "support/test.h"

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define SYMMETRIC "%%MatrixMarket matrix coordinate real symmetric\n"

static sparse_matrix read_text(const char *text) {
    sparse_matrix matrix;
    sparse_error error;
    if (!sparse_read_matrix_market(test_write_file("a.mtx", text), &matrix, &error)) FAIL("%s", error.message);
    return matrix;
}

/* Frees the matrix. */
static void expect_dense(sparse_matrix matrix, uint32_t rows, const double *expected) {
    double dense[16] = {0};
    EXPECT_EQUAL(matrix.rows, rows);
    EXPECT_EQUAL(matrix.row_starts[rows], matrix.entries);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t k = matrix.row_starts[row]; k < matrix.row_starts[row + 1]; k++)
            dense[row * rows + matrix.columns[k]] += matrix.values[k];
    sparse_free(&matrix);
    for (uint32_t i = 0; i < rows * rows; i++)
        if (dense[i] != expected[i]) FAIL("element %u is %g, not %g", i, dense[i], expected[i]);
}

static void expect_refused(const char *text, const char *message) {
    sparse_matrix matrix;
    sparse_error error;
    EXPECT(!sparse_read_matrix_market(test_write_file("a.mtx", text), &matrix, &error));
    EXPECT_CONTAINS(error.message, message);
}

TEST(general_entries_come_in_any_order_and_add_up) {
    expect_dense(read_text(GENERAL "3 3 4\n3 1 5\n1 2 -1.5\n1 1 2\n3 1 0.25\n"), 3,
                 (const double[]){2, -1.5, 0, 0, 0, 0, 5.25, 0, 0});
}

TEST(either_triangle_is_mirrored) {
    expect_dense(read_text(SYMMETRIC "2 2 3\n1 1 4\n2 1 -1\n2 2 3\n"), 2, (const double[]){4, -1, -1, 3});
    expect_dense(read_text(SYMMETRIC "2 2 3\n1 1 4\n1 2 -1\n2 2 3\n"), 2, (const double[]){4, -1, -1, 3});
}

TEST(integer_and_pattern_values) {
    expect_dense(read_text("%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 -7\n"), 1,
                 (const double[]){-7});
    expect_dense(read_text("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"), 2,
                 (const double[]){1, 1, 1, 0});
}

TEST(files_as_people_save_them) {
    expect_dense(read_text("\xef\xbb\xbf%%matrixmarket MATRIX Coordinate REAL Symmetric \r\n% caf\xe9\r\n\r\n"
                           "  2\t2  3\r\n1 1 +4.0E0\r\n\r\n% more\r\n2 1 -.1D+01\r\n2 2 3."),
                 2, (const double[]){4, -1, -1, 3});
}

TEST(faults_name_their_line) {
    expect_refused("", "a.mtx:1: expected plain text that starts like '%%MatrixMarket");
    expect_refused("%%MatrixMarket matrix array real general\n", "a.mtx:1: the format must be coordinate, not 'array'");
    expect_refused("%%MatrixMarket matrix coordinate complex general\n", "not 'complex'");
    expect_refused("%%MatrixMarket matrix coordinate real skew-symmetric\n", "not 'skew-symmetric'");
    expect_refused("%%MatrixMarket matrix coordinate real general\r1 1 0\r", "a.mtx:1: a line break (LF or CRLF)");
    expect_refused(GENERAL "% no sizes\n", "a.mtx:2: expected the numbers of rows");
    expect_refused(GENERAL "\n2 3 0\n", "a.mtx:3: the matrix must be square, not 2 by 3");
    expect_refused(GENERAL "2 2 1\n0 1 1\n", "a.mtx:3: the row must be a whole number from 1 to 2, not '0'");
    expect_refused(GENERAL "2 2 1\n1 3 1\n", "a.mtx:3: the column must be a whole number from 1 to 2, not '3'");
    expect_refused(GENERAL "2 2 1\n1 1\n", "a.mtx:3: expected a row, a column and a value");
    expect_refused(GENERAL "2 2 1\n1 1 1,5\n", "a.mtx:3: '1,5' is not a finite number");
    expect_refused(GENERAL "2 2 1\n1 1 nan\n", "a.mtx:3: 'nan' is not a finite number");
    expect_refused(GENERAL "2 2 2000000000\n1 1 1\n", "a.mtx:3: the file ends after 1 of its 2000000000 entries");
    expect_refused(GENERAL "2 2 1\n1 1 1\n2 2 1\n", "a.mtx:4: there are more than the 1 entries");
    expect_refused(SYMMETRIC "2 2 2\n2 1 1\n1 2 1\n", "a.mtx:4: a symmetric file lists one triangle");
}

TEST(poisson_couples_each_point_to_its_neighbours) {
    sparse_matrix matrix;
    sparse_error error;
    EXPECT(!sparse_make_poisson(0, &matrix, &error));
    EXPECT(!sparse_make_poisson(65536, &matrix, &error));
    EXPECT(sparse_make_poisson(2, &matrix, &error));
    expect_dense(matrix, 4, (const double[]){4, -1, -1, 0, -1, 4, 0, -1, -1, 0, 4, -1, 0, -1, -1, 4});
}

TEST(residual_is_relative_at_any_scale) {
    const char *texts[] = {GENERAL "2 2 2\n1 1 3\n2 2 4\n", GENERAL "2 2 2\n1 1 3e-200\n2 2 4e-200\n"};
    for (int i = 0; i < 2; i++) {
        sparse_matrix matrix = read_text(texts[i]);
        double b[2];
        sparse_sum_rows(&matrix, b);
        EXPECT(sparse_relative_residual(&matrix, (const double[]){1, 1}, b) == 0);
        EXPECT(fabs(sparse_relative_residual(&matrix, (const double[]){1, 0}, b) - 0.8) < 1e-15);
        sparse_free(&matrix);
    }
}

TEST(diagonal_must_be_positive) {
    sparse_matrix matrix = read_text(SYMMETRIC "2 2 3\n1 1 4\n2 1 1\n1 1 1\n");
    double diagonal[2];
    sparse_error error;
    EXPECT(!sparse_get_diagonal(&matrix, diagonal, &error));
    EXPECT(diagonal[0] == 5);
    EXPECT_CONTAINS(error.message, "row 2 has 0 on the diagonal");
    sparse_free(&matrix);
}
