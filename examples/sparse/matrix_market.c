/* Reads Matrix Market files: a banner, comments, a line of sizes, and a line for each entry. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sparse/matrix.h"

enum { MAX_WORDS = 5 }; /* the banner's */

typedef struct file_entry {
    uint32_t row, column;
    double value;
} file_entry;

typedef struct file_reader {
    const char *path;
    FILE *file;
    sparse_error *error;

    char *line;
    size_t line_capacity;
    uint64_t line_number;
    char *words[MAX_WORDS];
    size_t word_count; /* which may be more than were kept */

    bool pattern, symmetric;
    uint32_t rows, promised_entries;
    file_entry *entries;
    uint32_t entry_count, entry_capacity, entries_below, entries_above;
} file_reader;

__attribute__((format(printf, 2, 3))) static void describe_fault(file_reader *reader, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(reader->error->message, sizeof reader->error->message, "%s:%" PRIu64 ": %s", reader->path,
             reader->line_number ? reader->line_number : 1, cause);
}

#define FAIL_AT_LINE(reader, ...) (describe_fault(reader, __VA_ARGS__), false)

/* Splits the next line that isn't blank into words. False at the end of the file. */
static bool next_line(file_reader *reader) {
    static const char byte_order_mark[] = "\xef\xbb\xbf", spaces[] = " \t\r\n\f\v";
    reader->word_count = 0;
    while (reader->word_count == 0 && getline(&reader->line, &reader->line_capacity, reader->file) >= 0) {
        char *start = reader->line, *rest;
        if (++reader->line_number == 1 && strncmp(start, byte_order_mark, 3) == 0) start += 3;
        for (char *word = strtok_r(start, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest))
            if (reader->word_count++ < MAX_WORDS) reader->words[reader->word_count - 1] = word;
    }
    return reader->word_count > 0;
}

static bool next_data_line(file_reader *reader) {
    while (next_line(reader))
        if (reader->words[0][0] != '%') return true;
    return false;
}

static bool word_is(const file_reader *reader, int index, const char *text) {
    return strcasecmp(reader->words[index], text) == 0;
}

static bool read_banner(file_reader *reader) {
    if (!next_line(reader) || reader->word_count < 5 || !word_is(reader, 0, "%%MatrixMarket") ||
        !word_is(reader, 1, "matrix"))
        return FAIL_AT_LINE(reader, "expected plain text that starts like '%s'",
                            "%%MatrixMarket matrix coordinate real symmetric");
    if (reader->word_count > 5)
        return FAIL_AT_LINE(reader, "a line break (LF or CRLF) must follow '%s'", reader->words[4]);
    if (!word_is(reader, 2, "coordinate"))
        return FAIL_AT_LINE(reader, "the format must be coordinate, not '%s'", reader->words[2]);
    reader->pattern = word_is(reader, 3, "pattern");
    if (!reader->pattern && !word_is(reader, 3, "real") && !word_is(reader, 3, "integer"))
        return FAIL_AT_LINE(reader, "the values must be real, integer or pattern, not '%s'", reader->words[3]);
    reader->symmetric = word_is(reader, 4, "symmetric");
    if (!reader->symmetric && !word_is(reader, 4, "general"))
        return FAIL_AT_LINE(reader, "the storage must be general or symmetric, not '%s'", reader->words[4]);
    return true;
}

static bool parse_count(file_reader *reader, int index, const char *what, uint32_t least, uint32_t most,
                        uint32_t *count) {
    char *end;
    long long value = strtoll(reader->words[index], &end, 10);
    if (*end || value < least || value > most)
        return FAIL_AT_LINE(reader, "the %s must be a whole number from %" PRIu32 " to %" PRIu32 ", not '%s'", what,
                            least, most, reader->words[index]);
    *count = (uint32_t)value;
    return true;
}

static bool parse_value(file_reader *reader, char *word, double *value) {
    char *end;
    *value = strtod(word, &end);
    if (end > word && (*end == 'D' || *end == 'd')) { /* Fortran's exponent */
        *end = 'e';
        *value = strtod(word, &end);
    }
    return (!*end && isfinite(*value)) || FAIL_AT_LINE(reader, "'%s' is not a finite number such as -1.5e3", word);
}

