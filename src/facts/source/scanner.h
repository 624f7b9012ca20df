/* Finding the kernels of an expanded program. */
#ifndef GANTRY_FACTS_SOURCE_SCANNER_H
#define GANTRY_FACTS_SOURCE_SCANNER_H

#include "facts/facts.h"
#include "facts/source/reader.h"

/* Takes tokens up to a GANTRY_TOKEN_END, and marks those that are not to be emitted. The facts live in `arena`. */
bool gantry_scan(gantry_reader *reader, gantry_token *tokens, gantry_arena *arena, gantry_program_facts *facts);

#endif
