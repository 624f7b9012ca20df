#ifndef GANTRY_PTX_USES_H
#define GANTRY_PTX_USES_H

#include "ptx/module.h"

/* Sets `uses_scratch`, `uses_grid_barrier` and `grid` of each of the module's kernels, through any chain of calls.
 * `temporary` is for the work alone. */
gantry_status gantry_ptx_uses_find(const gantry_ptx_module *module, gantry_arena *temporary,
                                   gantry_program_facts *facts);

#endif
