#include "language/text/condition.h"

#include "language/text/arithmetic.h"
#include "language/text/lexer.h"

typedef struct integer {
    uint64_t bits;
    bool is_unsigned;
} integer;

typedef struct evaluator {
    gantry_reader *reader;
    const gantry_token *at;
    bool is_skipping; /* within an operand that isn't evaluated, which may divide by zero */
    bool has_divided_by_zero;
} evaluator;

static bool read_conditional(evaluator *state, integer *value);

static bool accept(evaluator *state, int code) {
    if (gantry_token_code(state->at) != code) return false;
    state->at++;
    return true;
}

static bool read_constant(const gantry_token *token, integer *value) {
    const char *text = token->word->text;
    if (token->kind == GANTRY_TOKEN_CHARACTER) {
        const char *cursor = strchr(text, '\'') + 1;
        if (*cursor == '\'') return false;
        uint32_t character = gantry_literal_read_character(&cursor);
        *value = (integer){.bits = text[0] == '\'' ? (uint64_t)(int64_t)(int8_t)character : character};
        return *cursor == '\'';
    }
    gantry_integer_literal literal = {.value = gantry_token_is(token, "true")};
    bool ok = token->kind == GANTRY_TOKEN_NAME ||
              (token->kind == GANTRY_TOKEN_NUMBER && gantry_literal_read_integer(text, &literal));
    *value = (integer){literal.value, literal.is_unsigned || literal.value > INT64_MAX};
    return ok;
}

static bool read_primary(evaluator *state, integer *value) {
    if (accept(state, '(')) return read_conditional(state, value) && accept(state, ')');
    /* A macro can repeat one long literal any number of times. */
    if (!gantry_reader_spend(state->reader, state->at, 0, state->at->word->length) || !read_constant(state->at, value))
        return false;
    state->at++;
    return true;
}

static bool read_unary(evaluator *state, integer *value) {
    if (!gantry_reader_enter(state->reader, state->at)) return false;
    int code = gantry_token_code(state->at);
    bool is_prefix = code == '+' || code == '-' || code == '~' || code == '!';
    state->at += is_prefix;
    bool ok = is_prefix ? read_unary(state, value) : read_primary(state, value);
    if (ok && code == '!') *value = (integer){.bits = value->bits == 0};
    if (ok && code == '-') value->bits = 0 - value->bits;
    if (ok && code == '~') value->bits = ~value->bits;
    gantry_reader_leave(state->reader);
    return ok;
}

/* Reads operands for as long as the operators between them bind more tightly than `outer_precedence`. */
static bool read_binary(evaluator *state, int outer_precedence, integer *value) {
    if (!read_unary(state, value)) return false;
    while (gantry_operator_precedence(gantry_token_code(state->at)) > outer_precedence) {
        int code = gantry_token_code(state->at++);
        bool was_skipping = state->is_skipping;
        if (code == (value->bits ? GANTRY_WORD_OR : GANTRY_WORD_AND)) state->is_skipping = true;
        integer right;
        if (!read_binary(state, gantry_operator_precedence(code), &right)) return false;
        state->is_skipping = was_skipping;
        state->has_divided_by_zero |= (code == '/' || code == '%') && right.bits == 0 && !was_skipping;
        bool is_unsigned = value->is_unsigned || (right.is_unsigned && !gantry_operator_shifts(code));
        *value = (integer){gantry_arithmetic_apply(code, value->bits, right.bits, !is_unsigned),
                           is_unsigned && !gantry_operator_compares(code) && !gantry_operator_is_logical(code)};
    }
    return true;
}

static bool read_branch(evaluator *state, bool is_taken, integer *value) {
    if (!gantry_reader_enter(state->reader, state->at)) return false;
    bool was_skipping = state->is_skipping;
    state->is_skipping = was_skipping || !is_taken;
    bool ok = read_conditional(state, value);
    state->is_skipping = was_skipping;
    gantry_reader_leave(state->reader);
    return ok;
}

static bool read_conditional(evaluator *state, integer *value) {
    if (!read_binary(state, 0, value)) return false;
    if (!accept(state, '?')) return true;
    integer first, second;
    if (!read_branch(state, value->bits != 0, &first) || !accept(state, ':') ||
        !read_branch(state, value->bits == 0, &second))
        return false;
    *value = (integer){value->bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
    return true;
}

bool gantry_evaluate_condition(gantry_reader *reader, const gantry_token *tokens, bool *holds) {
    evaluator state = {.reader = reader, .at = tokens};
    integer value;
    bool ok = read_conditional(&state, &value);
    const gantry_token *stop = state.at;
    if (stop->kind != GANTRY_TOKEN_END) {
        if (gantry_token_code(stop) == '(' && stop > tokens && stop[-1].kind == GANTRY_TOKEN_NAME)
            return GANTRY_REFUSE(reader, stop, "the condition calls '%s', which is not a macro", stop[-1].word->text);
        return GANTRY_REFUSE(reader, stop, "the condition is not an integer expression at '%s'", stop->word->text);
    }
    if (!ok) return GANTRY_REFUSE(reader, stop, "the condition ends too soon");
    if (state.has_divided_by_zero) return GANTRY_REFUSE(reader, tokens, "the condition divides by zero");
    *holds = value.bits != 0;
    return true;
}
