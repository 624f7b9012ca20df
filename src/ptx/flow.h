/* Finding the traits of one PTX kernel by following its values. */
#ifndef GANTRY_PTX_FLOW_H
#define GANTRY_PTX_FLOW_H

#include "ptx/lexer.h"

/* Takes a kernel from after its name to the end of its body. `traits` starts zeroed. Fails only for want of memory. */
gantry_status gantry_ptx_flow_read(gantry_ptx_lexer *lexer, gantry_kernel_traits *traits);

#endif
