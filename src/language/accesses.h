/* What a function's tokens show of its use of memory. Expressions are never parsed, so each answer is yes unless the
 * tokens nearby prove otherwise. Each looks at one token, in the present scope. */
#ifndef GANTRY_LANGUAGE_ACCESSES_H
#define GANTRY_LANGUAGE_ACCESSES_H

#include "language/declarations.h"

/* Whether a variable or a result of this type can be reached through an address with no `&`. An item can, but is judged
 * at each mention instead. */
bool gantry_type_is_memory(gantry_c_type type);

/* Whether a token of an expression makes private memory of something that could have been in registers. */
bool gantry_token_makes_memory(const gantry_token *token);

/* Whether a token of an expression writes anything but a variable, by its name. `statement` is the first token of the
 * statement that it is in. */
bool gantry_token_stores(const gantry_token *token, const gantry_token *statement);

/* Whether a mention of a variable writes it, or gives out its address. */
bool gantry_token_may_write(const gantry_token *token);

#endif
