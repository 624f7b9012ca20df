/* Compiling through the disk cache. */
#ifndef GANTRY_TOOLCHAIN_CACHE_CACHED_H
#define GANTRY_TOOLCHAIN_CACHE_CACHED_H

#include "toolchain/compiler.h"

/* Fills `compiled`, which starts zeroed, from the cache or by compiling. If this node is compiling the same already,
 * it waits for that. Trouble with the cache is never an error. */
gantry_status gantry_compile_cached(const gantry_compiler *compiler, const gantry_compile_request *request,
                                    gantry_compiled *compiled);

void gantry_compiled_free(gantry_compiled *compiled);

#endif
