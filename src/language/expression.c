#include "language/expression.h"

#include "base/numbers.h"
#include "language/declarations.h"
#include "language/lexer.h"

/* A value of one of the four types that C's arithmetic uses. A narrow one is extended to 64 bits. */
typedef struct integer {
    uint64_t bits;
    bool is_unsigned, is_wide;
} integer;

typedef struct evaluator {
    gantry_parser *parser;
    bool is_condition; /* every type is wide, and a name is 0 */
    bool is_skipping;  /* within an operand that isn't evaluated, which may divide by zero */
    bool has_divided_by_zero;
} evaluator;

static bool read_conditional(evaluator *state, integer *value);
static bool read_unary(evaluator *state, integer *value);

static uint64_t extend(uint64_t bits, uint64_t bytes, bool is_unsigned) {
    if (bytes >= sizeof bits) return bits;
    uint64_t mask = (UINT64_C(1) << 8 * bytes) - 1;
    return !is_unsigned && (bits & mask) > mask / 2 ? bits | ~mask : bits & mask;
}

static integer make_integer(uint64_t bits, bool is_unsigned, bool is_wide) {
    return (integer){extend(bits, is_wide ? 8 : 4, is_unsigned), is_unsigned, is_wide};
}

static integer make_int(const evaluator *state, uint64_t bits) {
    return make_integer(bits, false, state->is_condition);
}

static bool is_negative(integer value) {
    return !value.is_unsigned && value.bits > INT64_MAX;
}

/* C's usual arithmetic conversions. */
static void convert_both(integer *left, integer *right) {
    bool is_wide = left->is_wide || right->is_wide;
    bool is_unsigned =
        (left->is_unsigned && left->is_wide == is_wide) || (right->is_unsigned && right->is_wide == is_wide);
    *left = make_integer(left->bits, is_unsigned, is_wide);
    *right = make_integer(right->bits, is_unsigned, is_wide);
}

static bool read_number(const evaluator *state, const char *text, integer *value) {
    unsigned base = text[0] == '0' ? 8 : 10;
    if (base == 8 && text[1] && strchr("xXbB", text[1])) {
        base = text[1] == 'x' || text[1] == 'X' ? 16 : 2;
        text += 2;
    }
    if (gantry_digit_value(*text) >= base) return false;
    uint64_t bits = 0;
    for (; gantry_digit_value(*text) < base; text++)
        if (__builtin_mul_overflow(bits, base, &bits) || __builtin_add_overflow(bits, gantry_digit_value(*text), &bits))
            return false;

    bool is_unsigned = *text == 'u' || *text == 'U';
    text += is_unsigned;
    bool is_long = *text == 'l' || *text == 'L';
    if (is_long) text += text[1] == text[0] ? 2 : 1;
    if (!is_unsigned && (*text == 'u' || *text == 'U')) {
        is_unsigned = true;
        text++;
    }
    bool is_wide = state->is_condition || is_long || bits > (is_unsigned || base != 10 ? UINT32_MAX : INT32_MAX);
    *value = (integer){bits, is_unsigned || bits > (is_wide ? INT64_MAX : INT32_MAX), is_wide};
    return *text == '\0';
}

static bool read_character(const evaluator *state, const char *text, integer *value) {
    const char *cursor = strchr(text, '\'') + 1;
    if (*cursor == '\'') return false;
    uint32_t character = gantry_literal_read_character(&cursor);
    *value = make_int(state, text[0] == '\'' ? extend(character, 1, false) : character);
    return *cursor == '\'';
}

static bool read_name(const evaluator *state, const gantry_word *name, integer *value) {
    *value = make_int(state, name->code == GANTRY_CODE_TRUE);
    if (state->is_condition || name->code == GANTRY_CODE_TRUE || name->code == GANTRY_CODE_FALSE) return true;
    if (!name->symbol || !name->symbol->has_value) return false;
    int64_t constant = name->symbol->value;
    *value = make_integer((uint64_t)constant, constant > INT32_MAX, false);
    return true;
}

static bool read_primary(evaluator *state, integer *value) {
    gantry_parser *parser = state->parser;
    if (gantry_parser_accept(parser, '(')) return read_conditional(state, value) && gantry_parser_accept(parser, ')');
    const gantry_token *token = parser->at;
    /* A macro can repeat one long literal any number of times. */
    if (!gantry_reader_spend(parser->reader, token, 0, token->word->length)) return false;
    bool ok = (token->kind == GANTRY_TOKEN_NUMBER && read_number(state, token->word->text, value)) ||
              (token->kind == GANTRY_TOKEN_CHARACTER && read_character(state, token->word->text, value)) ||
              (token->kind == GANTRY_TOKEN_NAME && read_name(state, token->word, value));
    if (ok) parser->at++;
    return ok;
}

static bool is_at_type_in_parentheses(const evaluator *state) {
    const gantry_parser *parser = state->parser;
    return !state->is_condition && gantry_parser_code(parser) == '(' && gantry_begins_type(parser->at + 1);
}

