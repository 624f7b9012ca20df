/* The files that a compiler says it read. They include its own headers and those of folders that only it knows of, so
 * a cache entry keeps their state, and serves only while that holds. */
#ifndef GANTRY_TOOLCHAIN_CACHE_DEPENDENCIES_H
#define GANTRY_TOOLCHAIN_CACHE_DEPENDENCIES_H

#include <time.h>

#include "base/buffer.h"

/* Appends the prerequisites of a rule for make, each with a NUL, but for those whose path begins with `excepted`. */
void gantry_dependencies_parse(const char *rule, const char *excepted, gantry_buffer *paths);

/* Replaces such a list with the files' state. False if one can't be read, or has changed since `started`, by
 * CLOCK_REALTIME. */
bool gantry_dependencies_record(gantry_buffer *list, struct timespec started);

bool gantry_dependencies_hold(const gantry_buffer *recorded);

#endif
