#include "base/numbers.h"
#include "base/text.h"
#include "ptx/parser.h"

enum { MAX_QUOTED_BYTES = 60 };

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

/* A decimal number may have an exponent with a sign, where a hexadecimal one is followed by an operator. */
static const char *skip_number(const char *start) {
    const char *end = start + 1;
    while (gantry_is_word_part(*end) || (end[0] == '.' && gantry_is_digit(end[1]))) end++;
    if ((*end != '-' && *end != '+') || (end[-1] | ' ') != 'e' || start + strspn(start, "0123456789.") != end - 1)
        return end;
    return end + 1 + strspn(end + 1, "0123456789");
}

void gantry_ptx_seek(gantry_ptx_parser *parser, const char *at) {
    const char *start = skip_blanks(at), *end = start + 1;
    parser->taken = at;
    parser->kind = GANTRY_PTX_MARK;
    if (*start == '\0' || start >= parser->limit) {
        parser->kind = GANTRY_PTX_END;
        end = start;
    } else if (*start == '"') {
        parser->kind = GANTRY_PTX_STRING;
        end = skip_string(start);
    } else if (gantry_is_digit(*start)) {
        parser->kind = GANTRY_PTX_NUMBER;
        end = skip_number(start);
    } else if (*start == '.' && gantry_is_word_part(*end)) {
        parser->kind = GANTRY_PTX_DOTTED;
        while (gantry_is_word_part(*end) || (end[0] == ':' && end[1] == ':')) end += *end == ':' ? 2 : 1;
    } else if (gantry_is_word_part(*start) || (*start == '%' && gantry_is_word_part(*end))) {
        parser->kind = GANTRY_PTX_NAME;
        while (gantry_is_word_part(*end)) end++;
    }
    parser->token = gantry_ptx_between(start, end);
}

gantry_ptx_span gantry_ptx_take(gantry_ptx_parser *parser) {
    gantry_ptx_span token = parser->token;
    if (parser->kind != GANTRY_PTX_END) gantry_ptx_seek(parser, gantry_ptx_end(token));
    return token;
}

gantry_status gantry_ptx_take_block(gantry_ptx_parser *parser, gantry_ptx_span *inside) {
    const char *start = gantry_ptx_end(parser->token), *at = start;
    for (size_t depth = 1; depth;) {
        at = skip_blanks(at + strcspn(at, "{}\"/#"));
        if (!*at || at >= parser->limit) return GANTRY_PTX_EXPECTED(parser->source, at, "'}'");
        if (*at == '{') depth++;
        if (*at == '}') depth--;
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    *inside = gantry_ptx_between(start, at - 1);
    gantry_ptx_seek(parser, at);
    return GANTRY_OK;
}

static uint64_t digit_value(char c) {
    if (gantry_is_digit(c)) return (uint64_t)(c - '0');
    int lower = c | ' ';
    return lower >= 'a' && lower <= 'f' ? (uint64_t)(lower - 'a') + 10 : UINT64_MAX;
}

bool gantry_ptx_integer(gantry_ptx_span token, uint64_t *value) {
    if (!token.length || !gantry_is_digit(*token.text)) return false;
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

void gantry_ptx_record_expected(const gantry_source *source, const char *at, const char *what) {
    gantry_ptx_parser parser = {.limit = source->data + source->size};
    gantry_ptx_seek(&parser, at);
    const gantry_ptx_span *token = &parser.token;
    const char *path = source->path;
    size_t line = 1;
    for (at = source->data; at < token->text; at++) line += *at == '\n';

    if (parser.kind == GANTRY_PTX_END)
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found the end of the file", path, line, what);
    else if (token->text[0] < ' ' || token->text[0] > '~')
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found the byte 0x%02x", path, line, what,
                          (unsigned char)token->text[0]);
    else
        (void)GANTRY_FAIL(INVALID_PROGRAM, "%s:%zu: expected %s, found '%.*s'", path, line, what,
                          (int)gantry_min(token->length, MAX_QUOTED_BYTES), token->text);
}
