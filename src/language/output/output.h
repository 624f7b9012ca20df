/* Writing a program's tree as one dialect's text.
 *
 * Each of the program's names gains a number, so none meets a compiler's own. The text keeps its source's lines, for
 * messages and for the sanitizer. For a kernel `k` it also has
 *
 *     gantry_parameter_0_k, ...   the types in which its entry points take its arguments; a pointer's is to void
 *     gantry_call_k               which calls it, given a gantry_context *, an item and those arguments
 *     gantry_reductions_k(X)      X(slot, is_steady, open, close, settle) for each of its range reductions, if it has
 * any; see library/accumulators.h */
#ifndef GANTRY_LANGUAGE_OUTPUT_OUTPUT_H
#define GANTRY_LANGUAGE_OUTPUT_OUTPUT_H

#include "language/output/writer.h"

/* The tree has been analysed, and can be written only once. A failure is left in its reader. */
void gantry_output_write(gantry_writer *writer, gantry_buffer *text);

#endif
