#include "language/declarations.h"

#include "base/numbers.h"
#include "language/expression.h"

enum { MAX_ALIGNMENT = 1 << 28 };

/* The parts of a type such as `unsigned long int`, which may come in any order. */
typedef struct type_words {
    gantry_c_type named; /* by a typedef or a tag; its `bare` is NULL if there is none */
    int base;            /* the code of void, _Bool, char, float or double */
    bool has_keyword, is_short, is_long, is_unsigned;
    const gantry_token *exotic;
} type_words;

bool gantry_begins_type(const gantry_token *token) {
    const gantry_symbol *symbol = token->word->symbol;
    return gantry_token_code(token) >= GANTRY_CODE_VOID || (symbol && symbol->kind == GANTRY_SYMBOL_TYPEDEF);
}

/* Reads the parentheses after `name`, which is _Alignas or aligned. With none, the alignment is the device's choice. */
static void parse_alignment(gantry_parser *parser, const gantry_token *name, gantry_attributes *attributes) {
    int64_t alignment = -1;
    gantry_c_type type;
    gantry_token *opening = parser->at;
    if (gantry_token_code(opening) == '(') {
        if (!gantry_begins_type(opening + 1)) {
            parser->at++;
            if (!gantry_evaluate_constant(parser, &alignment)) alignment = -1;
        } else if (gantry_parse_type_name(parser, &type) && !gantry_type_layout(type).obstacle) {
            alignment = (int64_t)gantry_type_layout(type).alignment;
        }
        parser->at = opening + opening->span + 1;
    }
    if (alignment < 0 || alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)) != 0)
        attributes->unreadable = name;
    else
        attributes->alignment = (uint32_t)gantry_max(attributes->alignment, (uint64_t)alignment);
}

/* Each attribute may also be spelled __name__. */
static bool is_attribute(const gantry_token *token, const char *name) {
    const char *text = token->word->text;
    size_t length = strlen(name);
    return strcmp(text, name) == 0 || (token->word->length == length + 4 && strncmp(text, "__", 2) == 0 &&
                                       strncmp(text + 2, name, length) == 0 && strcmp(text + 2 + length, "__") == 0);
}

static void parse_attribute_list(gantry_parser *parser, gantry_attributes *attributes) {
    while (!gantry_parser_is_done(parser)) {
        const gantry_token *name = parser->at;
        gantry_parser_skip(parser);
        if (is_attribute(name, "packed"))
            attributes->is_packed = true;
        else if (is_attribute(name, "aligned"))
            parse_alignment(parser, name, attributes);
        else if (is_attribute(name, "vector_size") || is_attribute(name, "ext_vector_type") ||
                 is_attribute(name, "mode"))
            attributes->unreadable = name;
    }
}

void gantry_parse_attributes(gantry_parser *parser, gantry_attributes *attributes) {
    if (!gantry_reader_enter(parser->reader, parser->at)) return;
    for (;;) {
        const gantry_token *keyword = parser->at;
        if (gantry_parser_accept(parser, GANTRY_CODE_ALIGNAS)) {
            parse_alignment(parser, keyword, attributes);
        } else if (!gantry_parser_accept(parser, GANTRY_CODE_ATTRIBUTE)) {
            break;
        } else if (gantry_parser_code(parser) == '(') {
            gantry_token *opening = parser->at++;
            if (gantry_parser_accept(parser, '(')) parse_attribute_list(parser, attributes);
            parser->at = opening + opening->span + 1;
        }
    }
    gantry_reader_leave(parser->reader);
}

/* Reads a qualifier, or a run of attributes, if one is at the cursor. */
static bool parse_qualifier(gantry_parser *parser, gantry_c_type *type, gantry_attributes *attributes) {
    switch (gantry_parser_code(parser)) {
    case GANTRY_CODE_CONST: type->is_const = true; break;
    case GANTRY_CODE_LOCAL: type->is_local = true; break;
    case GANTRY_CODE_QUALIFIER: break;
    case GANTRY_CODE_ALIGNAS:
    case GANTRY_CODE_ATTRIBUTE: gantry_parse_attributes(parser, attributes); return parser->reader->status == GANTRY_OK;
    default: return false;
    }
    parser->at++;
    return true;
}

/* Reads a specifier that says nothing of the type, if one is at the cursor. */
static bool parse_storage(gantry_parser *parser, gantry_specifiers *specifiers) {
    gantry_token *token = parser->at;
    bool takes_operands = false;
    switch (gantry_token_code(token)) {
    case GANTRY_CODE_TYPEDEF: specifiers->is_typedef = true; break;
    case GANTRY_CODE_KERNEL: specifiers->marks.kernel = token; break;
    case GANTRY_CODE_REQUIRED_GROUP_SIZE:
        specifiers->marks.required_group_size = token;
        takes_operands = true;
        break;
    case GANTRY_CODE_MAX_GROUP_ITEMS:
        specifiers->marks.max_group_items = token;
        takes_operands = true;
        break;
    case GANTRY_CODE_FUNCTION:
    case GANTRY_CODE_IMPLIED:
    case GANTRY_CODE_STORAGE: break;
    default: return false;
    }
    parser->at++;
    if (takes_operands && gantry_parser_code(parser) == '(') gantry_parser_skip(parser);
    return true;
}

