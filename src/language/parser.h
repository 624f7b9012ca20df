/* A cursor over expanded tokens, and the names that are in scope there.
 *
 * Parsing looks only for what the facts need. A function that meets something else gives up quietly, and its caller
 * skips ahead, leaving the complaint to the device's compiler. Only the reader's status tells of a failure. */
#ifndef GANTRY_LANGUAGE_PARSER_H
#define GANTRY_LANGUAGE_PARSER_H

#include "language/types.h"

typedef enum gantry_symbol_kind {
    GANTRY_SYMBOL_GLOBAL, /* a function, or a variable at file scope */
    GANTRY_SYMBOL_LOCAL,  /* a parameter, or a variable in a function */
    GANTRY_SYMBOL_TYPEDEF,
    GANTRY_SYMBOL_ENUMERATOR,
    GANTRY_SYMBOL_TAG
} gantry_symbol_kind;

typedef struct gantry_symbol {
    gantry_symbol_kind kind;
    gantry_c_type type;
    gantry_bare_type *tagged; /* a tag's type, which its definition completes in place */
    int64_t value;            /* an enumerator's, if `has_value` */
    bool has_value;
    bool is_shared_by_all; /* a function's static variable that isn't const */

    uint32_t scope_depth;
    struct gantry_symbol **slot, *shadowed; /* in its word, and what was there before */
    struct gantry_symbol *earlier;
} gantry_symbol;

typedef struct gantry_parser {
    gantry_reader *reader;
    gantry_token *at;
    gantry_symbol *latest;
    uint32_t scope_depth; /* 0 at file scope */
} gantry_parser;

/* Takes a whole program. Pairs its brackets, refusing any that has no partner, and declares the built-in types. */
bool gantry_parser_start(gantry_parser *parser, gantry_reader *reader, gantry_token *tokens);

/* Gives NULL if memory runs out. */
gantry_symbol *gantry_parser_declare(gantry_parser *parser, gantry_word *name, gantry_symbol_kind kind,
                                     gantry_c_type type);
void gantry_parser_open_scope(gantry_parser *parser);
void gantry_parser_close_scope(gantry_parser *parser);

static inline int gantry_parser_code(const gantry_parser *parser) {
    return gantry_token_code(parser->at);
}

/* Passes the next token if it has this code. */
static inline bool gantry_parser_accept(gantry_parser *parser, int code) {
    if (gantry_parser_code(parser) != code) return false;
    parser->at++;
    return true;
}

/* Whether nothing is left before the bracket that encloses the cursor, or the program's end, or after a failure. */
static inline bool gantry_parser_is_done(const gantry_parser *parser) {
    int code = gantry_parser_code(parser);
    return code == ')' || code == ']' || code == '}' || parser->at->kind == GANTRY_TOKEN_END ||
           parser->reader->status != GANTRY_OK;
}

/* Passes one token, or all of a bracketed run. The parser must not be done. */
static inline void gantry_parser_skip(gantry_parser *parser) {
    parser->at += parser->at->span + 1;
}

/* Skips until a token has this code, and passes that too; or until the parser is done. */
void gantry_parser_skip_past(gantry_parser *parser, int code);

/* Whether a token is a name that a program may declare. */
static inline bool gantry_token_is_identifier(const gantry_token *token) {
    return token->kind == GANTRY_TOKEN_NAME && gantry_token_code(token) <= GANTRY_CODE_LAST_CHARACTER;
}

/* Whether the name is a member, a tag or a label. */
static inline bool gantry_token_is_in_other_name_space(const gantry_token *name) {
    int before = gantry_token_code(name - 1);
    return before == '.' || before == GANTRY_CODE_ARROW || before == GANTRY_CODE_GOTO || before == GANTRY_CODE_STRUCT ||
           before == GANTRY_CODE_UNION || before == GANTRY_CODE_ENUM;
}

#endif
