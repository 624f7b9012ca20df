/* Whole numbers as people type them: 65536, 1_000_000, 2.5e9, 64K, 64KiB, 0xff. They are read exactly, never through
 * floating point. A failure is a usage error that names `what`, such as "--range". */
#ifndef CLI_SIZES_H
#define CLI_SIZES_H

#include <stdbool.h>
#include <stdint.h>

bool size_parse(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *value);

/* One to `capacity` sizes, as 32x8 or 32,8. */
bool size_parse_list(const char *what, const char *text, uint64_t least, uint64_t most, uint32_t capacity,
                     uint64_t *values, uint32_t *count);

#endif
