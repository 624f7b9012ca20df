#include "language/text/arithmetic.h"
#include "language/tree/nodes.h"

static bool is_vendors(const gantry_expression *value) {
    return gantry_type_has(value->type, GANTRY_SHAPE_VENDORS);
}

static bool is_vector(const gantry_expression *value) {
    return gantry_type_is_record(value->type, GANTRY_RECORD_VECTOR);
}

static bool is_pointer(const gantry_expression *value) {
    return gantry_type_has(value->type, GANTRY_SHAPE_POINTER);
}

static gantry_expression *with_code(gantry_expression *node, int code) {
    node->code = (uint8_t)code;
    return node;
}

/* ---- Vectors ----------------------------------------------------------------------------------------------------- */

gantry_expression *gantry_make_elementwise(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                           gantry_expression **operands, size_t count, gantry_element_function *make,
                                           const void *user) {
    enum { MAX_ELEMENTS = 4, MAX_OPERANDS = 3 };
    gantry_prologue prologue = {0};
    gantry_expression *elements[MAX_ELEMENTS], *parts[MAX_OPERANDS];
    uint32_t length = type.bare->member_count;
    gantry_keep_order(parser, &prologue, operands, count);
    for (size_t i = 0; i < count; i++) {
        if (is_vector(operands[i]) ? operands[i]->type.bare->member_count != length
                                   : !gantry_type_is_number(operands[i]->type))
            gantry_parser_fail(parser, at, "'%s' doesn't go with '%s'", GANTRY_SPELL(operands[i]->type),
                               GANTRY_SPELL(type));
        if (operands[i]->kind != GANTRY_EXPRESSION_NAME || operands[i]->symbol->kind != GANTRY_SYMBOL_PRIVATE)
            operands[i] = gantry_keep_value(parser, &prologue, operands[i]);
    }
    for (uint32_t element = 0; element < length; element++) {
        for (size_t i = 0; i < count; i++)
            parts[i] = is_vector(operands[i])
                           ? gantry_make_member(parser, at, operands[i], &operands[i]->type.bare->members[element])
                           : operands[i];
        elements[element] = gantry_make_cast(parser, at, make(parser, parts, user), type.bare->target);
    }
    return gantry_prologue_finish(
        parser, &prologue,
        gantry_make_node(parser, GANTRY_EXPRESSION_AGGREGATE, at, gantry_type_unqualified(type), elements, length));
}

typedef struct operation {
    const gantry_token *at;
    int code;
} operation;

static gantry_expression *apply_unary(gantry_parser *parser, gantry_expression **operands, const void *at) {
    return gantry_make_unary(parser, at, operands[0]);
}

static gantry_expression *apply_binary(gantry_parser *parser, gantry_expression **operands, const void *user) {
    const operation *applied = user;
    return gantry_make_binary(parser, applied->at, applied->code, operands[0], operands[1]);
}

gantry_c_type gantry_common_vector(gantry_parser *parser, const gantry_token *at, gantry_expression **operands,
                                   size_t count) {
    gantry_c_type type = {0};
    for (size_t i = 0; i < count; i++) {
        if (!is_vector(operands[i])) continue;
        if (type.bare && type.bare != operands[i]->type.bare)
            gantry_parser_fail(parser, at, "'%s' and '%s' don't go together; cast one to the other", GANTRY_SPELL(type),
                               GANTRY_SPELL(operands[i]->type));
        type = operands[i]->type;
    }
    for (size_t i = 0; type.bare && i < count; i++) {
        if (!gantry_type_is_real(operands[i]->type)) continue;
        if (gantry_type_is_integer(type.bare->target))
            gantry_parser_fail(parser, at, "'%s' takes only integers; cast one of the two", GANTRY_SPELL(type));
        operands[i] = gantry_make_cast(parser, at, operands[i],
                                       type.bare->target.bare->size == sizeof(double) ? GANTRY_BASIC(parser, DOUBLE)
                                                                                      : GANTRY_BASIC(parser, FLOAT));
    }
    return type;
}

/* ---- Numbers and pointers ---------------------------------------------------------------------------------------- */

