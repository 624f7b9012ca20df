/* Writing expanded tokens back as text. */
#ifndef GANTRY_LANGUAGE_TEXT_EMITTER_H
#define GANTRY_LANGUAGE_TEXT_EMITTER_H

#include "language/text/preprocessor.h"

/* Appends whole lines, in which each token has its own file and line and, where there is room, its own column. */
bool gantry_emit(gantry_reader *reader, const gantry_preprocessed *program, gantry_buffer *text);

#endif
