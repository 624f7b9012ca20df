#include "language/tree/nodes.h"

static bool is_pointer(gantry_c_type type) {
    return gantry_type_has(type, GANTRY_SHAPE_POINTER);
}

static bool is_vendors(gantry_c_type type) {
    return gantry_type_has(type, GANTRY_SHAPE_VENDORS);
}

static gantry_expression *convert_plainly(gantry_parser *parser, gantry_expression *value, gantry_c_type type) {
    return GANTRY_NODE(parser, CONVERSION, value->at, gantry_type_unqualified(type), value);
}

/* OpenCL C has no pointers to functions, so on every device one is a number. */
static gantry_expression *number_function(gantry_parser *parser, const gantry_expression *name) {
    gantry_symbol *function = name->symbol;
    if (!function->body->address && !parser->place.is_unevaluated) {
        GANTRY_APPEND(parser, parser->pointed_to, parser->pointed_to_count, function);
        function->body->address = parser->pointed_to_count;
    }
    return gantry_make_integer(parser, name->at, gantry_make_pointer_type(parser, function->type),
                               function->body->address);
}

/* Compilers differ on the type of a bit-field's value. */
static gantry_expression *widen_bit_field(gantry_parser *parser, gantry_expression *value) {
    const gantry_expression *field = value->kind == GANTRY_EXPRESSION_ASSIGNMENT ? value->operands[0] : value;
    if (field->kind != GANTRY_EXPRESSION_MEMBER || !field->member->is_bit_field) return value;
    bool fits_int = field->member->width - gantry_type_has(field->type, GANTRY_SHAPE_SIGNED) < 32;
    return convert_plainly(parser, value,
                           fits_int                     ? GANTRY_BASIC(parser, INT)
                           : field->member->width == 32 ? GANTRY_BASIC(parser, UINT)
                                                        : field->type);
}

gantry_expression *gantry_make_value(gantry_parser *parser, gantry_expression *operand) {
    if (gantry_type_has(operand->type, GANTRY_SHAPE_ARRAY)) return gantry_make_decayed(parser, operand);
    if (gantry_type_has(operand->type, GANTRY_SHAPE_FUNCTION))
        return operand->kind == GANTRY_EXPRESSION_NAME ? number_function(parser, operand) : operand->operands[0];
    if (gantry_type_has(operand->type, GANTRY_SHAPE_RECORD)) {
        gantry_parser_require_complete(parser, operand->at, operand->type);
        return gantry_make_steady(parser, operand);
    }
    if (operand->kind != GANTRY_EXPRESSION_NAME) return widen_bit_field(parser, operand);
    gantry_symbol *variable = operand->symbol;
    if ((variable->type.qualifiers & (GANTRY_CONST | GANTRY_VOLATILE)) != GANTRY_CONST || !variable->value ||
        !gantry_is_constant(variable->value))
        return operand;
    if (variable->kind == GANTRY_SYMBOL_STATIC && (parser->place.needs_constant || !parser->place.function))
        variable->is_fixed = true;
    if (variable->kind == GANTRY_SYMBOL_STATIC && !variable->is_fixed) return operand;
    gantry_expression *constant =
        gantry_make_node(parser, GANTRY_EXPRESSION_CONSTANT, operand->at, variable->value->type, NULL, 0);
    constant->bits = variable->value->bits;
    return constant;
}

/* ---- Numbers ----------------------------------------------------------------------------------------------------- */

static gantry_expression *convert_number(gantry_parser *parser, gantry_expression *value, gantry_c_type type) {
    gantry_c_type from = value->type;
    if (from.bare == type.bare) return value;
    if (gantry_is_constant(value)) return gantry_fold_conversion(parser, value, type);
    if (gantry_type_is_half(from))
        return convert_number(parser,
                              gantry_make_library_call(parser, value->at, "widen", from.bare->suffix,
                                                       GANTRY_BASIC(parser, FLOAT), &value, 1),
                              type);
    if (gantry_type_has(type, GANTRY_SHAPE_BOOL))
        return convert_plainly(parser, gantry_make_truth(parser, value), type);
    if (!gantry_type_is_half(type) && !(gantry_type_is_real(from) && gantry_type_is_integer(type)))
        return convert_plainly(parser, value, type);
    if (from.bare->size < sizeof(float)) value = convert_plainly(parser, value, GANTRY_BASIC(parser, FLOAT));
    const char *stem = gantry_parser_format(parser, "to_%s", type.bare->suffix);
    return gantry_make_library_call(parser, value->at, stem, value->type.bare->suffix, gantry_type_unqualified(type),
                                    &value, 1);
}

