/* Copies PTX that has been read, and edits it on the way. A pass keeps some registers of its own in each kernel, and
 * every function gains them as parameters. Debugging information describes the original, so it is left out. */
#ifndef GANTRY_PTX_REWRITER_H
#define GANTRY_PTX_REWRITER_H

#include "base/buffer.h"
#include "base/name_index.h"
#include "ptx/lexer.h"

typedef struct gantry_ptx_rewriter gantry_ptx_rewriter;

typedef struct gantry_ptx_variable {
    gantry_ptx_token space, name;
    uint64_t bytes; /* 0 where the declaration doesn't say */
    bool is_external, is_in_body;
    bool is_opaque; /* a texture, a sampler or a surface */
} gantry_ptx_variable;

typedef struct gantry_ptx_pass {
    const char *declarations;                  /* put after the module's header */
    const char *parameters, *arguments;        /* added to each function, and to each call */
    const char *prototype;                     /* `parameters` without names */
    const char *function_prologue;             /* put first in each function */
    void (*entry)(gantry_ptx_rewriter *r);     /* takes a kernel, from its name to its end */
    void (*statement)(gantry_ptx_rewriter *r); /* takes an instruction, with its guard */
    void (*variable)(gantry_ptx_rewriter *r, const gantry_ptx_variable *variable);
    bool (*directive)(gantry_ptx_rewriter *r); /* sees each directive first, and says whether it took it; or NULL */
} gantry_ptx_pass;

/* A pass's own state starts with this. */
struct gantry_ptx_rewriter {
    const gantry_ptx_pass *pass;
    gantry_buffer *out;
    gantry_ptx_lexer lexer;
    gantry_status status; /* a failure ends the rewriting */
    gantry_arena arena;   /* lasts until then */

    const char *copied; /* the end of what has been written or left out */
    gantry_name_index external_functions;
    gantry_name_index variadic; /* functions, and the labels of prototypes */
    gantry_ptx_token label;     /* the latest */
    uint32_t depth;             /* of the blocks that are open in a body */
    gantry_buffer registers;    /* those in scope whose names a variable might have too */
};

/* `r` has only its first two members set. */
gantry_status gantry_ptx_rewrite(gantry_ptx_rewriter *r, const gantry_source *ptx);

/* Writes `text` before the next token. More may then be appended to `r->out`. */
void gantry_ptx_insert(gantry_ptx_rewriter *r, const char *text);

/* Leaves out the tokens that were taken since the last insertion. */
void gantry_ptx_drop(gantry_ptx_rewriter *r);

/* Adds to the list that comes next, or puts one there. */
void gantry_ptx_extend_list(gantry_ptx_rewriter *r, const char *items);

/* From just after the opcode of a call to the end of its arguments. */
void gantry_ptx_rewrite_call(gantry_ptx_rewriter *r);

/* Passes a function's attributes, and says whether a body follows. */
bool gantry_ptx_reach_body(gantry_ptx_lexer *lexer);

/* From a function's attributes to its end. */
void gantry_ptx_rewrite_body(gantry_ptx_rewriter *r, const char *prologue);

/* Takes a bracketed block, if one comes next. */
void gantry_ptx_take_block(gantry_ptx_lexer *lexer, const char *opening, const char *closing);

/* Takes all up to and including the next semicolon. */
void gantry_ptx_take_rest(gantry_ptx_lexer *lexer);

/* Gives the name's number. */
uint32_t gantry_ptx_add_name(gantry_ptx_rewriter *r, gantry_name_index *index, gantry_ptx_token name);

/* Whether the name is one of `variables` here. Inline assembly may declare a register that hides one. */
bool gantry_ptx_is_variable(const gantry_ptx_rewriter *r, const gantry_name_index *variables, gantry_ptx_token name);

/* Takes "@p" or "@!p", and gives what follows the "@"; empty if there is none. */
gantry_ptx_token gantry_ptx_take_guard(gantry_ptx_lexer *lexer);

static inline bool gantry_ptx_has_name(const gantry_name_index *index, gantry_ptx_token token) {
    uint32_t number;
    return token.kind == GANTRY_PTX_NAME && gantry_name_index_find(index, token.text, token.length, &number);
}

#endif
