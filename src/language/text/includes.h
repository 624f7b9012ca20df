/* Finding headers, and the stack of files that are being read. */
#ifndef GANTRY_LANGUAGE_TEXT_INCLUDES_H
#define GANTRY_LANGUAGE_TEXT_INCLUDES_H

#include "base/snapshot.h"
#include "language/text/lexer.h"
#include "model/facts.h"

typedef struct gantry_open_file {
    struct gantry_open_file *includer;
    gantry_word *path; /* the real one, whatever #line says */
    gantry_lexer lexer;
    uint32_t depth;
    bool is_within_line;
    bool is_vendors;            /* it was included under a condition on the target */
    gantry_buffer conditionals; /* the preprocessor's; none spans two files */
} gantry_open_file;

/* Set `reader`, `source` and `files`, and zero the rest. */
typedef struct gantry_includes {
    gantry_reader *reader;
    const gantry_source *source;
    gantry_snapshot *files;
    gantry_open_file *file; /* the innermost */
} gantry_includes;

/* Opens the source itself. Whether or not this succeeds, close files until there are none. */
bool gantry_includes_start(gantry_includes *includes);
void gantry_includes_close(gantry_includes *includes);

/* Each takes a header's name, with its quotes or angle brackets, up to a GANTRY_TOKEN_END. Opening does nothing for a
 * header that is built in, or that was read before and said #pragma once. */
bool gantry_includes_open(gantry_includes *includes, const gantry_token *name);
bool gantry_includes_exists(gantry_includes *includes, const gantry_token *name, bool *exists);

/* Carries out #pragma once. */
bool gantry_includes_mark_once(gantry_includes *includes);

#endif
