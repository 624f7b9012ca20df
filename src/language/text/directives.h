/* Carrying out directives. */
#ifndef GANTRY_LANGUAGE_TEXT_DIRECTIVES_H
#define GANTRY_LANGUAGE_TEXT_DIRECTIVES_H

#include "language/text/includes.h"

/* Gives the next token of live text, unexpanded, having carried out the directives before it. A pragma that is for the
 * device's compiler comes as one token. */
bool gantry_directives_next(gantry_includes *includes, gantry_token *token);

/* Takes the tokens after "#pragma", up to a GANTRY_TOKEN_END. Makes `*token` a GANTRY_TOKEN_PRAGMA if the device's
 * compiler is to see it, and otherwise leaves it alone. */
bool gantry_directives_pragma(gantry_includes *includes, const gantry_token *line, gantry_token *token);

#endif