gantry_expression *gantry_make_promoted(gantry_parser *parser, gantry_expression *operand) {
    gantry_expression *value = gantry_make_value(parser, operand);
    if (!gantry_type_is_number(value->type) || value->type.bare->size >= sizeof(int32_t)) return value;
    return convert_number(parser, value,
                          gantry_type_is_real(value->type) ? GANTRY_BASIC(parser, FLOAT) : GANTRY_BASIC(parser, INT));
}

gantry_expression *gantry_make_truth(gantry_parser *parser, gantry_expression *operand) {
    gantry_expression *value = gantry_make_value(parser, operand);
    if (gantry_type_is_integer(value->type) || is_vendors(value->type)) return value;
    if (!gantry_type_is_real(value->type) && !is_pointer(value->type))
        gantry_parser_fail(parser, value->at, "a condition needs a number or a pointer, and not '%s'",
                           GANTRY_SPELL(value->type));
    return gantry_make_binary(parser, value->at, GANTRY_WORD_NOT_EQUAL, value,
                              gantry_make_integer(parser, value->at, GANTRY_BASIC(parser, INT), 0));
}

gantry_c_type gantry_common_type(gantry_parser *parser, gantry_c_type a, gantry_c_type b) {
    gantry_basic low = a.bare->basic < b.bare->basic ? a.bare->basic : b.bare->basic,
                 high = a.bare->basic + b.bare->basic - low;
    return gantry_basic_type(parser,
                             low == GANTRY_BASIC_ULONG && high == GANTRY_BASIC_LLONG ? GANTRY_BASIC_ULLONG : high);
}

/* ---- Pointers ---------------------------------------------------------------------------------------------------- */

static bool is_null(const gantry_expression *value) {
    return gantry_is_constant(value) && value->bits == 0 &&
           (gantry_type_is_integer(value->type) || gantry_type_points_to(value->type, GANTRY_SHAPE_VOID));
}

/* Compilers only warn of integers of one size, and of qualifiers behind a second pointer, so those count as the same.
 */
static bool targets_match(gantry_parser *parser, gantry_c_type a, gantry_c_type b) {
    if (gantry_type_has(a, GANTRY_SHAPE_VOID) || gantry_type_has(b, GANTRY_SHAPE_VOID)) return true;
    while (is_pointer(a) && is_pointer(b)) a = a.bare->target, b = b.bare->target;
    return gantry_types_match(parser->reader, a, b, false) ||
           (gantry_type_is_integer(a) && gantry_type_is_integer(b) && a.bare->size == b.bare->size);
}

gantry_c_type gantry_common_pointer(gantry_parser *parser, const gantry_expression *a, const gantry_expression *b) {
    if (is_pointer(a->type) && is_null(b)) return gantry_type_unqualified(a->type);
    if (is_pointer(b->type) && is_null(a)) return gantry_type_unqualified(b->type);
    if (!is_pointer(a->type) || !is_pointer(b->type)) return (gantry_c_type){0};
    gantry_c_type x = a->type.bare->target, y = b->type.bare->target,
                  common = gantry_type_has(y, GANTRY_SHAPE_VOID) ? y : x;
    if (!targets_match(parser, x, y)) return (gantry_c_type){0};
    common.qualifiers = x.qualifiers | y.qualifiers;
    if (x.space != y.space) common.space = GANTRY_SPACE_ANY;
    return gantry_make_pointer_type(parser, common);
}

