/* Writing expanded tokens back as text. */
#ifndef GANTRY_FACTS_SOURCE_EMITTER_H
#define GANTRY_FACTS_SOURCE_EMITTER_H

#include "facts/source/preprocessor.h"

/* Appends whole lines, in which each token has its own file and line and, where there is room, its own column. */
bool gantry_emit(gantry_reader *reader, const gantry_preprocessed *program, gantry_buffer *text);

#endif
