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
    bool spreads_locals;   /* see gantry_local_facts */
    gantry_vertex indices; /* leads to each symbol's `index` that goes straight into an index */
    uint64_t storage_bytes;
} gantry_analysis;

/* The caller sets the first five, and zeroes the rest. */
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

/* What a value is made of: a bit for each of its function's parameters, and this for all that can differ among a
 * launch's items or from one moment to the next. A value without it is steady if those parameters are. */
#define GANTRY_UNSTEADY (UINT64_C(1) << 63)

/* These two are for the walk. A NULL value is one that is not known. */
void gantry_analysis_note_source(gantry_symbol *symbol, const gantry_expression *value);
void gantry_analysis_note_parameter(gantry_symbol *parameter, uint32_t index);

/* For a value in a function that has been walked. */
uint64_t gantry_analysis_find_inputs(const gantry_expression *value);
/* Turns a callee's inputs into its caller's. */
uint64_t gantry_analysis_pass_inputs(const gantry_expression *call, uint64_t inputs);

/* For the walk: notes a call of any kind, if it is a range reduction or leads to one. */
void gantry_analysis_note_reductions(const gantry_analysis *analysis, gantry_body *body, gantry_expression *call);
/* Lists a function's reductions, once it has been walked. */
void gantry_analysis_list_reductions(const gantry_analysis *analysis, gantry_body *body);
/* Once marks have been spread: refuses reductions that the tree doesn't show. */
bool gantry_analysis_check_reductions(const gantry_analysis *analysis, const gantry_symbol *function);
bool gantry_analysis_describe_reductions(const gantry_analysis *analysis, const gantry_symbol *function,
                                         gantry_kernel_facts *kernel);

static inline bool gantry_expression_is_reduction(const gantry_expression *call) {
    return call->kind == GANTRY_EXPRESSION_LIBRARY && call->function->row &&
           call->function->row->uses & GANTRY_USES_RANGE_REDUCTION;
}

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
