/* Telling a program's format. */
#ifndef GANTRY_FACTS_FORMAT_H
#define GANTRY_FACTS_FORMAT_H

#include "facts/facts.h"

/* From the content, then from the extension in any letter case. Fails with "invalid_program" if neither tells. */
gantry_status gantry_format_detect(const gantry_source *source, gantry_format *format);

/* For messages: "portable source", "PTX". */
const char *gantry_format_name(gantry_format format);

/* Whether the format is text that a compiler takes defines and include folders for. */
bool gantry_format_is_source(gantry_format format);

#endif
