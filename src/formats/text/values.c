#include "formats/text/values.h"

#include <stdlib.h>

typedef gantry_native_token token;
typedef gantry_native_value value;

/* Longer expressions and larger numbers are unknown, which bounds the depth and keeps products from overflowing. */
enum { MAX_TOKENS = 128, MAX_NUMBER = 1 << 30 };

bool gantry_native_is_among(const gantry_native_token *word, const char *words) {
    size_t length = strlen(word->text);
    for (const char *at = words; length && (at = strstr(at, word->text)); at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

/* Of `threadIdx.y` or `get_local_id(1)`; 3 if it isn't plain. */
static int dimension_of(const token *name) {
    const char *place = strchr("xyz012", *name[2].text);
    return strchr(".(", *name[1].text) && place && *place && !name[2].text[1] ? (*place - '0') % ('x' - '0') : 3;
}

static value dependencies(value a, value b) {
    return (value){.local_ids = a.local_ids | b.local_ids, .has_group_ids = a.has_group_ids || b.has_group_ids};
}

static value find_dependencies(const value *variables, const token *first, const token *end) {
    value result = {0};
    for (const token *at = first; at < end; at++) {
        if (!at->is_word) continue;
        if (gantry_native_is_among(at, "threadIdx get_local_id thread_rank get_local_linear_id"))
            result.local_ids |= dimension_of(at) < 3 ? (uint8_t)(1 << dimension_of(at)) : 7;
        result.has_group_ids |= gantry_native_is_among(at, "blockIdx get_group_id get_global_id");
        if (!gantry_native_is(at - 1, ".")) result = dependencies(result, variables[at->name]);
    }
    return result;
}

static value limit(value result) {
    bool is_large = llabs(result.offset) > MAX_NUMBER;
    for (int d = 0; d < 3; d++) is_large |= result.step[d] > MAX_NUMBER;
    return is_large ? dependencies(result, result) : result;
}

/* What isn't known is taken not to be negative, as an index's terms aren't. */
static value combine(char operation, value a, value b) {
    value result = dependencies(a, b);
    if (operation == '*' && gantry_native_is_constant(a) && !gantry_native_is_constant(b)) return combine('*', b, a);
    bool by_constant = gantry_native_is_constant(b);
    if (operation == '+' || (operation == '-' && by_constant)) {
        result.offset = operation == '+' ? a.offset + b.offset : a.offset - b.offset;
        for (int d = 0; d < 3; d++) result.step[d] = a.step[d] + b.step[d];
    } else if (operation == '*' && by_constant && b.offset >= 0) {
        result.offset = a.offset * b.offset;
        for (int d = 0; d < 3; d++) result.step[d] = a.step[d] * b.offset;
    } else if (operation == '/' && by_constant && b.offset && gantry_native_is_constant(a)) {
        result.offset = a.offset / b.offset;
    } else {
        return result;
    }
    result.is_exact = a.is_exact && b.is_exact;
    return limit(result);
}

/* The last of these operators that has two operands and is in no bracket, or NULL. */
static const token *find_operator(const token *first, const token *end, const char *operators) {
    const token *found = NULL;
    for (const token *at = first; at < end; at += at->span + 1)
        if (at > first && strchr(operators, *at->text) && (at[-1].is_word || strchr(")]", *at[-1].text))) found = at;
    return found;
}

static value evaluate_operand(const value *variables, const token *first, const token *end) {
    const token *after = first + first->span + 1;
    if (*first->text == '(') /* or a cast */
        return after < end ? gantry_native_evaluate(variables, after, end)
                           : gantry_native_evaluate(variables, first + 1, after - 1);
    if (after == end && *first->text >= '0' && *first->text <= '9')
        return limit((value){.offset = strtoll(first->text, NULL, 0), .is_exact = true});
    if (after == end && first->is_word) return variables[first->name];

    value result = find_dependencies(variables, first, end);
    bool is_size = gantry_native_is_among(first, "blockDim get_local_size");
    int d = dimension_of(first);
    if (d < 3 && end - first <= 4 && (is_size || gantry_native_is_among(first, "threadIdx get_local_id"))) {
        result.step[d] = 1;
        result.offset = is_size;
        result.is_exact = true;
    }
    return result;
}

gantry_native_value gantry_native_evaluate(const gantry_native_value *variables, const gantry_native_token *first,
                                           const gantry_native_token *end) {
    if (first >= end || end - first > MAX_TOKENS) return (value){0};
    const token *at = find_operator(first, end, "<>=!&|^?:,");
    if (at && *at->text == '<' && *at[1].text == '<') {
        value bits = gantry_native_evaluate(variables, at + 2, end);
        if (gantry_native_is_constant(bits) && bits.offset >= 0 && bits.offset < 30)
            return combine('*', gantry_native_evaluate(variables, first, at),
                           (value){.offset = (int64_t)1 << bits.offset, .is_exact = true});
    }
    if (at) return find_dependencies(variables, first, end);
    if (!(at = find_operator(first, end, "+-")) && !(at = find_operator(first, end, "*/%")))
        return evaluate_operand(variables, first, end);
    return combine(*at->text, gantry_native_evaluate(variables, first, at),
                   gantry_native_evaluate(variables, at + 1, end));
}
