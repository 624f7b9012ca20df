/* Constants, which are folded to just what a device would compute. */
#include <math.h>

#include "language/text/arithmetic.h"
#include "language/tree/nodes.h"

enum { DOUBLE_FRACTION = 52 };

static uint16_t encode_half(gantry_c_type type, double real) {
    return gantry_type_has(type, GANTRY_SHAPE_BFLOAT) ? gantry_bf16_from_double(real) : gantry_f16_from_double(real);
}

static double decode_half(gantry_c_type type, uint16_t bits) {
    return gantry_type_has(type, GANTRY_SHAPE_BFLOAT) ? gantry_bf16_to_double(bits) : gantry_f16_to_double(bits);
}

uint64_t gantry_constant_bits(const gantry_expression *constant) {
    gantry_c_type type = constant->type;
    if (gantry_type_is_half(type)) return encode_half(type, constant->real);
    if (type.bare->basic != GANTRY_BASIC_FLOAT) return constant->bits;
    union {
        float real;
        uint32_t bits;
    } narrow = {(float)constant->real};
    return narrow.bits;
}

uint64_t gantry_integer_wrap(gantry_c_type type, uint64_t bits) {
    uint64_t mask = UINT64_MAX >> (64 - 8 * type.bare->size);
    if (gantry_type_has(type, GANTRY_SHAPE_BOOL)) return bits != 0;
    return gantry_type_has(type, GANTRY_SHAPE_SIGNED) && (bits & mask) > mask / 2 ? bits | ~mask : bits & mask;
}

gantry_expression *gantry_make_integer(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                       uint64_t bits) {
    gantry_expression *constant =
        gantry_make_node(parser, GANTRY_EXPRESSION_CONSTANT, at, gantry_type_unqualified(type), NULL, 0);
    constant->bits = gantry_integer_wrap(type, bits);
    return constant;
}

gantry_expression *gantry_make_real(gantry_parser *parser, const gantry_token *at, gantry_c_type type, double real) {
    gantry_expression *constant =
        gantry_make_node(parser, GANTRY_EXPRESSION_CONSTANT, at, gantry_type_unqualified(type), NULL, 0);
    if (gantry_type_is_half(type)) real = decode_half(type, encode_half(type, real));
    constant->real = type.bare->size == sizeof(float) ? (double)(float)real : real;
    return constant;
}

gantry_expression *gantry_make_from_bits(gantry_parser *parser, const gantry_token *at, gantry_c_type type,
                                         uint64_t bits) {
    if (!gantry_type_is_real(type)) return gantry_make_integer(parser, at, type, bits);
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    double real = gantry_type_is_half(type)          ? decode_half(type, (uint16_t)bits)
                  : type.bare->size == sizeof(float) ? (double)narrow.real
                                                     : wide.real;
    return isnan(real) ? NULL : gantry_make_real(parser, at, type, real);
}

static uint64_t saturate(double real, gantry_c_type type) {
    bool is_signed = gantry_type_has(type, GANTRY_SHAPE_SIGNED);
    uint64_t most = UINT64_MAX >> (64 - 8 * type.bare->size + is_signed);
    if (isnan(real)) return 0;
    if (real >= (double)most) return most;
    if (!is_signed) return real > 0 ? (uint64_t)real : 0;
    return real <= -(double)most - 1 ? ~most : (uint64_t)(int64_t)real;
}

/* A narrower type then rounds it just once, as the bits that a double can't hold are gathered into its last. */
static double widen_integer(const gantry_expression *integer, gantry_c_type type) {
    bool is_negative = gantry_type_has(integer->type, GANTRY_SHAPE_SIGNED) && integer->bits > INT64_MAX;
    uint64_t size = is_negative ? 0 - integer->bits : integer->bits, low = 0x7ff;
    if (type.bare->size < sizeof(double) && size >> (DOUBLE_FRACTION + 1) && size & low)
        size = (size & ~low) | (low + 1);
    return is_negative ? -(double)size : (double)size;
}

