/* C's operators on integers of 64 bits, for the preprocessor and the parser. */
#ifndef GANTRY_LANGUAGE_TEXT_ARITHMETIC_H
#define GANTRY_LANGUAGE_TEXT_ARITHMETIC_H

#include "language/text/token.h"

/* `code` is a binary operator's. Signed overflow wraps, a long shift moves every bit out, and division by 0 gives 0. */
uint64_t gantry_arithmetic_apply(int code, uint64_t left, uint64_t right, bool is_signed);

static inline bool gantry_operator_compares(int code) {
    return code == '<' || code == '>' || (code >= GANTRY_WORD_LESS_EQUAL && code <= GANTRY_WORD_NOT_EQUAL);
}

static inline bool gantry_operator_shifts(int code) {
    return code == GANTRY_WORD_SHIFT_LEFT || code == GANTRY_WORD_SHIFT_RIGHT;
}

static inline bool gantry_operator_is_logical(int code) {
    return code == GANTRY_WORD_AND || code == GANTRY_WORD_OR;
}

#endif
