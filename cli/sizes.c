#include "sizes.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "failure.h"

/* The readers below return one of these, or NULL if all is well. */
static const char malformed[] = "is not a size such as 65536, 1e6, 1_000_000 or 64K";
static const char too_large[] = "does not fit in 64 bits";
static const char not_whole[] = "is not a whole number";
static const char unclear_unit[] = "may count in 1000s or in 1024s: write 64e3 or 64KiB, not 64KB";

/* Any exponent past this overflows or isn't whole, whatever digits of a command line stand before it. */
enum { EXPONENT_CEILING = 100000000 };

/* significand * 10^tens * 2^twos */
typedef struct exact_number {
    uint64_t significand;
    int64_t tens, twos;
} exact_number;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool scale(uint64_t *value, uint64_t factor, int64_t times) {
    for (; times > 0 && *value != 0; times--)
        if (__builtin_mul_overflow(*value, factor, value)) return false;
    return true;
}

/* Zeros are held back until another digit follows, so that 1.000000000000000000000 doesn't overflow. */
static const char *read_significand(const char **cursor, exact_number *number) {
    const char *start = *cursor, *at = start;
    bool in_fraction = false;
    int64_t zeros = 0;
    for (;; at++) {
        if (*at == '_' && at > start && is_digit(at[-1]) && is_digit(at[1])) continue;
        if (*at == '.' && !in_fraction && (at > start || is_digit(at[1]))) {
            in_fraction = true;
            continue;
        }
        if (!is_digit(*at)) break;
        if (in_fraction) number->tens--;
        zeros++;
        if (*at == '0') continue;
        if (!scale(&number->significand, 10, zeros) ||
            __builtin_add_overflow(number->significand, (uint64_t)(*at - '0'), &number->significand))
            return too_large;
        zeros = 0;
    }
    number->tens += zeros;
    *cursor = at;
    return at == start ? malformed : NULL;
}

static const char *read_exponent(const char **cursor, exact_number *number) {
    const char *at = *cursor;
    if (*at != 'e' && *at != 'E') return NULL;
    bool negative = *++at == '-';
    if (*at == '-' || *at == '+') at++;
    if (!is_digit(*at)) return malformed;
    int64_t exponent = 0;
    for (; is_digit(*at); at++)
        if (exponent < EXPONENT_CEILING) exponent = 10 * exponent + (*at - '0');
    number->tens += negative ? -exponent : exponent;
    *cursor = at;
    return NULL;
}

static const char *read_unit(const char **cursor, exact_number *number) {
    static const char prefixes[] = "KMGT";
    const char *at = *cursor + strspn(*cursor, " ");
    const char *prefix = *at ? strchr(prefixes, toupper((unsigned char)*at)) : NULL;
    if (prefix) {
        number->twos = 10 * (prefix - prefixes + 1);
        if (*++at == 'B' || *at == 'b') return unclear_unit;
        if (*at == 'i' || *at == 'I') at++;
    }
    if (*at == 'B' || *at == 'b') at++;
    *cursor = at + strspn(at, " ");
    return NULL;
}

static const char *evaluate(exact_number number, uint64_t *value) {
    for (; number.tens < 0 && number.significand != 0; number.tens++, number.twos--) {
        if (number.significand % 5 != 0) return not_whole;
        number.significand /= 5;
    }
    for (; number.twos < 0; number.twos++) {
        if (number.significand % 2 != 0) return not_whole;
        number.significand /= 2;
    }
    *value = number.significand;
    return scale(value, 10, number.tens) && scale(value, 2, number.twos) ? NULL : too_large;
}

static const char *read_decimal(const char **cursor, uint64_t *value) {
    exact_number number = {0};
    *cursor += strspn(*cursor, " ");
    const char *problem = read_significand(cursor, &number);
    if (!problem) problem = read_exponent(cursor, &number);
    if (!problem) problem = read_unit(cursor, &number);
    return problem ? problem : evaluate(number, value);
}

static const char *read_hexadecimal(const char **cursor, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(*cursor, &end, 16);
    *cursor = end;
    return errno == ERANGE ? too_large : NULL;
}

static bool has_hexadecimal_prefix(const char *text) {
    return strncasecmp(text, "0x", 2) == 0;
}

static bool check_bounds(const char *what, const char *text, uint64_t value, uint64_t least, uint64_t most) {
    if (value < least) return FAIL_USAGE("%s: '%s' is too small: the least is %" PRIu64, what, text, least);
    if (value > most) return FAIL_USAGE("%s: '%s' is too large: the most is %" PRIu64, what, text, most);
    return true;
}

bool size_parse(const char *what, const char *text, uint64_t least, uint64_t most, uint64_t *value) {
    const char *at = text;
    const char *problem = has_hexadecimal_prefix(text) ? read_hexadecimal(&at, value) : read_decimal(&at, value);
    if (!problem && *at) problem = malformed;
    if (problem) return FAIL_USAGE("%s: '%s' %s", what, text, problem);
    return check_bounds(what, text, *value, least, most);
}

bool size_parse_list(const char *what, const char *text, uint64_t least, uint64_t most, uint32_t capacity,
                     uint64_t *values, uint32_t *count) {
    /* Read as lists, 0x100 and 1,000,000 would be empty launches that succeed and run nothing. */
    if (has_hexadecimal_prefix(text))
        return FAIL_USAGE("%s: '%s' looks like hexadecimal: write it in decimal, or an empty size as 0,8", what, text);
    *count = 0;
    for (const char *at = text;; at++) {
        if (at > text && at[-1] == ',' && at[0] == '0' && is_digit(at[1]))
            return FAIL_USAGE("%s: commas in '%s' separate dimensions: write thousands as 1_000_000", what, text);
        if (*count == capacity) return FAIL_USAGE("%s: '%s' has more than %" PRIu32 " sizes", what, text, capacity);
        const char *problem = read_decimal(&at, &values[*count]);
        if (!problem && *at && !strchr(",xX", *at)) problem = malformed;
        if (problem) return FAIL_USAGE("%s: '%s' %s", what, text, problem);
        if (!check_bounds(what, text, values[(*count)++], least, most)) return false;
        if (!*at) return true;
    }
}
