/* The text that a vendor's compiler is given: defines, and then the source under its own name. */
#ifndef GANTRY_TOOLCHAIN_SOURCE_TEXT_H
#define GANTRY_TOOLCHAIN_SOURCE_TEXT_H

#include "base/buffer.h"
#include "model/facts.h"

/* As options, defines would also change the compiler's own headers, which -DT=float breaks, and drivers disagree on how
 * to quote a value. */
void gantry_source_text_add_defines(const gantry_source *source, gantry_buffer *text);

/* Whether a define is meant for those headers, and so must be an option as well. */
bool gantry_define_configures_compiler(const char *define);

/* Fails if the source can't be text, or if memory ran out at any point of `text`. */
gantry_status gantry_source_text_add_body(const gantry_source *source, gantry_buffer *text);

#endif