gantry_expression *gantry_make_unary(gantry_parser *parser, const gantry_token *at, gantry_expression *operand) {
    int code = gantry_token_code(at);
    gantry_expression *value = code == '!' ? gantry_make_truth(parser, operand) : gantry_make_promoted(parser, operand);
    gantry_c_type type = code == '!' ? GANTRY_BASIC(parser, INT) : gantry_type_unqualified(value->type);
    if (is_vendors(value)) return with_code(GANTRY_NODE(parser, UNARY, at, GANTRY_BASIC(parser, VENDORS), value), code);
    if (is_vector(value)) return gantry_make_elementwise(parser, at, type, &value, 1, apply_unary, at);
    if (!(code == '~' ? gantry_type_is_integer : gantry_type_is_number)(value->type))
        gantry_parser_fail(parser, at, "'%s' doesn't take '%s'", at->word->text, GANTRY_SPELL(value->type));
    if (code == '+') return gantry_is_constant(value) ? value : GANTRY_NODE(parser, CONVERSION, at, type, value);
    if (code == '-' && gantry_type_is_integer(type))
        return gantry_make_binary(parser, at, '-', gantry_make_integer(parser, at, type, 0), value);
    if (!gantry_is_constant(value)) return with_code(GANTRY_NODE(parser, UNARY, at, type, value), code);
    return code == '-' ? gantry_make_real(parser, at, type, -value->real)
                       : gantry_make_integer(parser, at, type, code == '!' ? !value->bits : ~value->bits);
}

/* The operands have been converted. */
static gantry_expression *combine(gantry_parser *parser, const gantry_token *at, int code, gantry_c_type type,
                                  gantry_expression *left, gantry_expression *right) {
    gantry_expression *folded = gantry_is_constant(left) && gantry_is_constant(right)
                                    ? gantry_fold_binary(parser, at, code, type, left, right)
                                    : NULL;
    if (folded) return folded;
    gantry_expression *both[] = {left, right};
    gantry_prologue prologue = {0};
    gantry_keep_order(parser, &prologue, both, 2);
    bool may_trap = (code == '/' || code == '%') && gantry_type_has(type, GANTRY_SHAPE_SIGNED) &&
                    (!gantry_is_constant(right) || right->bits == UINT64_MAX);
    return gantry_prologue_finish(
        parser, &prologue,
        may_trap
            ? gantry_make_library_call(parser, at, code == '/' ? "divide" : "modulo", type.bare->suffix, type, both, 2)
            : with_code(gantry_make_node(parser, GANTRY_EXPRESSION_BINARY, at, gantry_type_unqualified(type), both, 2),
                        code));
}

static gantry_expression *make_logical(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *left,
                                       gantry_expression *right) {
    gantry_c_type type = GANTRY_BASIC(parser, INT);
    left = gantry_make_truth(parser, left);
    right = gantry_make_truth(parser, right);
    if (gantry_is_constant(left) && (left->bits != 0) == (code == GANTRY_WORD_OR))
        return gantry_make_integer(parser, at, type, code == GANTRY_WORD_OR);
    if (gantry_is_constant(left) && gantry_is_constant(right))
        return gantry_make_integer(parser, at, type, right->bits != 0);
    return with_code(GANTRY_NODE(parser, BINARY, at, type, left, right), code);
}

static gantry_expression *make_offset(gantry_parser *parser, const gantry_token *at, int code,
                                      gantry_expression *pointer, gantry_expression *offset) {
    gantry_c_type type = pointer->type, target = type.bare->target;
    if (gantry_type_has(target, GANTRY_SHAPE_VOID)) {
        target.bare = GANTRY_BASIC(parser, CHAR).bare;
        pointer = gantry_make_cast(parser, at, pointer, gantry_make_pointer_type(parser, target));
        return gantry_make_cast(parser, at, make_offset(parser, at, code, pointer, offset), type);
    }
    gantry_parser_require_complete(parser, at, target);
    if (gantry_is_constant(pointer) && gantry_is_constant(offset) && !target.bare->has_vendor_part)
        return gantry_make_integer(
            parser, at, type, gantry_arithmetic_apply(code, pointer->bits, offset->bits * target.bare->size, false));
    gantry_expression *both[] = {pointer, offset};
    gantry_prologue prologue = {0};
    gantry_keep_order(parser, &prologue, both, 2);
    return gantry_prologue_finish(
        parser, &prologue,
        with_code(gantry_make_node(parser, GANTRY_EXPRESSION_BINARY, at, gantry_type_unqualified(type), both, 2),
                  code));
}

/* Gives NULL if the operator doesn't take these. */
static gantry_expression *apply_to_pointers(gantry_parser *parser, const gantry_token *at, int code,
                                            gantry_expression *left, gantry_expression *right) {
    if (code == '+' && gantry_type_is_integer(left->type)) return make_offset(parser, at, code, right, left);
    if ((code == '+' || code == '-') && is_pointer(left) && (gantry_type_is_integer(right->type) || is_vendors(right)))
        return make_offset(parser, at, code, left, right);
    gantry_c_type type = gantry_common_pointer(parser, left, right);
    if (!type.bare || !(gantry_operator_compares(code) || (code == '-' && is_pointer(left)))) return NULL;
    gantry_c_type target = type.bare->target;
    if (gantry_type_has(target, GANTRY_SHAPE_VOID)) target.bare = GANTRY_BASIC(parser, CHAR).bare;
    if (code == '-') gantry_parser_require_complete(parser, at, target);
    type = gantry_make_pointer_type(parser, target);
    left = gantry_make_cast(parser, at, left, type);
    right = gantry_make_cast(parser, at, right, type);
    if (code != '-') return combine(parser, at, code, GANTRY_BASIC(parser, INT), left, right);
    if (gantry_is_constant(left) && gantry_is_constant(right) && target.bare->size)
        return gantry_make_integer(parser, at, GANTRY_BASIC(parser, LONG),
                                   gantry_arithmetic_apply('/', left->bits - right->bits, target.bare->size, true));
    return with_code(GANTRY_NODE(parser, BINARY, at, GANTRY_BASIC(parser, LONG), left, right), code);
}

