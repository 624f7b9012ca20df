#include "language/splitting/describer.h"
#include "language/text/arithmetic.h"

/* Whether describing it adds no step that couldn't run regardless. */
static bool is_flat(const gantry_expression *expression) {
    if (!expression) return true;
    if (expression->effects & GANTRY_ANY_WRITE || expression->kind == GANTRY_EXPRESSION_CALL ||
        expression->kind == GANTRY_EXPRESSION_SEQUENCE)
        return false;
    for (uint32_t i = 0; i < expression->count; i++)
        if (!is_flat(expression->operands[i])) return false;
    return true;
}

static bool is_logical(const gantry_expression *expression) {
    return expression->kind == GANTRY_EXPRESSION_BINARY && gantry_operator_is_logical(expression->code);
}

void gantry_describe_branch(gantry_describer *self, const gantry_expression *condition, gantry_flow_block *yes,
                            gantry_flow_block *no) {
    gantry_describer_enter(self);
    if (condition->kind == GANTRY_EXPRESSION_UNARY && condition->code == '!') {
        gantry_describe_branch(self, condition->operands[0], no, yes);
    } else if (is_logical(condition)) {
        gantry_flow_block *second = gantry_flow_make_block(self->flow);
        bool needs_both = condition->code == GANTRY_WORD_AND;
        gantry_describe_branch(self, condition->operands[0], needs_both ? second : yes, needs_both ? no : second);
        gantry_flow_begin(self->flow, second);
        gantry_describe_branch(self, condition->operands[1], yes, no);
    } else {
        const gantry_term *term = gantry_describe_value(self, condition);
        if (term->kind == GANTRY_EXPRESSION_CONSTANT)
            gantry_flow_jump(self->flow, term->bits ? yes : no);
        else
            gantry_flow_branch(self->flow,
                               gantry_term_number(gantry_term_number(term) ? term : gantry_term_settle(self, term)),
                               yes, no);
    }
    self->depth--;
}

/* For ?:, && and ||, where an operand that may not be evaluated has steps of its own. */
static gantry_term *describe_choice(gantry_describer *self, const gantry_expression *choice) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *ways[] = {gantry_flow_make_block(flow), gantry_flow_make_block(flow)},
                      *end = gantry_flow_make_block(flow);
    uint32_t result = gantry_type_has(choice->type, GANTRY_SHAPE_VOID)
                          ? GANTRY_FLOW_NONE
                          : gantry_describer_add_variable(self, choice->type);
    gantry_describe_branch(self, is_logical(choice) ? choice : choice->operands[0], ways[0], ways[1]);
    for (uint32_t way = 0; way < 2; way++) {
        gantry_flow_begin(flow, ways[way]);
        if (result)
            gantry_term_store(self, result,
                              is_logical(choice) ? gantry_term_constant(self, choice->type, !way)
                                                 : gantry_describe_value(self, choice->operands[way + 1]));
        else
            gantry_describe_effect(self, choice->operands[way + 1]);
        gantry_flow_jump(flow, end);
    }
    gantry_flow_begin(flow, end);
    return result ? gantry_term_variable(self, choice->type, result)
                  : gantry_term_spelled(self, choice->type, "(void)0");
}

static bool writes_log(const gantry_expression *expression) {
    return expression->kind == GANTRY_EXPRESSION_LIBRARY && expression->function->takes_context;
}

/* A printf fills its record in one step, from values that it has set apart. */
static gantry_term *describe_record(gantry_describer *self, const gantry_expression *part) {
    if (part->kind != GANTRY_EXPRESSION_SEQUENCE && part->kind != GANTRY_EXPRESSION_CONDITIONAL && !writes_log(part))
        return gantry_describe_value(self, part);
    gantry_term **operands = gantry_flow_allocate(self->flow, part->count, sizeof(gantry_term *));
    for (uint32_t i = 0; i < part->count; i++) operands[i] = describe_record(self, part->operands[i]);
    gantry_term *term = gantry_term_copy(self, part, operands, part->count);
    if (part->kind == GANTRY_EXPRESSION_SEQUENCE) term->effect = NULL;
    term->effects |= GANTRY_FLOW_ACTS;
    return term;
}

