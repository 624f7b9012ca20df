/* What the parts of the description share.
 *
 * Describing an expression adds a step for each of its effects and for each integer operation, and gives a "term": a
 * copy of what is left, whose names are the flow's variables, and whose `effects` are GANTRY_FLOW_*. output/ writes it.
 */
#ifndef GANTRY_LANGUAGE_SPLITTING_DESCRIBER_H
#define GANTRY_LANGUAGE_SPLITTING_DESCRIBER_H

#include "flow/flow.h"
#include "language/output/writer.h"

typedef gantry_expression gantry_term;

/* Where the function that is being described goes next. Each call that is inlined has its own. */
typedef struct gantry_activation {
    const struct gantry_activation *caller;
    const gantry_symbol *function;
    gantry_symbol *result;
    gantry_flow_block *end; /* NULL in the kernel itself */
    gantry_flow_block *after_break, *after_continue;
    struct gantry_target *targets; /* its labels and cases */
} gantry_activation;

typedef struct gantry_describer {
    gantry_flow *flow;
    gantry_writer *writer;
    gantry_symbol *function;
    const gantry_kernel_facts *kernel;
    uint32_t sub_group_size;
    gantry_activation *activation;
    uint32_t depth, unrolled_weight;
    uint32_t repeats;  /* not zero where what is being described may run again */
    uint32_t guesses;  /* not zero where it may not run at all, though it adds steps that always do */
    bool must_restart; /* a variable turned out to need more than it was given */
} gantry_describer;

static inline gantry_c_type gantry_describer_basic(const gantry_describer *self, gantry_basic basic) {
    return (gantry_c_type){.bare = &self->writer->tree->basic[basic]};
}

/* ---- terms.c ----------------------------------------------------------------------------------------------------- */

gantry_term *gantry_term_constant(gantry_describer *self, gantry_c_type type, uint64_t bits);
/* One that is written as `text`, which needs no parentheses. */
gantry_term *gantry_term_spelled(gantry_describer *self, gantry_c_type type, const char *text);
gantry_term *gantry_term_variable(gantry_describer *self, gantry_c_type type, uint32_t variable);
/* With these operands, and their effects. */
gantry_term *gantry_term_copy(gantry_describer *self, const gantry_expression *model, gantry_term *const *operands,
                              uint32_t count);
const char *gantry_term_text(gantry_describer *self, const gantry_term *term);

/* The variable that it is, or GANTRY_FLOW_NONE. */
static inline uint32_t gantry_term_number(const gantry_term *term) {
    return term->kind == GANTRY_EXPRESSION_NAME && term->symbol->spelling ? term->symbol->number : GANTRY_FLOW_NONE;
}

gantry_flow_type gantry_describe_type(gantry_describer *self, gantry_c_type type);
uint32_t gantry_describer_add_variable(gantry_describer *self, gantry_c_type type);

/* Adds the step that gives `target` a term's value. */
void gantry_term_store(gantry_describer *self, uint32_t target, const gantry_term *term);
/* Gives a new variable its present value, or if it has none, just evaluates it. */
gantry_term *gantry_term_settle(gantry_describer *self, const gantry_term *term);

/* ---- integers.c -------------------------------------------------------------------------------------------------- */

/* Each makes the term a step that the splitter understands, if it can, or folds it. */
gantry_term *gantry_term_refine(gantry_describer *self, gantry_term *term);
gantry_term *gantry_term_convert(gantry_describer *self, gantry_term *integer, gantry_basic basic);
/* The operands have one type. */
gantry_term *gantry_term_apply(gantry_describer *self, int code, gantry_term *left, gantry_term *right);
gantry_term *gantry_term_index(gantry_describer *self, gantry_term *integer, gantry_space space);
/* Settles it, unless it is a constant or a variable, or may not be evaluated. What is made of it then can't trap. */
gantry_term *gantry_term_isolate(gantry_describer *self, gantry_term *term);

/* ---- variables.c ------------------------------------------------------------------------------------------------- */

/* Begins a private variable's life. `value` may be NULL. */
void gantry_describe_declaration(gantry_describer *self, gantry_symbol *variable, const gantry_term *value);
/* Until it is next declared or pinned, the variable is this constant. */
void gantry_describer_pin(gantry_describer *self, gantry_symbol *variable, gantry_term *constant);

/* An object's value, or with GANTRY_FOR_ADDRESS, the object. */
typedef enum gantry_purpose { GANTRY_FOR_VALUE, GANTRY_FOR_STORING, GANTRY_FOR_ADDRESS } gantry_purpose;
gantry_term *gantry_describe_object(gantry_describer *self, const gantry_expression *object, gantry_purpose purpose);
void gantry_describe_store(gantry_describer *self, const gantry_expression *object, gantry_term *value);

/* ---- expressions.c, statements.c and calls.c --------------------------------------------------------------------- */

gantry_term *gantry_describe_value(gantry_describer *self, const gantry_expression *expression);
void gantry_describe_effect(gantry_describer *self, gantry_expression *expression);
void gantry_describe_branch(gantry_describer *self, const gantry_expression *condition, gantry_flow_block *yes,
                            gantry_flow_block *no);
void gantry_describe_statements(gantry_describer *self, const gantry_statement *statement);
gantry_term *gantry_describe_call(gantry_describer *self, const gantry_expression *call);
gantry_term *gantry_describe_library_call(gantry_describer *self, const gantry_expression *call);

/* A function's body, given its arguments. Gives its result, unless it is the kernel. */
gantry_term *gantry_describe_function(gantry_describer *self, const gantry_symbol *function,
                                      gantry_term *const *arguments);

/* Every recursion passes through this, and takes one from `depth` when it is done. */
void gantry_describer_enter(gantry_describer *self);

/* ---- weights.c --------------------------------------------------------------------------------------------------- */

/* About how many operations there are; or GANTRY_UNCOPYABLE, or more, if the statements wait, hold vendor's code or a
 * label, or set `counter`, which may be NULL. */
enum { GANTRY_UNCOPYABLE = 1 << 20 };
uint64_t gantry_weigh(const gantry_statement *statement, const gantry_symbol *counter);

/* ---- collectives.c ----------------------------------------------------------------------------------------------- */

/* For a function that takes a group's item. */
gantry_term *gantry_describe_collective(gantry_describer *self, const gantry_expression *call);

/* The kernel's first argument. */
gantry_term *gantry_describe_item(gantry_describer *self, gantry_c_type type);

#endif
