/* From a source and all that it includes to one list of expanded tokens. */
#ifndef GANTRY_LANGUAGE_TEXT_PREPROCESSOR_H
#define GANTRY_LANGUAGE_TEXT_PREPROCESSOR_H

#include "base/snapshot.h"
#include "language/text/reader.h"
#include "model/facts.h"

/* A pragma may stand between any two tokens, so pragmas are kept apart, where the parser never meets them. */
typedef struct gantry_pragma {
    gantry_token token;
    size_t position; /* the index of the token that follows it */
} gantry_pragma;

typedef struct gantry_preprocessed {
    gantry_buffer tokens;  /* up to a GANTRY_TOKEN_END */
    gantry_buffer pragmas; /* of gantry_pragma, in order */
} gantry_preprocessed;

/* The caller zeroes `program` first, and frees its buffers whether or not this succeeds. */
bool gantry_preprocess(gantry_reader *reader, const gantry_source *source, gantry_snapshot *files,
                       const char *const *predefined, gantry_preprocessed *program);

#endif
