#include "ptx/lexer.h"

#include "base/numbers.h"

enum { MAX_QUOTED_BYTES = 60 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_part(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

static const char *skip_block_comment(const char *at) {
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/') return at + 2;
    return at;
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            at++;
        else if (at[0] == '/' && at[1] == '*')
            at = skip_block_comment(at);
        else if (at[0] == '#' || (at[0] == '/' && at[1] == '/'))
            while (*at && *at != '\n') at++;
        else
            return at;
    }
}

/* Strings hold paths, in which a backslash is just a backslash. */
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '\n'; at++)
        if (*at == '"') return at + 1;
    return at;
}

static gantry_ptx_token scan(const char *from) {
    const char *start = skip_blanks(from), *end = start + 1;
    gantry_ptx_token_kind kind = GANTRY_PTX_PUNCTUATION;
    if (*start == '\0') {
        kind = GANTRY_PTX_END;
        end = start;
    } else if (*start == '"') {
        kind = GANTRY_PTX_STRING;
        end = skip_string(start);
    } else if (is_digit(*start)) {
        kind = GANTRY_PTX_NUMBER;
        while (is_name_part(*end) || (end[0] == '.' && is_digit(end[1]))) end++;
    } else if (*start == '.' && is_name_part(*end)) {
        kind = GANTRY_PTX_DIRECTIVE;
        while (is_name_part(*end) || (end[0] == ':' && end[1] == ':')) end += *end == ':' ? 2 : 1;
    } else if (is_name_part(*start) || (*start == '%' && is_name_part(*end))) {
        kind = GANTRY_PTX_NAME;
        while (is_name_part(*end)) end++;
    }
    return (gantry_ptx_token){kind, start, (size_t)(end - start)};
}

void gantry_ptx_lexer_begin(gantry_ptx_lexer *lexer, const gantry_source *source) {
    bool has_byte_order_mark = strncmp(source->data, "\xef\xbb\xbf", 3) == 0;
    *lexer = (gantry_ptx_lexer){source, scan(source->data + (has_byte_order_mark ? 3 : 0))};
}

gantry_ptx_token gantry_ptx_take(gantry_ptx_lexer *lexer) {
    gantry_ptx_token token = lexer->token;
    lexer->token = scan(token.text + token.length);
    return token;
}

static uint64_t digit_value(char c) {
    if (is_digit(c)) return (uint64_t)(c - '0');
    int lower = c | ' ';
    return lower >= 'a' && lower <= 'f' ? (uint64_t)(lower - 'a') + 10 : UINT64_MAX;
}

bool gantry_ptx_integer(gantry_ptx_token token, uint64_t *value) {
    if (token.kind != GANTRY_PTX_NUMBER) return false;
    const char *at = token.text, *end = at + token.length;
    if (end[-1] == 'U') end--;
    uint64_t base = at[0] == '0' ? 8 : 10;
    if (end - at > 2 && at[0] == '0' && ((at[1] | ' ') == 'x' || (at[1] | ' ') == 'b')) {
        base = (at[1] | ' ') == 'x' ? 16 : 2;
        at += 2;
    }
    for (*value = 0; at < end; at++) {
        uint64_t digit = digit_value(*at);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return true;
}

void gantry_ptx_record_expected(const gantry_ptx_lexer *lexer, const char *what) {
    const gantry_ptx_token *token = &lexer->token;
    const char *path = lexer->source->path;
    size_t line = 1;
    for (const char *at = lexer->source->data; at < token->text; at++) line += *at == '\n';

    if (token->kind == GANTRY_PTX_END)
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found the end of the file", path, line, what);
    else if (token->text[0] < ' ' || token->text[0] > '~')
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found the byte 0x%02x", path, line, what,
                          (unsigned char)token->text[0]);
    else
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found '%.*s'", path, line, what,
                          (int)gantry_min(token->length, MAX_QUOTED_BYTES), token->text);
}
