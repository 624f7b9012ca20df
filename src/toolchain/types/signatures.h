/* The types of the parameters of kernels in CUDA or HIP source, which a GPU's binary doesn't keep.
 *
 * Only the compiler can see through typedefs and macros, so it is asked as it compiles, for each function that looks
 * like a kernel. If it then shows others, which have no mangled names either, its front end runs
 * again for them. */
#ifndef GANTRY_TOOLCHAIN_TYPES_SIGNATURES_H
#define GANTRY_TOOLCHAIN_TYPES_SIGNATURES_H

#include "toolchain/types/probes.h"

/* Does what `compile` does, and for native source also fills GANTRY_PART_SIGNATURES. Source that the added text can't
 * follow is compiled as it is. */
gantry_status gantry_signatures_compile(gantry_compile_function *compile, const gantry_compile_request *request,
                                        gantry_compiled *compiled);

/* Gives the kernels' parameters the types that their symbols show, and those in that part, which may be empty. */
gantry_status gantry_signatures_apply(const gantry_compiled *compiled, gantry_arena *arena,
                                      gantry_program_facts *facts);

#endif
