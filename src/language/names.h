/* Macros that change what names mean for the user's text. A macro can't define macros, so they are written here. */
#ifndef GANTRY_LANGUAGE_NAMES_H
#define GANTRY_LANGUAGE_NAMES_H

#include "base/buffer.h"

void gantry_names_write_cpu(gantry_buffer *unit);
void gantry_names_write_opencl_c(gantry_buffer *unit);

#endif