static bool parse_type_keyword(gantry_parser *parser, type_words *words) {
    const gantry_token *token = parser->at;
    int code = gantry_token_code(token);
    if (code < GANTRY_CODE_VOID || code > GANTRY_CODE_EXOTIC) return false;
    parser->at++;
    words->has_keyword = true;
    switch (code) {
    case GANTRY_CODE_INT:
    case GANTRY_CODE_SIGNED: break;
    case GANTRY_CODE_SHORT: words->is_short = true; break;
    case GANTRY_CODE_LONG: words->is_long = true; break;
    case GANTRY_CODE_UNSIGNED: words->is_unsigned = true; break;
    case GANTRY_CODE_EXOTIC:
        words->exotic = token;
        if (gantry_parser_code(parser) == '(') gantry_parser_skip(parser);
        break;
    default: words->base = code; break;
    }
    return true;
}

static bool parse_named_type(gantry_parser *parser, type_words *words) {
    const gantry_token *token = parser->at;
    int code = gantry_token_code(token);
    if (code == GANTRY_CODE_STRUCT || code == GANTRY_CODE_UNION || code == GANTRY_CODE_ENUM) {
        words->named = gantry_parse_tagged_type(parser);
        return true;
    }
    if (!gantry_token_is_identifier(token) || words->has_keyword) return false;
    const gantry_symbol *symbol = token->word->symbol;
    bool is_typedef = symbol && symbol->kind == GANTRY_SYMBOL_TYPEDEF;
    /* A second name is the declarator's, unless the first was no type after all, as in `__noinline__ uint32_t f()`. */
    if (words->named.bare && (words->named.bare->shape != GANTRY_SHAPE_UNKNOWN || !is_typedef)) return false;
    words->named = is_typedef ? symbol->type : gantry_type_opaque(parser->reader, "the unknown type", token);
    parser->at++;
    return true;
}

static gantry_c_type combine_words(gantry_reader *reader, const type_words *words) {
    if (words->exotic) return gantry_type_opaque(reader, "a type made with", words->exotic);
    if (!words->has_keyword) return words->named.bare ? words->named : gantry_type_basic(GANTRY_SHAPE_UNKNOWN, 0);
    gantry_shape integer = words->is_unsigned ? GANTRY_SHAPE_UNSIGNED : GANTRY_SHAPE_SIGNED;
    switch (words->base) {
    case GANTRY_CODE_VOID: return gantry_type_basic(GANTRY_SHAPE_VOID, 0);
    case GANTRY_CODE_BOOL: return gantry_type_basic(GANTRY_SHAPE_BOOL, 1);
    case GANTRY_CODE_CHAR: return gantry_type_basic(integer, 1);
    case GANTRY_CODE_FLOAT: return gantry_type_basic(GANTRY_SHAPE_FLOAT, 4);
    case GANTRY_CODE_DOUBLE:
        if (words->is_long) return gantry_type_opaque(reader, "a long double, whose size differs among devices", NULL);
        return gantry_type_basic(GANTRY_SHAPE_FLOAT, 8);
    default: return gantry_type_basic(integer, words->is_short ? 2 : words->is_long ? 8 : 4);
    }
}

static void drop_implied(gantry_token *first, const gantry_token *end) {
    bool implies = false;
    for (const gantry_token *token = first; token < end; token += token->span + 1)
        implies |= gantry_token_code(token) == GANTRY_CODE_KERNEL || gantry_token_code(token) == GANTRY_CODE_FUNCTION;
    for (gantry_token *token = first; implies && token < end; token += token->span + 1)
        if (gantry_token_code(token) == GANTRY_CODE_IMPLIED) token->flags |= GANTRY_TOKEN_DROPPED;
}

/* No macro could remove this mark where a compiler has no variadic ones, as NVIDIA's for OpenCL C hasn't. */
static void drop_required_group_size(gantry_token *first, const gantry_token *end) {
    for (gantry_token *token = first; token + 1 < end; token += token->span + 1) {
        if (gantry_token_code(token) != GANTRY_CODE_REQUIRED_GROUP_SIZE || gantry_token_code(token + 1) != '(')
            continue;
        for (gantry_token *part = token; part <= token + 1 + token[1].span; part++) part->flags |= GANTRY_TOKEN_DROPPED;
    }
}

