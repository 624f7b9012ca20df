/* The tokens of C++ that a preprocessor has written, each with the place that it came from. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_TOKENS_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_TOKENS_H

#include "formats/text/skim.h"

typedef struct gantry_cpu_token {
    gantry_skim_token is;
    /* For a token of a system header, the user's last place before it. The file is a string literal. */
    gantry_skim_token file;
    uint32_t line;
    bool is_users;
} gantry_cpu_token;

/* Directives are in the text between tokens. Two empty tokens precede `first`, and three follow the last. */
typedef struct gantry_cpu_tokens {
    gantry_skimmer skimmer; /* has the text */
    gantry_buffer list;
    const gantry_cpu_token *first, *end;
} gantry_cpu_tokens;

/* `tokens` starts zeroed, and is freed by the caller either way. CUDA's own pragmas are blanked out. */
gantry_status gantry_cpu_tokens_read(const gantry_buffer *preprocessed, gantry_cpu_tokens *tokens);
void gantry_cpu_tokens_free(gantry_cpu_tokens *tokens);

/* Whether the tokens from this one on spell `punctuation`, with no space between. It has at most three characters. */
bool gantry_cpu_tokens_spell(const gantry_cpu_token *token, const char *punctuation);

/* The bracket that closes the one at `token`, or the empty token at the end. */
const gantry_cpu_token *gantry_cpu_tokens_close(const gantry_cpu_token *token);

#endif
