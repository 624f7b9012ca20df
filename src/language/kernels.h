/* From a kernel's declaration to its facts. */
#ifndef GANTRY_LANGUAGE_KERNELS_H
#define GANTRY_LANGUAGE_KERNELS_H

#include "language/calls.h"
#include "model/facts.h"

typedef struct gantry_parameter {
    gantry_token *first, *end;    /* its text */
    gantry_declarator declarator; /* with the type decayed */
    bool is_understood;
} gantry_parameter;

/* Fills in all but what the call graph tells. The facts live in `arena`. The parser's cursor is left where it was. */
bool gantry_kernel_describe(gantry_parser *parser, const gantry_declarator *function, const gantry_kernel_marks *marks,
                            const gantry_parameter *parameters, size_t parameter_count, gantry_arena *arena,
                            gantry_kernel_facts *kernel);

/* Fills in the rest, once the graph is solved. */
bool gantry_kernel_describe_uses(gantry_reader *reader, const gantry_node *node, gantry_kernel_facts *kernel);

#endif