static void require_same_space(gantry_parser *parser, const gantry_token *at, gantry_c_type from, gantry_c_type to) {
    static const char *const places[] = {"", "the device's memory", "a group's memory", "an item's own variable",
                                         "a constant table"};
    gantry_space source = from.bare->target.space, wanted = to.bare->target.space;
    if (source && wanted && source != wanted && (source != GANTRY_SPACE_CONSTANT || wanted != GANTRY_SPACE_GLOBAL))
        gantry_parser_fail(parser, at, "this points to %s, and '%s' to %s. A pointer with no mark can point to either",
                           places[source], GANTRY_SPELL(to), places[wanted]);
    gantry_c_type inner = gantry_type_element(from.bare->target), other = gantry_type_element(to.bare->target);
    if (is_pointer(inner) && is_pointer(other) &&
        (inner.bare->target.space == GANTRY_SPACE_LOCAL) != (other.bare->target.space == GANTRY_SPACE_LOCAL))
        gantry_parser_fail(parser, at,
                           "'%s' and '%s' must agree on GANTRY_LOCAL, as some devices store such a pointer differently",
                           GANTRY_SPELL(from), GANTRY_SPELL(to));
}

static gantry_expression *convert_pointer(gantry_parser *parser, const gantry_token *at, gantry_expression *value,
                                          gantry_c_type type) {
    if (value->type.bare == type.bare) return value;
    if (gantry_is_constant(value)) return gantry_make_integer(parser, value->at, type, value->bits);
    if (gantry_type_has(type, GANTRY_SHAPE_BOOL))
        return convert_plainly(parser, gantry_make_truth(parser, value), type);
    if (is_pointer(value->type) && is_pointer(type)) require_same_space(parser, at, value->type, type);
    return convert_plainly(parser, value, type);
}

/* ---- Casts and assignments --------------------------------------------------------------------------------------- */

static gantry_expression *cast_element(gantry_parser *parser, gantry_expression **operands, const void *element) {
    return gantry_make_cast(parser, operands[0]->at, operands[0], *(const gantry_c_type *)element);
}

/* Vendor's code sees a half as its bits, so one goes there and back as a float. */
static gantry_expression *cast_vendors(gantry_parser *parser, gantry_expression *value, gantry_c_type type) {
    if (gantry_type_is_half(type))
        return convert_number(parser, convert_plainly(parser, value, GANTRY_BASIC(parser, FLOAT)), type);
    if (gantry_type_is_half(value->type)) value = gantry_make_promoted(parser, value);
    return gantry_type_has(type, GANTRY_SHAPE_RECORD) || type.bare == GANTRY_BASIC(parser, VENDORS).bare
               ? value
               : convert_plainly(parser, value, type);
}

gantry_expression *gantry_make_cast(gantry_parser *parser, const gantry_token *at, gantry_expression *operand,
                                    gantry_c_type type) {
    if (gantry_type_has(type, GANTRY_SHAPE_VOID)) return convert_plainly(parser, gantry_discard(operand), type);
    gantry_expression *value = gantry_make_value(parser, operand);
    gantry_c_type from = value->type;
    if (is_vendors(from) || is_vendors(type)) return cast_vendors(parser, value, type);
    if (gantry_type_is_number(from) && gantry_type_is_number(type)) return convert_number(parser, value, type);
    if ((is_pointer(from) || gantry_type_is_integer(from)) && (is_pointer(type) || gantry_type_is_integer(type)))
        return convert_pointer(parser, at, value, type);
    if (from.bare == type.bare) return value;
    if (gantry_type_is_record(type, GANTRY_RECORD_VECTOR) &&
        (gantry_type_is_number(from) || gantry_type_is_record(from, GANTRY_RECORD_VECTOR)))
        return gantry_make_elementwise(parser, at, type, &value, 1, cast_element, &type.bare->target);
    gantry_parser_fail(parser, at, "'%s' can't be cast to '%s'", GANTRY_SPELL(from), GANTRY_SPELL(type));
}

bool gantry_points_into_string(const gantry_expression *pointer) {
    gantry_expression *const *parts = pointer->operands;
    gantry_symbol *base;
    uint64_t offset;
    if (pointer->kind == GANTRY_EXPRESSION_CONDITIONAL)
        return (gantry_is_constant(parts[1]) || gantry_points_into_string(parts[1])) &&
               (gantry_is_constant(parts[2]) || gantry_points_into_string(parts[2]));
    if (pointer->kind == GANTRY_EXPRESSION_BINARY || pointer->kind == GANTRY_EXPRESSION_CONVERSION)
        return is_pointer(parts[0]->type) && gantry_points_into_string(parts[0]);
    return gantry_constant_address(pointer, &base, &offset) && base && base->is_anonymous;
}