static gantry_term *describe_operation(gantry_describer *self, const gantry_expression *operation) {
    if (operation->kind == GANTRY_EXPRESSION_CONDITIONAL && writes_log(operation->operands[0]))
        return gantry_term_settle(self, describe_record(self, operation));
    bool chooses = operation->kind == GANTRY_EXPRESSION_CONDITIONAL || is_logical(operation);
    if (chooses && !(is_flat(operation->operands[1]) && is_flat(operation->operands[operation->count - 1])))
        return describe_choice(self, operation);
    gantry_term **operands = gantry_flow_allocate(self->flow, operation->count, sizeof(gantry_term *));
    for (uint32_t i = 0; i < operation->count; i++) {
        self->guesses += chooses && i;
        operands[i] = operation->operands[i] ? gantry_describe_value(self, operation->operands[i]) : NULL;
        self->guesses -= chooses && i;
    }
    if (operation->kind == GANTRY_EXPRESSION_BINARY && gantry_type_has(operation->type, GANTRY_SHAPE_POINTER)) {
        operands[0] = gantry_term_isolate(self, operands[0]);
        operands[1] = gantry_term_index(self, operands[1], operation->type.bare->target.space);
    }
    return gantry_term_refine(self, gantry_term_copy(self, operation, operands, operation->count));
}

static gantry_term *describe_assignment(gantry_describer *self, const gantry_expression *assignment, bool is_used) {
    const gantry_expression *object = assignment->operands[0];
    gantry_term *value = gantry_describe_value(self, assignment->operands[1]);
    if (is_used) value = gantry_term_settle(self, value);
    gantry_describe_store(self, object, value);
    if (!is_used || object->kind != GANTRY_EXPRESSION_MEMBER || !object->member->is_bit_field) return value;
    int spare = 64 - object->member->width;
    return gantry_term_spelled(self, object->type,
                               gantry_flow_format(self->flow, "((%s)((%sint64_t)((uint64_t)%s << %d) >> %d))",
                                                  gantry_describe_type(self, object->type).name,
                                                  gantry_type_has(object->type, GANTRY_SHAPE_SIGNED) ? "" : "u",
                                                  gantry_term_text(self, value), spare, spare));
}

static gantry_term *describe(gantry_describer *self, const gantry_expression *expression) {
    gantry_term *object;
    switch ((gantry_expression_kind)expression->kind) {
    case GANTRY_EXPRESSION_CONSTANT:
    case GANTRY_EXPRESSION_BUILT_IN: return gantry_term_copy(self, expression, NULL, 0);
    case GANTRY_EXPRESSION_NAME:
    case GANTRY_EXPRESSION_MEMBER:
    case GANTRY_EXPRESSION_INDEX:
    case GANTRY_EXPRESSION_DEREFERENCE: return gantry_describe_object(self, expression, GANTRY_FOR_VALUE);
    case GANTRY_EXPRESSION_ADDRESS:
        object = gantry_describe_object(self, expression->operands[0], GANTRY_FOR_ADDRESS);
        return gantry_term_refine(self, gantry_term_copy(self, expression, &object, 1));
    case GANTRY_EXPRESSION_ASSIGNMENT: return describe_assignment(self, expression, true);
    case GANTRY_EXPRESSION_SEQUENCE:
        for (uint32_t i = 0; i + 1 < expression->count; i++) gantry_describe_effect(self, expression->operands[i]);
        return gantry_describe_value(self, expression->operands[expression->count - 1]);
    case GANTRY_EXPRESSION_BLOCK:
        gantry_describe_statements(self, expression->statements);
        return expression->count ? gantry_term_settle(self, gantry_describe_value(self, expression->operands[0]))
                                 : gantry_term_spelled(self, expression->type, "(void)0");
    case GANTRY_EXPRESSION_CALL: return gantry_describe_call(self, expression);
    case GANTRY_EXPRESSION_LIBRARY: return gantry_describe_library_call(self, expression);
    case GANTRY_EXPRESSION_VENDORS:
    case GANTRY_EXPRESSION_VENDOR_CALL:
        gantry_flow_decline(self->flow, "it has code that only the host's compiler understands");
    default: return describe_operation(self, expression);
    }
}

gantry_term *gantry_describe_value(gantry_describer *self, const gantry_expression *expression) {
    gantry_describer_enter(self);
    gantry_term *term = describe(self, expression);
    self->depth--;
    return term;
}

void gantry_describe_effect(gantry_describer *self, gantry_expression *expression) {
    expression = gantry_discard(expression);
    gantry_describer_enter(self);
    if (expression->kind == GANTRY_EXPRESSION_ASSIGNMENT) {
        describe_assignment(self, expression, false);
    } else if (expression->kind == GANTRY_EXPRESSION_SEQUENCE || expression->kind == GANTRY_EXPRESSION_CONVERSION) {
        for (uint32_t i = 0; i < expression->count; i++) gantry_describe_effect(self, expression->operands[i]);
    } else {
        const gantry_term *term = gantry_describe_value(self, expression);
        if (term->effects & GANTRY_FLOW_ACTS) gantry_term_store(self, GANTRY_FLOW_NONE, term);
    }
    self->depth--;
}
