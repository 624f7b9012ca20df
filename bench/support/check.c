#include "support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail_at(const char *file, int line, const char *format, ...) {
    fflush(stdout);
    fprintf(stderr, "bench: %s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void check_zero_at(const char *file, int line, const char *call, int result) {
    if (result != 0) fail_at(file, line, "%s: error %d", call, result);
}

void *checked_calloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) FAIL("out of memory");
    return memory;
}