void gantry_parse_specifiers(gantry_parser *parser, gantry_specifiers *specifiers) {
    *specifiers = (gantry_specifiers){0};
    gantry_token *first = parser->at;
    gantry_c_type qualifiers = {0};
    type_words words = {0};
    while (parse_qualifier(parser, &qualifiers, &specifiers->attributes) || parse_storage(parser, specifiers) ||
           parse_type_keyword(parser, &words) || parse_named_type(parser, &words)) {
    }
    specifiers->type = combine_words(parser->reader, &words);
    specifiers->type.is_const |= qualifiers.is_const;
    specifiers->type.is_local |= qualifiers.is_local;
    drop_implied(first, parser->at);
    drop_required_group_size(first, parser->at);
}

/* In `x[2][3]` the last suffix applies first, hence the recursion. */
static gantry_c_type parse_suffixes(gantry_parser *parser, gantry_c_type type) {
    gantry_token *opening = parser->at;
    int code = gantry_token_code(opening);
    if ((code != '[' && code != '(') || !gantry_reader_enter(parser->reader, opening)) return type;
    int64_t count = 0;
    parser->at++;
    if (code == '[' && (!gantry_evaluate_constant(parser, &count) || count < 0)) count = 0;
    parser->at = opening + opening->span + 1;
    type = parse_suffixes(parser, type);
    gantry_reader_leave(parser->reader);
    return code == '[' ? gantry_type_array(parser->reader, type, (uint64_t)count)
                       : gantry_type_function(parser->reader, type);
}

/* Tells `(*x)` from a list of parameters. */
static bool is_at_inner_declarator(const gantry_parser *parser) {
    if (gantry_parser_code(parser) != '(') return false;
    const gantry_token *next = parser->at + 1;
    return gantry_token_code(next) == '*' || gantry_token_code(next) == '(' ||
           (gantry_token_is_identifier(next) && !gantry_begins_type(next));
}

static bool parse_declarator_level(gantry_parser *parser, gantry_declarator *declarator);

/* In `(*x)[3]` what follows the parentheses applies before what is within them. */
static bool parse_inner_declarator(gantry_parser *parser, gantry_declarator *declarator) {
    gantry_token *opening = parser->at, *closing = opening + opening->span;
    parser->at = closing + 1;
    if (gantry_parser_code(parser) == '(') declarator->parameters = parser->at;
    declarator->type = parse_suffixes(parser, declarator->type);
    gantry_token *end = parser->at;

    if (!gantry_reader_enter(parser->reader, opening)) return false;
    parser->at = opening + 1;
    bool ok = parse_declarator_level(parser, declarator) && parser->at == closing;
    parser->at = end;
    gantry_reader_leave(parser->reader);
    return ok;
}

static bool parse_declarator_level(gantry_parser *parser, gantry_declarator *declarator) {
    while (gantry_parser_accept(parser, '*')) {
        declarator->type = gantry_type_pointer(parser->reader, declarator->type);
        while (parse_qualifier(parser, &declarator->type, &declarator->attributes)) {
        }
    }
    if (is_at_inner_declarator(parser)) return parse_inner_declarator(parser, declarator);
    declarator->name = parser->at;
    declarator->has_name = gantry_token_is_identifier(parser->at);
    if (declarator->has_name) parser->at++;
    if (gantry_parser_code(parser) == '(') declarator->parameters = parser->at;
    declarator->type = parse_suffixes(parser, declarator->type);
    return true;
}

bool gantry_parse_declarator(gantry_parser *parser, const gantry_specifiers *specifiers,
                             gantry_declarator *declarator) {
    *declarator =
        (gantry_declarator){.type = specifiers->type, .attributes = specifiers->attributes, .name = parser->at};
    bool ok = parse_declarator_level(parser, declarator);
    gantry_parse_attributes(parser, &declarator->attributes);
    if (declarator->type.bare->shape != GANTRY_SHAPE_FUNCTION) declarator->parameters = NULL;
    return ok && parser->reader->status == GANTRY_OK;
}

bool gantry_parse_type_name(gantry_parser *parser, gantry_c_type *type) {
    gantry_token *closing = parser->at + parser->at->span;
    parser->at++;
    gantry_specifiers specifiers;
    gantry_declarator declarator;
    gantry_parse_specifiers(parser, &specifiers);
    bool ok = gantry_parse_declarator(parser, &specifiers, &declarator) && parser->at == closing;
    *type = declarator.type;
    parser->at = closing + 1;
    return ok;
}

void gantry_check_not_local(gantry_parser *parser, const gantry_declarator *declarator) {
    if (!declarator->type.is_local) return;
    gantry_reader_record(parser->reader, declarator->name,
                         "'%s' can't itself be GANTRY_LOCAL, which only says what a pointer points to. For memory that "
                         "a group shares, launch with scratch and use a pointer: "
                         "GANTRY_LOCAL float *tile = (GANTRY_LOCAL float *)gantry_scratch(item);",
                         declarator->has_name ? declarator->name->word->text : "this");
}
