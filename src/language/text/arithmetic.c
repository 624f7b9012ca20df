#include "language/text/arithmetic.h"

/* Works on magnitudes, so that the least value divided by -1 wraps instead of trapping. */
static uint64_t divide(uint64_t left, uint64_t right, bool is_signed, bool wants_remainder) {
    bool left_is_negative = is_signed && left > INT64_MAX, right_is_negative = is_signed && right > INT64_MAX;
    uint64_t dividend = left_is_negative ? 0 - left : left, divisor = right_is_negative ? 0 - right : right;
    if (divisor == 0) return 0;
    if (wants_remainder) return left_is_negative ? 0 - dividend % divisor : dividend % divisor;
    return left_is_negative != right_is_negative ? 0 - dividend / divisor : dividend / divisor;
}

uint64_t gantry_arithmetic_apply(int code, uint64_t left, uint64_t right, bool is_signed) {
    uint64_t bias = is_signed ? UINT64_C(1) << 63 : 0, fill = left & bias ? UINT64_MAX : 0;
    switch (code) {
    case GANTRY_WORD_SHIFT_LEFT: return right < 64 ? left << right : 0;
    case GANTRY_WORD_SHIFT_RIGHT: return right < 64 ? ((left ^ fill) >> right) ^ fill : fill;
    case GANTRY_WORD_OR: return left || right;
    case GANTRY_WORD_AND: return left && right;
    case GANTRY_WORD_EQUAL: return left == right;
    case GANTRY_WORD_NOT_EQUAL: return left != right;
    case GANTRY_WORD_LESS_EQUAL: return (left ^ bias) <= (right ^ bias);
    case GANTRY_WORD_GREATER_EQUAL: return (left ^ bias) >= (right ^ bias);
    case '<': return (left ^ bias) < (right ^ bias);
    case '>': return (left ^ bias) > (right ^ bias);
    case '|': return left | right;
    case '^': return left ^ right;
    case '&': return left & right;
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: return divide(left, right, is_signed, code == '%');
    }
}
