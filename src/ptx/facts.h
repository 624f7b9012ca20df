#ifndef GANTRY_PTX_FACTS_H
#define GANTRY_PTX_FACTS_H

#include "model/facts.h"

/* The reader of PTX. Scratch and grid barriers are known for each kernel, through calls, and so are its traits.
 * Registers are not. Fails with "invalid_program" and the cause. */
gantry_status gantry_ptx_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

#endif
