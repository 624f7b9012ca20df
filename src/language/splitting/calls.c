/* A function is described in place of its call if it needs its group or has atomics, or is small. */
#include "language/splitting/describer.h"

enum { MAX_INLINED_WEIGHT = 60 };

gantry_term *gantry_describe_function(gantry_describer *self, const gantry_symbol *function,
                                      gantry_term *const *arguments) {
    const gantry_bare_type *type = function->type.bare;
    gantry_activation activation = {.caller = self->activation,
                                    .function = function,
                                    .end = self->activation ? gantry_flow_make_block(self->flow) : NULL};
    if (!gantry_type_has(type->target, GANTRY_SHAPE_VOID)) {
        activation.result = gantry_flow_allocate(self->flow, 1, sizeof *activation.result);
        *activation.result = (gantry_symbol){
            .kind = GANTRY_SYMBOL_TEMPORARY, .name = function->name, .type = type->target, .is_assigned = true};
    }
    for (uint32_t i = 0; i < type->member_count; i++)
        gantry_describe_declaration(self, function->body->parameters[i], arguments[i]);
    self->activation = &activation;
    gantry_describe_statements(self, function->body->statements);
    self->activation = (gantry_activation *)activation.caller;
    if (activation.end) gantry_flow_begin(self->flow, activation.end);
    if (!activation.result) return gantry_term_spelled(self, type->target, "(void)0");
    return gantry_describe_value(self, &(gantry_expression){.kind = GANTRY_EXPRESSION_NAME,
                                                            .type = type->target,
                                                            .at = function->name,
                                                            .symbol = activation.result});
}

static bool is_inlined(const gantry_describer *self, const gantry_symbol *function) {
    bool must_be = function->vertex.cause || function->vertex.marks & GANTRY_USES_ATOMICS,
         can_be = function->definition;
    for (const gantry_activation *activation = self->activation; activation; activation = activation->caller)
        can_be &= activation->function != function;
    if (must_be && !can_be)
        gantry_flow_decline(self->flow, function->definition ? "a function that needs its group is recursive"
                                                             : "it has code that only the host's compiler understands");
    return must_be || (can_be && !function->body->is_never_inlined &&
                       gantry_weigh(function->body->statements, NULL) <= MAX_INLINED_WEIGHT);
}

static gantry_term **describe_arguments(gantry_describer *self, const gantry_expression *call) {
    gantry_term **arguments = gantry_flow_allocate(self->flow, call->count, sizeof(gantry_term *));
    for (uint32_t i = 0; i < call->count; i++) arguments[i] = gantry_describe_value(self, call->operands[i]);
    return arguments;
}

static gantry_term *act(gantry_describer *self, gantry_term *call) {
    call->effects |= GANTRY_FLOW_ACTS;
    return gantry_term_settle(self, call);
}

gantry_term *gantry_describe_call(gantry_describer *self, const gantry_expression *call) {
    const gantry_symbol *function = call->symbol;
    gantry_term **arguments = describe_arguments(self, call);
    if (is_inlined(self, function)) return gantry_describe_function(self, function, arguments);
    gantry_term *term = gantry_term_copy(self, call, arguments, call->count);
    term->effects |=
        GANTRY_FLOW_LOADS | (function->vertex.marks & GANTRY_USES_PRIVATE_MEMORY ? GANTRY_FLOW_OWNS_MEMORY : 0);
    return function->body->writes_memory || function->vertex.marks & GANTRY_USES_LOG || !function->definition
               ? act(self, term)
               : term;
}

/* Adding or or-ing a literal zero is how CUDA programmers spell an atomic load. */
static bool polls(const gantry_term *atomic) {
    const char *stem = atomic->function->row->stem;
    const gantry_term *last = atomic->operands[atomic->count - 1];
    return strstr(stem, "load") || strstr(stem, "exchange") ||
           (!strstr(stem, "store") && last->kind == GANTRY_EXPRESSION_CONSTANT && !last->bits);
}

/* One thread runs a group, so an update of the group's own memory needn't be atomic. */
static void describe_atomic(gantry_describer *self, const gantry_expression *call, gantry_term *term) {
    if (polls(term) && self->repeats)
        gantry_flow_decline(self->flow, "it reads an atomic in a loop, and so may be waiting for another item");
    if (polls(term) || strstr(call->function->row->stem, "store") ||
        call->operands[0]->type.bare->target.space != GANTRY_SPACE_LOCAL)
        return;
    term->function = gantry_flow_allocate(self->flow, 1, sizeof *term->function);
    term->function->name =
        gantry_flow_format(self->flow, "gantry_unshared%s", call->function->name + strlen("gantry_atomic"));
}

gantry_term *gantry_describe_library_call(gantry_describer *self, const gantry_expression *call) {
    const gantry_function_row *row = call->function->row;
    if (row && gantry_function_takes_group(row)) return gantry_describe_collective(self, call);
    gantry_term *term = gantry_term_copy(self, call, describe_arguments(self, call), call->count);
    if (row && row->uses & GANTRY_USES_ATOMICS) describe_atomic(self, call, term);
    return call->function->acts || call->function->takes_context ? act(self, term) : gantry_term_refine(self, term);
}
