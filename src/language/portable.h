/* The reader of portable source. */
#ifndef GANTRY_LANGUAGE_PORTABLE_H
#define GANTRY_LANGUAGE_PORTABLE_H

#include "base/buffer.h"
#include "base/snapshot.h"
#include "model/facts.h"

/* Preprocesses `source`, finds its kernels, and appends the expanded text to `expanded`.
 *
 * Device compilers get that text and never the user's files, so the facts, the cache key and the code can't disagree.
 * It holds no directive but #line and #pragma, and every token stays on its own line of its own file, so a compiler's
 * messages point there. The names that <gantry/kernel.h> defines are left as they are, for the device to define.
 *
 * Headers come through `files`, or afresh if that is NULL. `predefined` lists the device's macros, in the form of
 * `source->defines`. Fails with "invalid_program" and a message that begins "file:line: ". */
gantry_status gantry_portable_read(const gantry_source *source, gantry_snapshot *files, const char *const *predefined,
                                   gantry_arena *arena, gantry_buffer *expanded, gantry_program_facts *facts);

#endif