/* Of the expressions that sizeof takes, this reads the usual ones: a variable, or an element of one. */
static bool read_variable_type(gantry_parser *parser, gantry_c_type *type) {
    bool has_parentheses = gantry_parser_accept(parser, '(');
    size_t indirections = gantry_parser_accept(parser, '*');
    const gantry_symbol *symbol = parser->at->word->symbol;
    if (!symbol) return false;
    for (parser->at++; gantry_parser_code(parser) == '['; gantry_parser_skip(parser)) indirections++;
    for (*type = symbol->type; indirections > 0; indirections--) {
        if (!type->bare->target.bare) return false;
        *type = type->bare->target;
    }
    return !has_parentheses || gantry_parser_accept(parser, ')');
}

/* For sizeof and _Alignof. */
static bool read_measure(evaluator *state, integer *value) {
    gantry_parser *parser = state->parser;
    bool is_size = gantry_token_code(parser->at++) == GANTRY_CODE_SIZEOF;
    gantry_c_type type;
    if (!(is_at_type_in_parentheses(state) ? gantry_parse_type_name(parser, &type) : read_variable_type(parser, &type)))
        return false;
    gantry_layout layout = gantry_type_layout(type);
    *value = make_integer(is_size ? layout.size : layout.alignment, true, true);
    return !layout.obstacle;
}

static bool read_cast(evaluator *state, integer *value) {
    gantry_c_type type;
    if (!gantry_parse_type_name(state->parser, &type) || !read_unary(state, value)) return false;
    gantry_shape shape = type.bare->shape;
    uint64_t size = type.bare->layout.size;
    bool is_unsigned = shape == GANTRY_SHAPE_UNSIGNED;
    uint64_t bits = shape == GANTRY_SHAPE_BOOL ? value->bits != 0 : extend(value->bits, size, is_unsigned);
    *value = make_integer(bits, is_unsigned && size >= 4, size == 8);
    return size > 0 && (is_unsigned || shape == GANTRY_SHAPE_SIGNED || shape == GANTRY_SHAPE_BOOL);
}

static bool read_prefixed(evaluator *state, integer *value) {
    int code = gantry_parser_code(state->parser);
    if (!state->is_condition && (code == GANTRY_CODE_SIZEOF || code == GANTRY_CODE_ALIGNOF))
        return read_measure(state, value);
    if (is_at_type_in_parentheses(state)) return read_cast(state, value);
    if (code != '+' && code != '-' && code != '~' && code != '!') return read_primary(state, value);

    state->parser->at++;
    if (!read_unary(state, value)) return false;
    if (code == '!') *value = make_int(state, value->bits == 0);
    if (code == '-') *value = make_integer(0 - value->bits, value->is_unsigned, value->is_wide);
    if (code == '~') *value = make_integer(~value->bits, value->is_unsigned, value->is_wide);
    return true;
}

static bool read_unary(evaluator *state, integer *value) {
    if (!gantry_reader_enter(state->parser->reader, state->parser->at)) return false;
    bool ok = read_prefixed(state, value);
    gantry_reader_leave(state->parser->reader);
    return ok;
}

/* 0 for anything but a binary operator. */
static int precedence(int code) {
    switch (code) {
    case GANTRY_CODE_OR: return 1;
    case GANTRY_CODE_AND: return 2;
    case '|': return 3;
    case '^': return 4;
    case '&': return 5;
    case GANTRY_CODE_EQUAL:
    case GANTRY_CODE_NOT_EQUAL: return 6;
    case '<':
    case '>':
    case GANTRY_CODE_LESS_EQUAL:
    case GANTRY_CODE_GREATER_EQUAL: return 7;
    case GANTRY_CODE_SHIFT_LEFT:
    case GANTRY_CODE_SHIFT_RIGHT: return 8;
    case '+':
    case '-': return 9;
    case '*':
    case '/':
    case '%': return 10;
    default: return 0;
    }
}

/* A count that C leaves undefined shifts every bit out. */
static integer shift(integer value, uint64_t count, bool is_left) {
    uint64_t fill = !is_left && is_negative(value) ? UINT64_MAX : 0;
    uint64_t bits = count >= 64 ? fill : is_left ? value.bits << count : ((value.bits ^ fill) >> count) ^ fill;
    return make_integer(bits, value.is_unsigned, value.is_wide);
}

/* Works on magnitudes, so that the least value divided by -1 wraps instead of trapping. */
static uint64_t divide(evaluator *state, integer left, integer right, bool wants_remainder) {
    uint64_t dividend = is_negative(left) ? 0 - left.bits : left.bits;
    uint64_t divisor = is_negative(right) ? 0 - right.bits : right.bits;
    if (divisor == 0) {
        if (!state->is_skipping) state->has_divided_by_zero = true;
        return 0;
    }
    if (wants_remainder) return is_negative(left) ? 0 - dividend % divisor : dividend % divisor;
    return is_negative(left) != is_negative(right) ? 0 - dividend / divisor : dividend / divisor;
}

