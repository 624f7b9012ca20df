/* The state of every file that a vendor's compiler could include for a request, found without running it. */
#ifndef GANTRY_COMPILE_INCLUDES_H
#define GANTRY_COMPILE_INCLUDES_H

#include "base/hash.h"
#include "compile/compiler.h"

typedef struct gantry_include_state {
    gantry_digest content; /* which of the files exist, and what they hold */
    gantry_digest stamps;  /* their inodes and change times, which also show an edit that was undone */
} gantry_include_state;

/* Follows every include, whatever conditions surround it, into every folder where it could be found. A header that is
 * in none of them belongs to the compiler. False if the files can't be known: a macro names a header, options come
 * from a file, or a header is unreadable, too large or no regular file. */
bool gantry_includes_survey(const gantry_compile_request *request, gantry_include_state *includes);

#endif
