/* Operations on integers and pointers, each as a step of its own, so that the splitter can follow addresses and
 * conditions from one item to the next. None of those steps can trap, so they may run where the expression wouldn't. */
#include <inttypes.h>

#include "language/splitting/describer.h"
#include "language/text/arithmetic.h"

static bool is_constant(const gantry_term *term) {
    return term->kind == GANTRY_EXPRESSION_CONSTANT;
}

static bool is_word(gantry_c_type type) {
    return gantry_type_is_integer(type) && type.bare->size >= sizeof(int32_t);
}

static bool is_atom(const gantry_term *term) {
    return is_constant(term) || gantry_term_number(term);
}

static gantry_term *add_step(gantry_describer *self, gantry_c_type type, gantry_flow_step step) {
    step.target = gantry_describer_add_variable(self, type);
    gantry_flow_add(self->flow, step);
    return gantry_term_variable(self, type, step.target);
}

static gantry_term *add_term(gantry_describer *self, const gantry_term *term, gantry_flow_operation operation,
                             uint64_t divisor) {
    return add_step(self, term->type,
                    (gantry_flow_step){.text = gantry_term_text(self, term),
                                       .operation = operation,
                                       .divisor = divisor,
                                       .is_copy = term->kind == GANTRY_EXPRESSION_CONVERSION});
}

static gantry_term *add_linear(gantry_describer *self, gantry_term *operation, int64_t left_factor,
                               int64_t right_factor) {
    for (int i = 0; i < 2; i++) {
        const gantry_term *operand = operation->operands[i];
        if (!is_constant(operand))
            operation->operands[i] =
                gantry_term_spelled(self, operand->type,
                                    gantry_flow_format(self->flow, "$%" PRIu32 "*%" PRId64 ";",
                                                       gantry_term_number(operand), i ? right_factor : left_factor));
    }
    return add_term(self, operation, GANTRY_FLOW_LINEAR, 0);
}

static gantry_term *add_comparison(gantry_describer *self, gantry_term *test) {
    uint32_t sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = gantry_term_number(test->operands[i]);
        if (!sides[i])
            gantry_term_store(self, sides[i] = gantry_describer_add_variable(self, test->operands[i]->type),
                              test->operands[i]);
    }
    int code = test->code;
    bool swaps = code == '>' || code == GANTRY_WORD_GREATER_EQUAL, is_strict = code == '<' || code == '>';
    static const char *const signs[] = {[GANTRY_FLOW_LESS] = "<",
                                        [GANTRY_FLOW_LESS_OR_EQUAL] = "<=",
                                        [GANTRY_FLOW_EQUAL] = "==",
                                        [GANTRY_FLOW_UNEQUAL] = "!="};
    gantry_flow_operation operation = code == GANTRY_WORD_EQUAL       ? GANTRY_FLOW_EQUAL
                                      : code == GANTRY_WORD_NOT_EQUAL ? GANTRY_FLOW_UNEQUAL
                                      : is_strict                     ? GANTRY_FLOW_LESS
                                                                      : GANTRY_FLOW_LESS_OR_EQUAL;
    const char *text =
        gantry_flow_format(self->flow, "$%" PRIu32 "; %s $%" PRIu32 ";", sides[swaps], signs[operation], sides[!swaps]);
    return add_step(self, test->type, (gantry_flow_step){.text = text, .operation = operation});
}

static gantry_term *refine_binary(gantry_describer *self, gantry_term *term) {
    const gantry_term *left = term->operands[0], *right = term->operands[1];
    uint64_t by = is_constant(right) ? right->bits : 0;
    int code = term->code;
    bool divides = code == '/' || code == '%';
    if (divides && (by == 0 || by > INT64_MAX)) return term;
    if (is_constant(left) && is_constant(right))
        return gantry_term_constant(
            self, term->type,
            gantry_arithmetic_apply(code, left->bits, by, gantry_type_has(left->type, GANTRY_SHAPE_SIGNED)));
    if (gantry_operator_compares(code)) return add_comparison(self, term);
    if (code == '+' || code == '-') return add_linear(self, term, 1, code == '+' ? 1 : -1);
    if (code == '*' && (is_constant(left) || is_constant(right)))
        return add_linear(self, term, (int64_t)by, is_constant(left) ? (int64_t)left->bits : 0);
    if (divides) return add_term(self, term, code == '/' ? GANTRY_FLOW_QUOTIENT : GANTRY_FLOW_REMAINDER, by);
    if (code == GANTRY_WORD_SHIFT_LEFT && is_constant(right))
        return add_linear(self, term, (int64_t)(UINT64_C(1) << by), 0);
    if (code == GANTRY_WORD_SHIFT_RIGHT && is_constant(right))
        return add_term(self, term, GANTRY_FLOW_QUOTIENT, UINT64_C(1) << by);
    if (code == '&' && by && by < INT32_MAX && !(by & (by + 1)))
        return add_term(self, term, GANTRY_FLOW_REMAINDER, by + 1);
    return add_term(self, term, GANTRY_FLOW_CHEAP, 0);
}

