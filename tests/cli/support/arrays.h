/* Writes and checks .npy files in test_directory(), sharing no code with the command's reader and writer. */
#ifndef TESTS_CLI_SUPPORT_ARRAYS_H
#define TESTS_CLI_SUPPORT_ARRAYS_H

#include <stddef.h>

void write_bytes(const char *name, const void *data, size_t bytes);
void write_array_with_header(const char *name, int version, const char *header, const void *data, size_t bytes);

/* `descr` and `shape` are as NumPy writes them: "<f4" and "(3,)". */
void write_array(const char *name, const char *descr, const char *shape, const void *data, size_t bytes);

#define EXPECT_ARRAY(name, descr, shape, data, bytes) expect_array(__FILE__, __LINE__, name, descr, shape, data, bytes)

void expect_array(const char *file, int line, const char *name, const char *descr, const char *shape, const void *data,
                  size_t bytes);

#endif
