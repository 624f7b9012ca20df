/* Estimating from PTX what kind of work each kernel does, for the planner's choice of shape. */
#ifndef GANTRY_PTX_TRAITS_H
#define GANTRY_PTX_TRAITS_H

#include "model/facts.h"

/* Sets the traits of each kernel in `facts`: native ones that were read from this PTX, or portable ones that were
 * compiled to it. Fails only for want of memory. */
gantry_status gantry_ptx_traits_read(const gantry_source *ptx, gantry_program_facts *facts);

#endif