static bool is_less(integer left, integer right) {
    return is_negative(left) != is_negative(right) ? is_negative(left) : left.bits < right.bits;
}

static integer apply(evaluator *state, int code, integer left, integer right) {
    if (code == GANTRY_CODE_SHIFT_LEFT || code == GANTRY_CODE_SHIFT_RIGHT)
        return shift(left, right.bits, code == GANTRY_CODE_SHIFT_LEFT);
    convert_both(&left, &right);
    uint64_t bits;
    switch (code) {
    case GANTRY_CODE_OR: return make_int(state, left.bits || right.bits);
    case GANTRY_CODE_AND: return make_int(state, left.bits && right.bits);
    case GANTRY_CODE_EQUAL: return make_int(state, left.bits == right.bits);
    case GANTRY_CODE_NOT_EQUAL: return make_int(state, left.bits != right.bits);
    case GANTRY_CODE_LESS_EQUAL: return make_int(state, !is_less(right, left));
    case GANTRY_CODE_GREATER_EQUAL: return make_int(state, !is_less(left, right));
    case '<': return make_int(state, is_less(left, right));
    case '>': return make_int(state, is_less(right, left));
    case '|': bits = left.bits | right.bits; break;
    case '^': bits = left.bits ^ right.bits; break;
    case '&': bits = left.bits & right.bits; break;
    case '+': bits = left.bits + right.bits; break;
    case '-': bits = left.bits - right.bits; break;
    case '*': bits = left.bits * right.bits; break;
    default: bits = divide(state, left, right, code == '%'); break;
    }
    return make_integer(bits, left.is_unsigned, left.is_wide);
}

/* Reads operands for as long as the operators between them bind more tightly than `outer_precedence`. */
static bool read_binary(evaluator *state, int outer_precedence, integer *value) {
    if (!read_unary(state, value)) return false;
    while (precedence(gantry_parser_code(state->parser)) > outer_precedence) {
        int code = gantry_token_code(state->parser->at++);
        bool was_skipping = state->is_skipping;
        if (code == (value->bits ? GANTRY_CODE_OR : GANTRY_CODE_AND)) state->is_skipping = true;
        integer right;
        if (!read_binary(state, precedence(code), &right)) return false;
        state->is_skipping = was_skipping;
        *value = apply(state, code, *value, right);
    }
    return true;
}

static bool read_branch(evaluator *state, bool is_taken, integer *value) {
    if (!gantry_reader_enter(state->parser->reader, state->parser->at)) return false;
    bool was_skipping = state->is_skipping;
    state->is_skipping = was_skipping || !is_taken;
    bool ok = read_conditional(state, value);
    state->is_skipping = was_skipping;
    gantry_reader_leave(state->parser->reader);
    return ok;
}

static bool read_conditional(evaluator *state, integer *value) {
    if (!read_binary(state, 0, value)) return false;
    if (!gantry_parser_accept(state->parser, '?')) return true;
    integer first, second;
    if (!read_branch(state, value->bits != 0, &first) || !gantry_parser_accept(state->parser, ':') ||
        !read_branch(state, value->bits == 0, &second))
        return false;
    convert_both(&first, &second);
    *value = value->bits ? first : second;
    return true;
}

bool gantry_evaluate_condition(gantry_reader *reader, gantry_token *tokens, bool *holds) {
    gantry_parser parser = {.reader = reader, .at = tokens};
    evaluator state = {.parser = &parser, .is_condition = true};
    integer value;
    bool ok = read_conditional(&state, &value);
    if (parser.at->kind != GANTRY_TOKEN_END) {
        if (gantry_parser_code(&parser) == '(' && parser.at > tokens && parser.at[-1].kind == GANTRY_TOKEN_NAME)
            return GANTRY_REFUSE(reader, parser.at, "the condition calls '%s', which is not a macro",
                                 parser.at[-1].word->text);
        return GANTRY_REFUSE(reader, parser.at, "the condition is not an integer expression at '%s'",
                             parser.at->word->text);
    }
    if (!ok) return GANTRY_REFUSE(reader, parser.at, "the condition ends too soon");
    if (state.has_divided_by_zero) return GANTRY_REFUSE(reader, tokens, "the condition divides by zero");
    *holds = value.bits != 0;
    return true;
}

bool gantry_evaluate_constant(gantry_parser *parser, int64_t *value) {
    gantry_token *start = parser->at;
    evaluator state = {.parser = parser};
    integer result;
    bool ok = read_conditional(&state, &result) && !state.has_divided_by_zero;
    const gantry_token *stop = parser->at;
    for (parser->at = start; !gantry_parser_is_done(parser) && gantry_parser_code(parser) != ',';)
        gantry_parser_skip(parser);
    if (!ok || parser->at != stop) return false;
    *value = (int64_t)(result.is_unsigned ? gantry_min(result.bits, INT64_MAX) : result.bits);
    return true;
}
