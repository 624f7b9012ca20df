/* Compiled programs on disk, one file for each key, in the user's private cache folder. */
#ifndef GANTRY_COMPILE_DISK_CACHE_H
#define GANTRY_COMPILE_DISK_CACHE_H

#include "base/hash.h"
#include "compile/compiler.h"

/* Fills the empty parts of `compiled`. On false, which an absent, damaged or untrusted entry gives, free them. */
bool gantry_disk_cache_load(const gantry_digest *key, gantry_compiled *compiled);

/* Does nothing where it can't. */
void gantry_disk_cache_store(const gantry_digest *key, const gantry_compiled *compiled);

#endif
