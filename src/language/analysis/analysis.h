/* From a program's tree to its facts, and to the marks on its symbols that the output needs. */
#ifndef GANTRY_LANGUAGE_ANALYSIS_ANALYSIS_H
#define GANTRY_LANGUAGE_ANALYSIS_ANALYSIS_H

#include "language/tree/tree.h"
#include "model/facts.h"

typedef struct gantry_analysis {
    gantry_tree *tree;
    gantry_reader *reader;
    gantry_arena *arena; /* for the facts */
    gantry_program_facts *facts;
    gantry_vertex indices; /* leads to each symbol's `index` that goes straight into an index */
    uint64_t storage_bytes;
} gantry_analysis;

/* The caller sets the first four, and zeroes the rest. */
bool gantry_analyse(gantry_analysis *analysis);

/* Where OpenCL C is written, a static variable is in its module's storage unless the compiler can have it outright. */
static inline bool gantry_variable_is_stored(const gantry_symbol *variable) {
    return variable->type.space != GANTRY_SPACE_CONSTANT &&
           (!variable->is_fixed || variable->is_addressed || variable->is_named_to_host ||
            variable->type.bare->has_pointer);
}

static inline bool gantry_variable_is_needed(const gantry_symbol *variable) {
    return variable->is_mentioned || variable->is_named_to_host;
}

/* Appends that storage's first content, as model/storage.h describes it; nothing if there is none. */
bool gantry_analysis_write_storage(const gantry_analysis *analysis, gantry_buffer *content);

/* ---- The parts --------------------------------------------------------------------------------------------------- */

/* Notes what a function's own body does. Those that it calls have been walked, unless they call it too. */
void gantry_analysis_walk(gantry_analysis *analysis, gantry_symbol *function);

bool gantry_analysis_describe_kernel(const gantry_analysis *analysis, const gantry_symbol *function,
                                     gantry_kernel_facts *kernel);

/* Gives the parameter none unless `type` is a struct that a launch can pass, with a modest number of fields. */
bool gantry_analysis_describe_fields(const gantry_analysis *analysis, const gantry_token *at, gantry_c_type type,
                                     gantry_parameter_facts *parameter);

bool gantry_analysis_describe_variable(gantry_analysis *analysis, gantry_symbol *variable);

/* Gives NULL if memory runs out. */
const char *gantry_analysis_keep_text(const gantry_analysis *analysis, const char *text);

gantry_type gantry_type_public(gantry_c_type type);

#endif
