/* Keeping the compile cache within its limits. */
#ifndef GANTRY_TOOLCHAIN_CACHE_TRIM_H
#define GANTRY_TOOLCHAIN_CACHE_TRIM_H

#include <stdint.h>

enum { GANTRY_MAX_CACHE_ENTRIES = 10000, GANTRY_DEFAULT_CACHE_MIB = 1024 };

/* $GANTRY_CACHE_MAX_MIB, else the default. */
uint64_t gantry_cache_max_bytes(void);

/* Deletes the entries that were used longest ago until the rest fit, and what killed processes left. It does what it
 * can, and never fails. */
void gantry_cache_trim(void);

#endif
