#ifndef GANTRY_PTX_FACTS_H
#define GANTRY_PTX_FACTS_H

#include "ptx/module.h"

/* The reader of PTX. Scratch and grid barriers are known for each kernel, through calls, and so are its traits.
 * Registers are not. Fails with "invalid_program" and the cause. */
gantry_status gantry_ptx_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

/* Sets `uses_scratch`, `uses_grid_barrier` and `grid` of each of the module's kernels, through any chain of calls.
 * `temporary` is for the work alone. */
gantry_status gantry_ptx_uses_find(const gantry_ptx_module *module, gantry_arena *temporary,
                                   gantry_program_facts *facts);

#endif
