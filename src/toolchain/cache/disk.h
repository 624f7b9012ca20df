/* Compiled programs on disk, one file for each key, in the user's private cache folder. */
#ifndef GANTRY_TOOLCHAIN_CACHE_DISK_H
#define GANTRY_TOOLCHAIN_CACHE_DISK_H

#include "base/hash.h"
#include "base/private_folder.h"
#include "toolchain/compiler.h"

/* An entry is named by its key in hexadecimal, and begins with this. */
#define GANTRY_CACHE_MAGIC "GANTRYC"

extern const gantry_folder_place gantry_cache_place;

/* Fills the empty parts of `compiled`. On false, which an absent, damaged or untrusted entry gives, free them. */
bool gantry_disk_cache_load(const gantry_digest *key, gantry_compiled *compiled);

/* Does nothing where it can't. Older entries may go to make room. */
void gantry_disk_cache_store(const gantry_digest *key, const gantry_compiled *compiled);

#endif