static gantry_expression *apply_to_numbers(gantry_parser *parser, const gantry_token *at, int code,
                                           gantry_expression *left, gantry_expression *right) {
    gantry_c_type type = gantry_common_type(parser, left->type, right->type);
    if (gantry_type_is_real(type) && code != '+' && code != '-' && code != '*' && code != '/' &&
        !gantry_operator_compares(code))
        return NULL;
    if (gantry_operator_shifts(code)) {
        gantry_expression *mask = gantry_make_integer(parser, at, right->type, 8 * left->type.bare->size - 1);
        return combine(parser, at, code, left->type, left, combine(parser, at, '&', right->type, right, mask));
    }
    left = gantry_make_cast(parser, at, left, type);
    right = gantry_make_cast(parser, at, right, type);
    return combine(parser, at, code, gantry_operator_compares(code) ? GANTRY_BASIC(parser, INT) : type, left, right);
}

gantry_expression *gantry_make_binary(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *left,
                                      gantry_expression *right) {
    if (gantry_operator_is_logical(code)) return make_logical(parser, at, code, left, right);
    gantry_expression *both[] = {gantry_make_promoted(parser, left), NULL}, *result = NULL;
    both[1] = right = gantry_make_promoted(parser, right);
    left = both[0];
    if (is_pointer(left) || is_pointer(right)) result = apply_to_pointers(parser, at, code, left, right);
    if (!result && (is_vendors(left) || is_vendors(right)))
        return with_code(GANTRY_NODE(parser, BINARY, at, GANTRY_BASIC(parser, VENDORS), left, right), code);
    if (gantry_type_is_number(left->type) && gantry_type_is_number(right->type))
        result = apply_to_numbers(parser, at, code, left, right);
    if ((is_vector(left) || is_vector(right)) && !gantry_operator_compares(code))
        result = gantry_make_elementwise(parser, at, gantry_common_vector(parser, at, both, 2), both, 2, apply_binary,
                                         &(operation){at, code});
    if (!result)
        gantry_parser_fail(parser, at, "'%s' doesn't take '%s' and '%s'", at->word->text, GANTRY_SPELL(left->type),
                           GANTRY_SPELL(right->type));
    return result;
}

static gantry_c_type type_of_choice(gantry_parser *parser, const gantry_token *at, const gantry_expression *yes,
                                    const gantry_expression *no) {
    if (gantry_type_has(yes->type, GANTRY_SHAPE_VOID) || gantry_type_has(no->type, GANTRY_SHAPE_VOID))
        return GANTRY_BASIC(parser, VOID);
    if (is_vendors(yes) || is_vendors(no)) return GANTRY_BASIC(parser, VENDORS);
    if (gantry_type_is_number(yes->type) && gantry_type_is_number(no->type))
        return gantry_common_type(parser, yes->type, no->type);
    gantry_c_type type =
        yes->type.bare == no->type.bare ? gantry_type_unqualified(yes->type) : gantry_common_pointer(parser, yes, no);
    if (!type.bare)
        gantry_parser_fail(parser, at, "'?' can't choose between '%s' and '%s'", GANTRY_SPELL(yes->type),
                           GANTRY_SPELL(no->type));
    return type;
}

gantry_expression *gantry_make_conditional(gantry_parser *parser, const gantry_token *at, gantry_expression *condition,
                                           gantry_expression *yes, gantry_expression *no) {
    condition = gantry_make_truth(parser, condition);
    yes = gantry_make_promoted(parser, yes);
    no = gantry_make_promoted(parser, no);
    gantry_c_type type = type_of_choice(parser, at, yes, no);
    yes = gantry_make_cast(parser, at, yes, type);
    no = gantry_make_cast(parser, at, no, type);
    gantry_expression *chosen = gantry_is_constant(condition) ? (condition->bits ? yes : no) : NULL;
    if (chosen && (gantry_is_constant(chosen) || !parser->place.function)) return chosen;
    return GANTRY_NODE(parser, CONDITIONAL, at, type, condition, yes, no);
}
