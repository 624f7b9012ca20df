/* The conditions of #if. */
#ifndef GANTRY_LANGUAGE_TEXT_CONDITION_H
#define GANTRY_LANGUAGE_TEXT_CONDITION_H

#include "language/text/reader.h"

/* Takes the expanded tokens, up to a GANTRY_TOKEN_END, and refuses anything but one whole expression. */
bool gantry_evaluate_condition(gantry_reader *reader, const gantry_token *tokens, bool *holds);

#endif
