/* Small questions about text. No locale changes their answers. */
#ifndef GANTRY_BASE_TEXT_H
#define GANTRY_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

static inline bool gantry_is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Of a name or a number, in C and in PTX. */
static inline bool gantry_is_word_part(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || gantry_is_digit(c) || c == '_' || c == '$';
}

static inline bool gantry_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The bytes of UTF-8's byte-order mark if the text begins with one, else 0. */
static inline size_t gantry_byte_order_mark(const char *text) {
    return gantry_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
}

#endif
