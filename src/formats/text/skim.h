/* A quick look at C, C++ or OpenCL C text that another compiler will read: no macros, no conditionals, no errors. */
#ifndef GANTRY_FORMATS_TEXT_SKIM_H
#define GANTRY_FORMATS_TEXT_SKIM_H

#include <string.h>

#include "base/buffer.h"

typedef enum gantry_skim_kind {
    GANTRY_SKIM_END,
    GANTRY_SKIM_WORD,      /* an identifier or a number */
    GANTRY_SKIM_DIRECTIVE, /* the word after a line's opening # */
    GANTRY_SKIM_HEADER,    /* what stands between the "" or <> that an include names */
    GANTRY_SKIM_COMPUTED,  /* stands in for a header that a macro names */
    GANTRY_SKIM_OTHER      /* a literal, or one character of punctuation */
} gantry_skim_kind;

typedef struct gantry_skim_token {
    gantry_skim_kind kind;
    const char *text; /* lasts until the skimmer is freed */
    size_t length;
} gantry_skim_token;

typedef struct gantry_skimmer {
    gantry_buffer text; /* with continued lines joined */
    gantry_buffer joins;
    const char *cursor;
    bool at_line_start, expects_header;
    bool includes_plainly; /* the latest header was not that of #embed or of a _next form */
} gantry_skimmer;

/* A NUL must follow `data`, at `size` or later. Free the skimmer whether or not this succeeds. */
gantry_status gantry_skimmer_begin(gantry_skimmer *skimmer, const char *data, size_t size);

/* Skips comments. Each #include, #include_next, #import, #embed and __has_include( is followed by a header token or
 * a computed one. */
gantry_skim_token gantry_skimmer_next(gantry_skimmer *skimmer);

/* The next header or computed token, or the end. Much quicker than taking every token. */
gantry_skim_token gantry_skimmer_next_header(gantry_skimmer *skimmer);

/* Where a character of the skimmer's text is in the data. */
size_t gantry_skimmer_offset(const gantry_skimmer *skimmer, const char *at);

void gantry_skimmer_free(gantry_skimmer *skimmer);

static inline bool gantry_skim_is(gantry_skim_token token, const char *text) {
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

#endif
