#include "cli/support/arrays.h"

#include <stdio.h>
#include <string.h>

#include "cli/support/spawn.h"

#define HEADER_FORMAT "{'descr': '%s', 'fortran_order': False, 'shape': %s, }"

enum { FILE_BYTES = 8192, HEADER_BYTES = 256 };

void write_bytes(const char *name, const void *data, size_t bytes) {
    FILE *file = fopen(path_of(name), "wb");
    EXPECT(file);
    fwrite(data, 1, bytes, file);
    EXPECT(fclose(file) == 0);
}

/* The header is padded with spaces and a newline, so that the data starts at a multiple of 64. */
static size_t encode(unsigned char *image, int version, const char *header, const void *data, size_t bytes) {
    size_t prefix = version == 1 ? 10 : 12, start = (prefix + strlen(header) + 1 + 63) / 64 * 64;
    EXPECT(start + bytes < FILE_BYTES && start < HEADER_BYTES);
    const unsigned char lead[12] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', (unsigned char)version, 0, (unsigned char)(start - prefix)};
    memcpy(image, lead, prefix);
    snprintf((char *)image + prefix, FILE_BYTES - prefix, "%-*s\n", (int)(start - prefix - 1), header);
    memcpy(image + start, data, bytes);
    return start + bytes;
}

void write_array_with_header(const char *name, int version, const char *header, const void *data, size_t bytes) {
    unsigned char image[FILE_BYTES];
    write_bytes(name, image, encode(image, version, header, data, bytes));
}

void write_array(const char *name, const char *descr, const char *shape, const void *data, size_t bytes) {
    char header[HEADER_BYTES];
    snprintf(header, sizeof header, HEADER_FORMAT, descr, shape);
    write_array_with_header(name, 1, header, data, bytes);
}

void expect_array(const char *file, int line, const char *name, const char *descr, const char *shape, const void *data,
                  size_t bytes) {
    char header[HEADER_BYTES];
    snprintf(header, sizeof header, HEADER_FORMAT, descr, shape);
    unsigned char expected[FILE_BYTES], actual[FILE_BYTES] = {0};
    size_t expected_size = encode(expected, 1, header, data, bytes);

    FILE *stream = fopen(path_of(name), "rb");
    if (!stream) test_fail(file, line, "%s was not written", name);
    size_t size = fread(actual, 1, sizeof actual - 1, stream);
    fclose(stream);
    test_contains(file, line, (const char *)actual + 10, header);
    test_equal(file, line, "the file's size", size, expected_size);
    for (size_t i = 0; i < size; i++)
        if (actual[i] != expected[i])
            test_fail(file, line, "byte %zu of %s is %d, not %d", i, name, actual[i], expected[i]);
}
