/* What the text of CUDA, HIP or OpenCL C shows of each kernel's arrays: how large a group its local ones have room for,
 * and how much its private ones take. No compiler tells either. The reading is rough, so it only steers the planner's
 * own choice of a group size, but on a device where private memory is a limit. */
#ifndef GANTRY_FORMATS_TEXT_ARRAYS_H
#define GANTRY_FORMATS_TEXT_ARRAYS_H

#include "formats/text/tokens.h"
#include "model/facts.h"

/* Finishes `tokens`, and sets `room`, `private_bytes` and `has_own_barrier` of the kernels that it finds by name. Fails
 * only for want of memory. */
gantry_status gantry_native_arrays_read(gantry_native_tokens *tokens, gantry_program_facts *facts);

#endif