static bool converts_by_itself(gantry_parser *parser, const gantry_expression *value, gantry_c_type type) {
    gantry_c_type from = value->type;
    if (gantry_type_has(from, GANTRY_SHAPE_VOID)) return false;
    if (from.bare == type.bare || is_vendors(from)) return true;
    if (gantry_type_is_number(type))
        return gantry_type_is_number(from) || (is_pointer(from) && gantry_type_has(type, GANTRY_SHAPE_BOOL));
    if (gantry_type_is_record(type, GANTRY_RECORD_VECTOR))
        return gantry_type_is_record(from, GANTRY_RECORD_VECTOR) && from.bare->member_count == type.bare->member_count;
    if (!is_pointer(type)) return false;
    if (is_null(value)) return true;
    if (!is_pointer(from) || !targets_match(parser, from.bare->target, type.bare->target)) return false;
    return !(from.bare->target.qualifiers & ~type.bare->target.qualifiers & GANTRY_CONST) ||
           gantry_points_into_string(value);
}

gantry_expression *gantry_make_converted(gantry_parser *parser, gantry_expression *operand, gantry_c_type type,
                                         const char *purpose) {
    if (is_vendors(type)) return gantry_type_is_half(operand->type) ? gantry_make_promoted(parser, operand) : operand;
    gantry_expression *value = gantry_make_value(parser, operand);
    if (!converts_by_itself(parser, value, type))
        gantry_parser_fail(parser, value->at, "%s needs '%s' here, and this is '%s'", purpose, GANTRY_SPELL(type),
                           GANTRY_SPELL(value->type));
    return gantry_make_cast(parser, value->at, value, type);
}

static gantry_c_type word_for(gantry_parser *parser, gantry_c_type type) {
    return type.bare->size == 2   ? GANTRY_BASIC(parser, USHORT)
           : type.bare->size == 4 ? GANTRY_BASIC(parser, UINT)
                                  : GANTRY_BASIC(parser, ULONG);
}

gantry_expression *gantry_make_bit_cast(gantry_parser *parser, const gantry_token *at, gantry_expression *operand,
                                        gantry_c_type type) {
    gantry_expression *value = gantry_make_value(parser, operand);
    gantry_c_type from = value->type;
    if (!from.bare->size || from.bare->size != type.bare->size || gantry_type_has(type, GANTRY_SHAPE_ARRAY) ||
        gantry_type_has(type, GANTRY_SHAPE_BOOL) || from.bare->has_pointer || type.bare->has_pointer ||
        from.bare->has_vendor_part || type.bare->has_vendor_part)
        gantry_parser_fail(parser, at,
                           "a bit cast needs two types of one size with no pointers, and these are '%s' and '%s'",
                           GANTRY_SPELL(from), GANTRY_SPELL(type));
    type = gantry_type_unqualified(type);
    if (!gantry_type_is_number(from) || !gantry_type_is_number(type)) {
        gantry_c_type both = gantry_make_record_type(parser, at, GANTRY_RECORD_UNION, (gantry_c_type[]){from, type}, 2);
        gantry_expression *first = GANTRY_NODE(parser, AGGREGATE, at, both, value);
        first->member = &both.bare->members[0];
        gantry_prologue prologue = {0};
        gantry_expression *second =
            gantry_make_member(parser, at, gantry_make_temporary(parser, &prologue, first), &both.bare->members[1]);
        return gantry_prologue_finish(parser, &prologue, second);
    }
    gantry_expression *folded =
        gantry_is_constant(value) ? gantry_make_from_bits(parser, at, type, gantry_constant_bits(value)) : NULL;
    if (folded) return folded;
    if (gantry_type_is_real(from) && !gantry_type_is_half(from))
        value = gantry_make_library_call(parser, at, "bits", from.bare->suffix, word_for(parser, from), &value, 1);
    if (!gantry_type_is_real(type) || gantry_type_is_half(type)) return convert_plainly(parser, value, type);
    value = convert_plainly(parser, value, word_for(parser, type));
    return gantry_make_library_call(parser, at, "from_bits", type.bare->suffix, type, &value, 1);
}
