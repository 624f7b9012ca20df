/* CUDA, HIP or OpenCL C source as one list of tokens, for a rough reading. Both sides of each condition are kept, and a
 * macro is expanded only if it has no parameters and one definition. */
#ifndef GANTRY_FORMATS_TEXT_TOKENS_H
#define GANTRY_FORMATS_TEXT_TOKENS_H

#include "base/name_index.h"
#include "formats/text/skim.h"

typedef struct gantry_native_token {
    const char *text; /* followed by a NUL */
    uint32_t name;    /* the same for the same text */
    uint32_t span;    /* for an opening bracket: how many tokens later it closes; else 0 */
    bool is_word;     /* a name or a number */
} gantry_native_token;

/* Starts zeroed. */
typedef struct gantry_native_tokens {
    gantry_arena arena;
    gantry_name_index names;
    struct gantry_native_macro *macros; /* by name */
    gantry_buffer list;
} gantry_native_tokens;

/* "NAME" or "NAME=VALUE", which outranks the source's own definitions. */
gantry_status gantry_native_tokens_define(gantry_native_tokens *tokens, const char *define);

/* Adds a file's tokens. Those past a million in all are left out. */
gantry_status gantry_native_tokens_add(gantry_native_tokens *tokens, const char *data, size_t size);

/* Pairs the brackets, and gives the list. Empty tokens stand before and after it, so any may look three away. */
gantry_status gantry_native_tokens_finish(gantry_native_tokens *tokens, const gantry_native_token **first,
                                          const gantry_native_token **end);

void gantry_native_tokens_free(gantry_native_tokens *tokens);

#endif
