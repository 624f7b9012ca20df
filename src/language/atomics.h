/* Which of a function's parameters its atomics are aimed at. Expressions are never parsed, so a pointer is followed
 * only through offsets, casts, variables and calls; any other way hides it. */
#ifndef GANTRY_LANGUAGE_ATOMICS_H
#define GANTRY_LANGUAGE_ATOMICS_H

#include "language/calls.h"
#include "model/facts.h"

/* The call graph has been solved. A function's `atomic_targets` then has a bit for each of its first 64 parameters. */
void gantry_atomics_mark_targets(gantry_node *function, gantry_kernel_facts *kernel);

#endif
