/* PTX as tokens. Blanks, comments and # lines are skipped. Tokens point into the source, so a rewriter can copy the
 * text between them; a copy of the lexer is a bookmark. */
#ifndef GANTRY_PTX_LEXER_H
#define GANTRY_PTX_LEXER_H

#include <string.h>

#include "model/facts.h"

/* A dot always starts a new token: ld.param.u32 is three tokens, and %tid.x is two. */
typedef enum gantry_ptx_token_kind {
    GANTRY_PTX_END,       /* of the text, or its first NUL, where the driver stops too */
    GANTRY_PTX_NAME,      /* ld, %r1, $L__BB0_1 */
    GANTRY_PTX_DIRECTIVE, /* .entry, .u32, .shared::cta */
    GANTRY_PTX_NUMBER,    /* 8, 8.7, 0f3F800000; a sign is a token of its own */
    GANTRY_PTX_STRING,
    GANTRY_PTX_PUNCTUATION /* any other single character */
} gantry_ptx_token_kind;

typedef struct gantry_ptx_token {
    gantry_ptx_token_kind kind;
    const char *text;
    size_t length;
} gantry_ptx_token;

typedef struct gantry_ptx_lexer {
    const gantry_source *source;
    gantry_ptx_token token; /* the next one to be taken */
} gantry_ptx_lexer;

void gantry_ptx_lexer_begin(gantry_ptx_lexer *lexer, const gantry_source *source);

/* Returns the next token and moves past it. */
gantry_ptx_token gantry_ptx_take(gantry_ptx_lexer *lexer);

static inline bool gantry_ptx_is(gantry_ptx_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

static inline bool gantry_ptx_at(const gantry_ptx_lexer *lexer, const char *text) {
    return gantry_ptx_is(lexer->token, text);
}

static inline bool gantry_ptx_at_end(const gantry_ptx_lexer *lexer) {
    return lexer->token.kind == GANTRY_PTX_END;
}

/* Takes the next token if it is `text`. */
static inline bool gantry_ptx_accept(gantry_ptx_lexer *lexer, const char *text) {
    if (!gantry_ptx_at(lexer, text)) return false;
    gantry_ptx_take(lexer);
    return true;
}

/* The value of an integer in any of PTX's bases. False for any other token, and past 64 bits. */
bool gantry_ptx_integer(gantry_ptx_token token, uint64_t *value);

/* Fails with "file:line: expected <what>, found <the next token>". */
#define GANTRY_PTX_EXPECTED(lexer, what) (gantry_ptx_record_expected(lexer, what), GANTRY_ERROR_PROGRAM)
void gantry_ptx_record_expected(const gantry_ptx_lexer *lexer, const char *what);

#endif