static bool read_sizes(file_reader *reader) {
    uint32_t columns;
    if (!next_data_line(reader) || reader->word_count != 3)
        return FAIL_AT_LINE(reader, "expected the numbers of rows, columns and entries");
    if (!parse_count(reader, 0, "number of rows", 1, SPARSE_MAX_COUNT, &reader->rows) ||
        !parse_count(reader, 1, "number of columns", 1, SPARSE_MAX_COUNT, &columns) ||
        !parse_count(reader, 2, "number of entries", 0, SPARSE_MAX_COUNT, &reader->promised_entries))
        return false;
    return columns == reader->rows ||
           FAIL_AT_LINE(reader, "the matrix must be square, not %" PRIu32 " by %" PRIu32, reader->rows, columns);
}

/* The list grows with the file, so a wrong count in a short file is reported as that and not as a lack of memory. */
static bool append_entry(file_reader *reader, file_entry entry) {
    if (reader->entry_count == reader->entry_capacity) {
        uint32_t capacity = reader->entry_capacity ? 2 * reader->entry_capacity : 1024;
        file_entry *entries = realloc(reader->entries, capacity * sizeof *entries);
        if (!entries) return FAIL_AT_LINE(reader, "out of memory");
        reader->entries = entries;
        reader->entry_capacity = capacity;
    }
    reader->entries[reader->entry_count++] = entry;
    return true;
}

static bool read_entry(file_reader *reader) {
    if (reader->word_count != (reader->pattern ? 2 : 3))
        return FAIL_AT_LINE(reader, "expected %s",
                            reader->pattern ? "a row and a column" : "a row, a column and a value");
    uint32_t row, column;
    double value = 1;
    if (!parse_count(reader, 0, "row", 1, reader->rows, &row) ||
        !parse_count(reader, 1, "column", 1, reader->rows, &column) ||
        (!reader->pattern && !parse_value(reader, reader->words[2], &value)))
        return false;

    /* Either triangle will do, but mirroring both would count each entry twice. */
    reader->entries_below += row > column;
    reader->entries_above += row < column;
    if (reader->symmetric && reader->entries_below && reader->entries_above)
        return FAIL_AT_LINE(reader, "a symmetric file lists one triangle, but this has entries in both");
    return append_entry(reader, (file_entry){row - 1, column - 1, value});
}

static bool read_entries(file_reader *reader) {
    while (next_data_line(reader)) {
        if (reader->entry_count == reader->promised_entries)
            return FAIL_AT_LINE(reader, "there are more than the %" PRIu32 " entries promised",
                                reader->promised_entries);
        if (!read_entry(reader)) return false;
    }
    return reader->entry_count == reader->promised_entries ||
           FAIL_AT_LINE(reader, "the file ends after %" PRIu32 " of its %" PRIu32 " entries", reader->entry_count,
                        reader->promised_entries);
}

static bool is_mirrored(const file_reader *reader, file_entry entry) {
    return reader->symmetric && entry.row != entry.column;
}

static void place_entry(sparse_matrix *matrix, uint32_t row, uint32_t column, double value) {
    uint32_t place = --matrix->row_starts[row];
    matrix->columns[place] = column;
    matrix->values[place] = value;
}

/* A counting sort by row. Each row's start is first set to its end, and moves back as the row is filled. */
static bool compress_rows(const file_reader *reader, sparse_matrix *matrix) {
    uint32_t mirrored = reader->symmetric ? reader->entries_below + reader->entries_above : 0;
    if (!sparse_allocate(reader->rows, reader->entry_count + mirrored, matrix, reader->error)) return false;
    for (uint32_t i = 0; i < reader->entry_count; i++) {
        file_entry entry = reader->entries[i];
        matrix->row_starts[entry.row]++;
        if (is_mirrored(reader, entry)) matrix->row_starts[entry.column]++;
    }
    for (uint32_t row = 0; row < matrix->rows; row++) matrix->row_starts[row + 1] += matrix->row_starts[row];
    for (uint32_t i = reader->entry_count; i-- > 0;) {
        file_entry entry = reader->entries[i];
        place_entry(matrix, entry.row, entry.column, entry.value);
        if (is_mirrored(reader, entry)) place_entry(matrix, entry.column, entry.row, entry.value);
    }
    return true;
}

bool sparse_read_matrix_market(const char *path, sparse_matrix *matrix, sparse_error *error) {
    file_reader reader = {.path = path, .file = fopen(path, "r"), .error = error};
    if (!reader.file) return SPARSE_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool ok = read_banner(&reader) && read_sizes(&reader) && read_entries(&reader);
    if (ferror(reader.file)) ok = SPARSE_FAIL(error, "cannot read %s: %s", path, strerror(errno));
    ok = ok && compress_rows(&reader, matrix);
    fclose(reader.file);
    free(reader.line);
    free(reader.entries);
    return ok;
}