gantry_expression *gantry_fold_conversion(gantry_parser *parser, const gantry_expression *constant,
                                          gantry_c_type type) {
    bool is_real = gantry_type_is_real(constant->type);
    if (gantry_type_is_real(type))
        return gantry_make_real(parser, constant->at, type, is_real ? constant->real : widen_integer(constant, type));
    if (!is_real) return gantry_make_integer(parser, constant->at, type, constant->bits);
    return gantry_make_integer(parser, constant->at, type,
                               gantry_type_has(type, GANTRY_SHAPE_BOOL) ? constant->real != 0
                                                                        : saturate(constant->real, type));
}

static bool compare(int code, double left, double right) {
    switch (code) {
    case '<': return left < right;
    case '>': return left > right;
    case GANTRY_WORD_LESS_EQUAL: return left <= right;
    case GANTRY_WORD_GREATER_EQUAL: return left >= right;
    case GANTRY_WORD_EQUAL: return left == right;
    default: return left != right;
    }
}

/* A double has over twice a float's digits, so rounding its result again gives the float's own. */
gantry_expression *gantry_fold_binary(gantry_parser *parser, const gantry_token *at, int code, gantry_c_type type,
                                      const gantry_expression *left, const gantry_expression *right) {
    if (!gantry_type_is_real(left->type)) {
        if ((code == '/' || code == '%') && !right->bits) return NULL;
        return gantry_make_integer(
            parser, at, type,
            gantry_arithmetic_apply(code, left->bits, right->bits, gantry_type_has(left->type, GANTRY_SHAPE_SIGNED)));
    }
    double a = left->real, b = right->real;
    if (gantry_operator_compares(code)) return gantry_make_integer(parser, at, type, compare(code, a, b));
    return gantry_make_real(parser, at, type, code == '+' ? a + b : code == '-' ? a - b : code == '*' ? a * b : a / b);
}

static bool find_place(const gantry_expression *place, gantry_symbol **base, uint64_t *offset) {
    gantry_expression *const *parts = place->operands;
    switch (place->kind) {
    case GANTRY_EXPRESSION_NAME: *base = place->symbol; return place->symbol->kind == GANTRY_SYMBOL_STATIC;
    case GANTRY_EXPRESSION_DEREFERENCE: return gantry_constant_address(parts[0], base, offset);
    case GANTRY_EXPRESSION_MEMBER:
        if (parts[0]->type.bare->has_vendor_part || !find_place(parts[0], base, offset)) return false;
        *offset += place->member->offset;
        return true;
    case GANTRY_EXPRESSION_INDEX:
        if (!gantry_is_constant(parts[1]) ||
            !(gantry_type_has(parts[0]->type, GANTRY_SHAPE_ARRAY) ? find_place : gantry_constant_address)(parts[0],
                                                                                                          base, offset))
            return false;
        *offset += parts[1]->bits * place->type.bare->size;
        return !place->type.bare->has_vendor_part;
    default: return false;
    }
}

bool gantry_constant_address(const gantry_expression *value, gantry_symbol **base, uint64_t *offset) {
    gantry_expression *const *parts = value->operands;
    *base = NULL;
    *offset = gantry_is_constant(value) ? gantry_constant_bits(value) : 0;
    if (gantry_is_constant(value)) return true;
    if (!gantry_type_has(value->type, GANTRY_SHAPE_POINTER)) return false;
    if (value->kind == GANTRY_EXPRESSION_ADDRESS) return find_place(parts[0], base, offset);
    if (value->kind == GANTRY_EXPRESSION_CONVERSION) return gantry_constant_address(parts[0], base, offset);
    if (value->kind != GANTRY_EXPRESSION_BINARY || !gantry_is_constant(parts[1]) ||
        !gantry_constant_address(parts[0], base, offset))
        return false;
    uint64_t bytes = parts[1]->bits * value->type.bare->target.bare->size;
    *offset += value->code == '-' ? 0 - bytes : bytes;
    return true;
}
