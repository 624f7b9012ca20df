/* From a program's bytes to its facts and something that a back end can load. */
#ifndef GANTRY_TOOLCHAIN_BUILD_H
#define GANTRY_TOOLCHAIN_BUILD_H

#include "toolchain/compiler.h"

typedef struct gantry_build {
    gantry_arena arena; /* holds the facts */
    gantry_program_facts facts;
    gantry_compiled compiled; /* of a container, what was chosen from it; empty for any other binary */
} gantry_build;

/* Fills `build`, which starts zeroed and is freed by the caller either way. The request's source is the user's own.
 * Without a compiler, portable source is read but not compiled. */
gantry_status gantry_build_make(const gantry_compiler *compiler, uint32_t sub_group_size,
                                const gantry_compile_request *request, gantry_build *build);

void gantry_build_free(gantry_build *build);

#endif
