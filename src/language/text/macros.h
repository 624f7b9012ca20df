/* Defining macros. */
#ifndef GANTRY_LANGUAGE_TEXT_MACROS_H
#define GANTRY_LANGUAGE_TEXT_MACROS_H

#include "language/text/reader.h"

typedef enum gantry_macro_kind {
    GANTRY_MACRO_OBJECT,
    GANTRY_MACRO_FUNCTION,
    GANTRY_MACRO_LINE,
    GANTRY_MACRO_FILE,
    GANTRY_MACRO_COUNTER,
    GANTRY_MACRO_DEVICE,  /* defined, but left for the parser */
    GANTRY_MACRO_RESERVED /* likewise, and the user may not change it */
} gantry_macro_kind;

typedef struct gantry_macro {
    gantry_macro_kind kind;
    bool is_variadic; /* the last parameter takes the remaining arguments */
    bool is_being_expanded;
    uint16_t parameter_count;
    size_t body_count;
    gantry_token body[]; /* followed by a GANTRY_TOKEN_END */
} gantry_macro;

/* Each takes the tokens after the directive's name, up to a GANTRY_TOKEN_END. As in compilers, a later definition
 * replaces an earlier one. */
bool gantry_macro_define(gantry_reader *reader, const gantry_token *line);
bool gantry_macro_undefine(gantry_reader *reader, const gantry_token *line);

/* Defines each "NAME" or "NAME=VALUE" of a NULL-terminated list. */
bool gantry_macro_define_options(gantry_reader *reader, const char *const *options);

/* Gives NULL for a token that names no macro. */
bool gantry_macro_find(gantry_reader *reader, const gantry_token *name, gantry_macro **macro);

static inline bool gantry_macro_is_defined(const gantry_word *name) {
    return name->macro || name->built_in;
}

#endif
