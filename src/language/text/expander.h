/* Expanding the macros in a stream of tokens. */
#ifndef GANTRY_LANGUAGE_TEXT_EXPANDER_H
#define GANTRY_LANGUAGE_TEXT_EXPANDER_H

#include "language/text/reader.h"

/* Set `reader` and one kind of input, and zero the rest. */
typedef struct gantry_expander {
    gantry_reader *reader;
    const gantry_token *list; /* up to a GANTRY_TOKEN_END; used if `read` is NULL */
    bool (*read)(void *context, gantry_token *token);
    void *context;

    struct gantry_expansion *innermost;
    gantry_token put_back;
    bool has_put_back;
    bool owes_space; /* for a macro's name that has been replaced */
} gantry_expander;

void gantry_expander_free(gantry_expander *expander);

/* Each gives GANTRY_TOKEN_END for ever once the input runs out. */
bool gantry_expander_next(gantry_expander *expander, gantry_token *token);
bool gantry_expander_next_unexpanded(gantry_expander *expander, gantry_token *token);

/* Appends the expansion of a list that ends with a GANTRY_TOKEN_END, and that end. */
bool gantry_expand_list(gantry_reader *reader, const gantry_token *list, gantry_buffer *expanded);

/* Appends the spelling of such a list, with one space wherever it had any. */
bool gantry_spell_list(gantry_reader *reader, const gantry_token *list, gantry_buffer *text);

#endif
