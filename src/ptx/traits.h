/* Estimating from PTX what kind of work each kernel does, for the planner's choice of shape. */
#ifndef GANTRY_PTX_TRAITS_H
#define GANTRY_PTX_TRAITS_H

#include "ptx/module.h"

/* Those of one function's own body. `traits` starts zeroed. */
gantry_status gantry_ptx_traits_find(const gantry_ptx_module *module, const gantry_ptx_function *function,
                                     gantry_kernel_traits *traits);

/* Sets the traits of each portable kernel in `facts` from the PTX that they were compiled to. Other code than PTX
 * leaves them unknown. */
gantry_status gantry_ptx_traits_read(const gantry_source *ptx, gantry_program_facts *facts);

#endif
