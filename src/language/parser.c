#include "language/parser.h"

#include <inttypes.h>

#include "base/numbers.h"

static const struct {
    const char *name;
    gantry_shape shape;
    uint32_t size;
} built_in_types[] = {
    {"int8_t", GANTRY_SHAPE_SIGNED, 1},    {"uint8_t", GANTRY_SHAPE_UNSIGNED, 1},
    {"int16_t", GANTRY_SHAPE_SIGNED, 2},   {"uint16_t", GANTRY_SHAPE_UNSIGNED, 2},
    {"int32_t", GANTRY_SHAPE_SIGNED, 4},   {"uint32_t", GANTRY_SHAPE_UNSIGNED, 4},
    {"int64_t", GANTRY_SHAPE_SIGNED, 8},   {"uint64_t", GANTRY_SHAPE_UNSIGNED, 8},
    {"intptr_t", GANTRY_SHAPE_SIGNED, 8},  {"uintptr_t", GANTRY_SHAPE_UNSIGNED, 8},
    {"ptrdiff_t", GANTRY_SHAPE_SIGNED, 8}, {"size_t", GANTRY_SHAPE_UNSIGNED, 8},
    {"gantry_item", GANTRY_SHAPE_ITEM, 0}, {"gantry_group_item", GANTRY_SHAPE_GROUP_ITEM, 0},
    {"bool", GANTRY_SHAPE_BOOL, 1},
};

static int closing_code(int code) {
    return code == '(' ? ')' : code == '[' ? ']' : code == '{' ? '}' : GANTRY_CODE_NONE;
}

/* While a bracket is open, its span holds the distance back to the one around it, so the tokens are their own stack. */
static bool pair_brackets(gantry_reader *reader, gantry_token *token) {
    gantry_token *open = NULL;
    for (; token->kind != GANTRY_TOKEN_END; token++) {
        int code = gantry_token_code(token);
        if (closing_code(code)) {
            token->span = open ? (uint32_t)(token - open) : 0;
            open = token;
        } else if (code == ')' || code == ']' || code == '}') {
            if (!open) return GANTRY_REFUSE(reader, token, "unbalanced brackets: this '%c' closes nothing", code);
            if (closing_code(gantry_token_code(open)) != code)
                return GANTRY_REFUSE(reader, open,
                                     "unbalanced brackets: this '%s' is not closed before the '%c' at %s:%" PRIu32,
                                     open->word->text, code, token->file->text, token->line);
            gantry_token *outer = open->span ? open - open->span : NULL;
            open->span = (uint32_t)(token - open);
            open = outer;
        }
    }
    return !open || GANTRY_REFUSE(reader, open, "unbalanced brackets: this '%s' is never closed", open->word->text);
}

bool gantry_parser_start(gantry_parser *parser, gantry_reader *reader, gantry_token *tokens) {
    *parser = (gantry_parser){.reader = reader, .at = tokens};
    for (size_t i = 0; i < GANTRY_COUNT_OF(built_in_types); i++) {
        gantry_word *name = gantry_reader_intern(reader, built_in_types[i].name, strlen(built_in_types[i].name));
        gantry_c_type type = gantry_type_basic(built_in_types[i].shape, built_in_types[i].size);
        if (!name || !gantry_parser_declare(parser, name, GANTRY_SYMBOL_TYPEDEF, type)) return false;
        bool is_struct = type.bare->shape == GANTRY_SHAPE_ITEM || type.bare->shape == GANTRY_SHAPE_GROUP_ITEM;
        if (is_struct && !gantry_parser_declare(parser, name, GANTRY_SYMBOL_TAG, type)) return false;
    }
    return pair_brackets(reader, tokens);
}

gantry_symbol *gantry_parser_declare(gantry_parser *parser, gantry_word *name, gantry_symbol_kind kind,
                                     gantry_c_type type) {
    gantry_symbol *symbol = gantry_reader_allocate(parser->reader, 1, sizeof *symbol);
    if (!symbol) return NULL;
    gantry_symbol **slot = kind == GANTRY_SYMBOL_TAG ? &name->tag : &name->symbol;
    *symbol = (gantry_symbol){.kind = kind,
                              .type = type,
                              .scope_depth = parser->scope_depth,
                              .slot = slot,
                              .shadowed = *slot,
                              .earlier = parser->latest};
    *slot = parser->latest = symbol;
    return symbol;
}

void gantry_parser_open_scope(gantry_parser *parser) {
    parser->scope_depth++;
}

void gantry_parser_close_scope(gantry_parser *parser) {
    for (; parser->latest->scope_depth == parser->scope_depth; parser->latest = parser->latest->earlier)
        *parser->latest->slot = parser->latest->shadowed;
    parser->scope_depth--;
}

void gantry_parser_skip_past(gantry_parser *parser, int code) {
    while (!gantry_parser_is_done(parser) && !gantry_parser_accept(parser, code)) gantry_parser_skip(parser);
}
