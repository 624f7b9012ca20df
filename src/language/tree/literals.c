#include <locale.h>
#include <stdlib.h>

#include "language/text/lexer.h"
#include "language/tree/nodes.h"

static gantry_expression *make_integer(gantry_parser *parser, const gantry_token *at, gantry_integer_literal literal) {
    for (gantry_basic basic = GANTRY_BASIC_INT + 2 * literal.longs; basic < GANTRY_BASIC_ULLONG; basic++) {
        gantry_c_type type = gantry_basic_type(parser, basic);
        bool is_signed = gantry_type_has(type, GANTRY_SHAPE_SIGNED);
        if ((is_signed ? !literal.is_unsigned : literal.is_unsigned || !literal.is_decimal) &&
            literal.value <= UINT64_MAX >> (64 - 8 * type.bare->size + is_signed))
            return gantry_make_integer(parser, at, type, literal.value);
    }
    return gantry_make_integer(parser, at, GANTRY_BASIC(parser, ULLONG), literal.value);
}

gantry_expression *gantry_parse_number(gantry_parser *parser) {
    const gantry_token *at = parser->place.at++;
    const char *text = at->word->text, *last = text + at->word->length - 1;
    gantry_integer_literal literal;
    gantry_parser_spend(parser, at->word->length / 16, 0);
    if (gantry_literal_read_integer(text, &literal)) return make_integer(parser, at, literal);

    bool is_float = *last == 'f' || *last == 'F';
    char *end;
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0); /* the caller's may write a comma */
    gantry_parser_require(parser, plain);
    double real = is_float ? (double)strtof_l(text, &end, plain) : strtod_l(text, &end, plain);
    freelocale(plain);
    bool is_real = strpbrk(text, strpbrk(text, "xX") ? "pP" : ".eE");
    if (is_real && end == last && (*last == 'l' || *last == 'L'))
        gantry_parser_fail_unportable(parser, at, "long double");
    if (!is_real || end != last + !is_float)
        gantry_parser_fail(parser, at, "'%.80s' is not a number, or not one that 64 bits can hold", text);
    return gantry_make_real(parser, at, is_float ? GANTRY_BASIC(parser, FLOAT) : GANTRY_BASIC(parser, DOUBLE), real);
}

/* A literal's code units. */
typedef struct units {
    gantry_parser *parser;
    gantry_c_type type;
    gantry_expression **list;
    uint32_t count;
} units;

static gantry_c_type type_of_units(gantry_parser *parser, const char *text) {
    if (text[0] == 'u' && text[1] != '8') return GANTRY_BASIC(parser, USHORT);
    return text[0] == 'U'   ? GANTRY_BASIC(parser, UINT)
           : text[0] == 'L' ? GANTRY_BASIC(parser, INT)
                            : GANTRY_BASIC(parser, CHAR);
}

static void add_unit(units *text, const gantry_token *at, uint32_t unit) {
    gantry_expression *value = gantry_make_integer(text->parser, at, text->type, unit);
    GANTRY_APPEND(text->parser, text->list, text->count, value);
}

static void add_character(units *text, const gantry_token *at, uint32_t character) {
    if (text->type.bare->size == 1 && character >= 0x80) {
        int more = character >= 0x10000 ? 3 : character >= 0x800 ? 2 : 1;
        add_unit(text, at, (0xff80U >> more) | character >> 6 * more);
        while (more--) add_unit(text, at, 0x80 | (character >> 6 * more & 0x3f));
    } else if (text->type.bare->size == 2 && character >= 0x10000) {
        add_unit(text, at, 0xd7c0 + (character >> 10));
        add_unit(text, at, 0xdc00 + (character & 0x3ff));
    } else {
        add_unit(text, at, character);
    }
}

static void add_literal(units *text, const gantry_token *at) {
    const char *cursor = strpbrk(at->word->text, "\"'") + 1, *end = at->word->text + at->word->length - 1;
    while (cursor < end) {
        bool is_named = cursor[0] == '\\' && (cursor[1] == 'u' || cursor[1] == 'U');
        bool begins_wide = (unsigned char)*cursor >= 0xc0 && text->type.bare->size > 1;
        uint32_t character = gantry_literal_read_character(&cursor);
        if (begins_wide) character &= character >= 0xf0 ? 0x07 : character >= 0xe0 ? 0x0f : 0x1f;
        while (begins_wide && ((unsigned char)*cursor & 0xc0) == 0x80)
            character = character << 6 | ((unsigned char)*cursor++ & 0x3fU);
        (is_named || begins_wide ? add_character : add_unit)(text, at, character);
    }
}

gantry_expression *gantry_parse_character(gantry_parser *parser) {
    const gantry_token *at = parser->place.at++;
    units text = {.parser = parser, .type = type_of_units(parser, at->word->text)};
    add_literal(&text, at);
    if (text.count == 1) return text.type.bare->size == 1 ? gantry_make_promoted(parser, text.list[0]) : text.list[0];
    if (text.count == 0 || text.count > 4 || text.type.bare->size > 1)
        gantry_parser_fail(parser, at, "%.80s is not one character", at->word->text);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < text.count; i++) bits = bits << 8 | (text.list[i]->bits & 0xff);
    return gantry_make_integer(parser, at, GANTRY_BASIC(parser, INT), bits);
}

static gantry_expression *finish_string(units *text, const gantry_token *at) {
    add_unit(text, at, 0);
    return gantry_make_node(text->parser, GANTRY_EXPRESSION_AGGREGATE, at,
                            gantry_make_array_type(text->parser, at, text->type, text->count), text->list, text->count);
}

gantry_expression *gantry_parse_string(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    units text = {.parser = parser, .type = GANTRY_BASIC(parser, CHAR)};
    if (at->kind != GANTRY_TOKEN_STRING) gantry_parser_fail_expecting(parser, "a string");
    for (const gantry_token *token = at; token->kind == GANTRY_TOKEN_STRING; token++)
        if (token->word->text[0] != '"') text.type = type_of_units(parser, token->word->text);
    while (parser->place.at->kind == GANTRY_TOKEN_STRING) add_literal(&text, parser->place.at++);
    return finish_string(&text, at);
}

gantry_expression *gantry_make_string(gantry_parser *parser, const gantry_token *at, const char *characters) {
    units text = {.parser = parser, .type = GANTRY_BASIC(parser, CHAR)};
    while (*characters) add_unit(&text, at, (unsigned char)*characters++);
    return finish_string(&text, at);
}
