/* Readers of vendors' formats. Each checks every offset and length, and fails with "invalid_program" and the cause. */
#ifndef GANTRY_FORMATS_NATIVE_H
#define GANTRY_FORMATS_NATIVE_H

#include "model/facts.h"

/* Parameters, bounds and resources are known. Scratch and grid barriers are not. */
gantry_status gantry_cubin_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

/* Parameters, bounds, static local memory and barriers are known, through calls. Integers count as unsigned unless the
 * compiler noted otherwise. A grid barrier is unknown in a kernel that has atomics. */
gantry_status gantry_spirv_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

/* The facts of the SPIR-V that it holds. Fails with "unsupported" if it holds none. */
gantry_status gantry_zebin_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

#endif
