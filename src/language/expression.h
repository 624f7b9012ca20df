/* Integer constant expressions. */
#ifndef GANTRY_LANGUAGE_EXPRESSION_H
#define GANTRY_LANGUAGE_EXPRESSION_H

#include "language/parser.h"

/* Takes an #if's expanded tokens, up to a GANTRY_TOKEN_END, and refuses anything but one whole expression. */
bool gantry_evaluate_condition(gantry_reader *reader, gantry_token *tokens, bool *holds);

/* Reads an expression up to a comma or a closing bracket, and leaves the parser there. Returns whether its value is
 * known. An unsigned value past INT64_MAX is given as INT64_MAX. */
bool gantry_evaluate_constant(gantry_parser *parser, int64_t *value);

#endif
