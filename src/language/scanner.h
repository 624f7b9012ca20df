/* Finding the kernels of an expanded program. */
#ifndef GANTRY_LANGUAGE_SCANNER_H
#define GANTRY_LANGUAGE_SCANNER_H

#include "language/reader.h"
#include "model/facts.h"

/* Takes tokens up to a GANTRY_TOKEN_END, and marks those that are not to be emitted. The facts live in `arena`. */
bool gantry_scan(gantry_reader *reader, gantry_token *tokens, gantry_arena *arena, gantry_program_facts *facts);

#endif
