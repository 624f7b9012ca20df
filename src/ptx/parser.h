/* What the parser's files share. Only they see tokens. */
#ifndef GANTRY_PTX_PARSER_H
#define GANTRY_PTX_PARSER_H

#include "base/buffer.h"
#include "ptx/module.h"

/* A dot always starts a new token: ld.param.u32 is three tokens, and %tid.x is two. Blanks, comments and # lines are
 * skipped. */
typedef enum gantry_ptx_token_kind {
    GANTRY_PTX_END,    /* of the body, of the text, or its first NUL, where the driver stops too */
    GANTRY_PTX_NAME,   /* ld, %r1, $L__BB0_1 */
    GANTRY_PTX_DOTTED, /* .entry, .u32, .shared::cta */
    GANTRY_PTX_NUMBER, /* 8, 8.7, 0f3F800000; a sign is a token of its own */
    GANTRY_PTX_STRING,
    GANTRY_PTX_MARK /* any other single character */
} gantry_ptx_token_kind;

typedef struct gantry_ptx_scope {
    const struct gantry_ptx_scope *outer; /* the module's, for a function's */
    gantry_name_index names;
    struct gantry_ptx_binding **innermost, *latest; /* for each of `names`, and of all */
    uint32_t depth;
} gantry_ptx_scope;

typedef struct gantry_ptx_parser {
    const gantry_source *source;
    gantry_arena *arena;
    size_t kept_bytes;
    gantry_ptx_scope *scope;
    const char *limit;
    gantry_ptx_token_kind kind;               /* of `token` */
    gantry_ptx_span token;                    /* the next one to be taken */
    const char *taken;                        /* the end of the one before */
    gantry_buffer modifiers, operands, terms; /* of the latest statement */
} gantry_ptx_parser;

#define GANTRY_PTX_EXPECTED_NEXT(parser, what) GANTRY_PTX_EXPECTED((parser)->source, (parser)->token.text, what)

/* ---- lexer.c ---- */
/* Makes the first token at or after `at` the next. */
void gantry_ptx_seek(gantry_ptx_parser *parser, const char *at);
/* Returns the next token and moves past it. */
gantry_ptx_span gantry_ptx_take(gantry_ptx_parser *parser);
/* Takes the braces that come next, and quickly all between them, which it gives. */
gantry_status gantry_ptx_take_block(gantry_ptx_parser *parser, gantry_ptx_span *inside);
/* The value of an integer in any of PTX's bases. False for any other token, and past 64 bits. */
bool gantry_ptx_integer(gantry_ptx_span token, uint64_t *value);

static inline bool gantry_ptx_at(const gantry_ptx_parser *parser, const char *text) {
    return gantry_ptx_is(parser->token, text);
}

/* Takes the next token if it is `text`. */
static inline bool gantry_ptx_accept(gantry_ptx_parser *parser, const char *text) {
    return gantry_ptx_at(parser, text) && gantry_ptx_take(parser).length;
}

/* ---- declarations.c ---- */
/* Sets the pointer at `copy` to a copy of `value` that lasts. No text may take more than a few times its own size. */
gantry_status gantry_ptx_keep(gantry_ptx_parser *parser, const void *value, size_t size, void *copy);
gantry_status gantry_ptx_take_name(gantry_ptx_parser *parser, gantry_ptx_span *name);
/* From just after .entry, .func or .callprototype to the body, or to the semicolon. */
gantry_status gantry_ptx_take_signature(gantry_ptx_parser *parser, gantry_ptx_function **function);
/* Takes any linkage. If variables or debugging information follow, takes them too, and sets the statement's kind. */
gantry_status gantry_ptx_take_declaration(gantry_ptx_parser *parser, gantry_ptx_statement *statement,
                                          bool *is_external);

/* ---- scope.c ---- */
gantry_status gantry_ptx_scope_add(gantry_ptx_scope *scope, gantry_arena *arena, const gantry_ptx_variable *variables);
void gantry_ptx_scope_close(gantry_ptx_scope *scope);

#endif