/* Whether it is one of the operations here, on words alone. */
static bool is_on_words(const gantry_term *term) {
    const gantry_function_row *row = term->kind == GANTRY_EXPRESSION_LIBRARY ? term->function->row : NULL;
    bool is_operator = term->kind >= GANTRY_EXPRESSION_CONVERSION && term->kind <= GANTRY_EXPRESSION_BINARY;
    if (!is_operator && term->kind != GANTRY_EXPRESSION_CONDITIONAL && !row) return false;
    for (uint32_t i = 0; i < term->count; i++)
        if (!is_word(term->operands[i]->type)) return false;
    return is_word(term->type);
}

/* Whether it only works out an address, from pointers and indices that have been isolated. */
static bool is_address(const gantry_term *term) {
    bool is_plain = term->kind == GANTRY_EXPRESSION_ADDRESS || term->kind == GANTRY_EXPRESSION_BINARY ||
                    (term->kind == GANTRY_EXPRESSION_CONVERSION && is_atom(term->operands[0]));
    return is_plain && gantry_type_has(term->type, GANTRY_SHAPE_POINTER) && !term->effects;
}

gantry_term *gantry_term_refine(gantry_describer *self, gantry_term *term) {
    if (is_address(term) && !self->guesses) return add_term(self, term, GANTRY_FLOW_CHEAP, 0);
    if (term->kind == GANTRY_EXPRESSION_CONVERSION && is_constant(term->operands[0]) &&
        gantry_type_is_integer(term->type) && gantry_type_is_integer(term->operands[0]->type))
        return gantry_term_constant(self, term->type, term->operands[0]->bits);
    if (!is_on_words(term)) return term;
    bool is_choice = term->kind == GANTRY_EXPRESSION_CONDITIONAL ||
                     (term->kind == GANTRY_EXPRESSION_BINARY && gantry_operator_is_logical(term->code));
    for (uint32_t i = 0; i < term->count; i++)
        if (!is_atom(term->operands[i]) && (self->guesses || is_choice)) return term;
    for (uint32_t i = 0; i < term->count; i++) term->operands[i] = gantry_term_isolate(self, term->operands[i]);
    term->effects = 0;
    if (term->kind == GANTRY_EXPRESSION_BINARY) return refine_binary(self, term);
    if (term->kind != GANTRY_EXPRESSION_CONVERSION) return add_term(self, term, GANTRY_FLOW_CHEAP, 0);
    return add_term(self, term,
                    term->type.bare->size > term->operands[0]->type.bare->size ? GANTRY_FLOW_WIDEN : GANTRY_FLOW_LINEAR,
                    0);
}

gantry_term *gantry_term_convert(gantry_describer *self, gantry_term *integer, gantry_basic basic) {
    gantry_expression model = {
        .kind = GANTRY_EXPRESSION_CONVERSION, .type = gantry_describer_basic(self, basic), .at = integer->at};
    return gantry_term_refine(self, gantry_term_copy(self, &model, &integer, 1));
}

gantry_term *gantry_term_apply(gantry_describer *self, int code, gantry_term *left, gantry_term *right) {
    gantry_expression model = {
        .kind = GANTRY_EXPRESSION_BINARY, .code = (uint8_t)code, .type = left->type, .at = left->at};
    return gantry_term_refine(self, gantry_term_copy(self, &model, (gantry_term *[]){left, right}, 2));
}

gantry_term *gantry_term_isolate(gantry_describer *self, gantry_term *term) {
    return is_atom(term) || self->guesses ? term : gantry_term_settle(self, term);
}

/* A group's memory is small. */
gantry_term *gantry_term_index(gantry_describer *self, gantry_term *integer, gantry_space space) {
    integer = gantry_term_isolate(self, integer);
    if (!gantry_term_number(integer)) return integer;
    return add_step(self, gantry_describer_basic(self, GANTRY_BASIC_LONG),
                    (gantry_flow_step){
                        .text = gantry_flow_format(self->flow, "(int64_t)$%" PRIu32 ";", gantry_term_number(integer)),
                        .operation = space == GANTRY_SPACE_LOCAL && integer->type.bare->size == sizeof(int32_t)
                                         ? GANTRY_FLOW_NEAR_INDEX
                                         : GANTRY_FLOW_INDEX});
}
