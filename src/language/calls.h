/* The call graph: which parts of the kernel language each function can reach.
 *
 * Any mention of a function counts as a call, and a variable at file scope mentions what its initializer does, so a
 * call through a pointer is followed too. */
#ifndef GANTRY_LANGUAGE_CALLS_H
#define GANTRY_LANGUAGE_CALLS_H

#include "base/reach.h"
#include "language/declarations.h"

/* A name at file scope. */
typedef struct gantry_node {
    gantry_vertex vertex;           /* its marks are what a call to it brings, and its edges are its mentions */
    const gantry_token *definition; /* its name there, if the program gives it a body */
    gantry_kernel_marks marks;      /* from all its declarations so far */

    bool stores;                    /* through a pointer, in its own body */
    uint32_t uses;                  /* GANTRY_USES_*: its own, and once the graph is solved its callees' too */
    const gantry_token *group_call; /* once solved: where it reaches a function that takes a group item, or NULL */

    uint64_t private_bytes;                /* of its variables, and once solved of each call that it makes too */
    const gantry_token *parameters, *body; /* the opening brackets of its definition */
    uint64_t atomic_targets;               /* see atomics.h */
    bool is_followed;

    const gantry_word *name;
    uint32_t unsummed_callees;
    struct gantry_node *next, *next_pending;
} gantry_node;

/* Set `reader`, and zero the rest. */
typedef struct gantry_calls {
    gantry_reader *reader;
    gantry_node *nodes;
} gantry_calls;

/* Gives NULL if memory runs out. */
gantry_node *gantry_calls_node(gantry_calls *calls, gantry_word *name);

void gantry_calls_add(gantry_calls *calls, gantry_node *caller, const gantry_token *callee);
void gantry_calls_solve(gantry_calls *calls);

#endif
