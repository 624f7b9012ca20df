/* The headers that are always in effect, and their macros. */
#ifndef GANTRY_LANGUAGE_TEXT_BUILT_IN_H
#define GANTRY_LANGUAGE_TEXT_BUILT_IN_H

#include "language/text/reader.h"

#define GANTRY_KERNEL_HEADER "gantry/kernel.h"

bool gantry_built_in_define_macros(gantry_reader *reader);

/* Whether a name such as "stdint.h" is one of them. */
bool gantry_built_in_has_header(const char *name);

#endif
