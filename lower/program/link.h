/* Linking an AMD object into a code object that HIP loads, with lld. */
#ifndef LOWER_PROGRAM_LINK_H
#define LOWER_PROGRAM_LINK_H

#include "base/buffer.h"

/* Appends to `product`. Fails with "compiler_not_found" without lld, and with "invalid_program" and its log. */
gantry_status lower_link(const gantry_buffer *object, gantry_buffer *product);

#endif
