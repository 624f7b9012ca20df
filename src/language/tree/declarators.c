/* The two halves of a declaration: specifiers, such as `static const float`, and declarators, such as `*x[4]`. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"

enum { MAX_ALIGNMENT = 1 << 28 };

bool gantry_token_begins_type(const gantry_token *token) {
    const gantry_symbol *symbol = token->word->symbol;
    return gantry_token_code(token) >= GANTRY_WORD_VOID || (symbol && symbol->kind == GANTRY_SYMBOL_TYPEDEF);
}

/* ---- Attributes -------------------------------------------------------------------------------------------------- */

/* With no parentheses, it is that of the widest vector that all compilers had when they chose. */
static void parse_alignment(gantry_parser *parser, gantry_attributes *attributes) {
    const gantry_token *at = parser->place.at - 1;
    uint64_t alignment = 16;
    if (gantry_parser_accept(parser, '(')) {
        alignment = gantry_token_begins_type(parser->place.at) ? gantry_type_alignment(gantry_parse_type_name(parser))
                                                               : gantry_parse_constant(parser, "an alignment")->bits;
        gantry_parser_expect(parser, ')');
    }
    if (alignment > MAX_ALIGNMENT || (alignment & (alignment - 1)) != 0)
        gantry_parser_fail(parser, at, "an alignment must be a power of two, up to %d", MAX_ALIGNMENT);
    attributes->alignment = (uint32_t)gantry_max(attributes->alignment, alignment);
}

/* Each attribute may also be spelled __name__. */
static bool is_attribute(const gantry_token *token, const char *name) {
    const char *text = token->word->text;
    size_t length = strlen(name);
    return strcmp(text, name) == 0 || (token->word->length == length + 4 && strncmp(text, "__", 2) == 0 &&
                                       strncmp(text + 2, name, length) == 0 && strcmp(text + 2 + length, "__") == 0);
}

/* Any that changes no meaning is left out. */
static void parse_attribute(gantry_parser *parser, gantry_attributes *attributes) {
    static const char *const unportable[] = {"vector_size",   "ext_vector_type", "mode",       "cleanup",
                                             "address_space", "overloadable",    "shared",     "constant",
                                             "target",        "constructor",     "destructor", "alias"};
    const gantry_token *name = parser->place.at;
    if (name->kind != GANTRY_TOKEN_NAME) return;
    parser->place.at++;
    for (size_t i = 0; i < GANTRY_COUNT_OF(unportable); i++)
        if (is_attribute(name, unportable[i]))
            gantry_parser_fail_unportable(parser, name,
                                          gantry_parser_format(parser, "the attribute '%s'", unportable[i]));
    attributes->is_packed |= is_attribute(name, "packed");
    attributes->is_never_inlined |= is_attribute(name, "noinline");
    attributes->is_always_inlined |= is_attribute(name, "always_inline");
    if (is_attribute(name, "aligned"))
        parse_alignment(parser, attributes);
    else if (gantry_parser_code(parser) == '(')
        parser->place.at = gantry_token_skip(parser->place.at);
}

static bool parse_attribute_list(gantry_parser *parser, gantry_attributes *attributes) {
    if (!gantry_parser_accept(parser, GANTRY_WORD_ATTRIBUTE)) return false;
    gantry_parser_expect(parser, '(');
    gantry_parser_expect(parser, '(');
    do parse_attribute(parser, attributes);
    while (gantry_parser_accept(parser, ','));
    gantry_parser_expect(parser, ')');
    gantry_parser_expect(parser, ')');
    return true;
}

void gantry_parse_attributes(gantry_parser *parser, gantry_attributes *attributes) {
    while (parse_attribute_list(parser, attributes)) {
    }
}

/* ---- Specifiers -------------------------------------------------------------------------------------------------- */

static bool parse_qualifier(gantry_parser *parser, gantry_c_type *type, gantry_attributes *attributes) {
    switch (gantry_parser_code(parser)) {
    case GANTRY_WORD_CONSTANT:
    case GANTRY_WORD_CONST: type->qualifiers |= GANTRY_CONST; break;
    case GANTRY_WORD_VOLATILE: type->qualifiers |= GANTRY_VOLATILE; break;
    case GANTRY_WORD_RESTRICT: type->qualifiers |= GANTRY_RESTRICT; break;
    case GANTRY_WORD_GLOBAL: type->space = GANTRY_SPACE_GLOBAL; break;
    case GANTRY_WORD_LOCAL: type->space = GANTRY_SPACE_LOCAL; break;
    default: return parse_attribute_list(parser, attributes);
    }
    parser->place.at++;
    return true;
}

/* Reads up to `most` sizes from the parentheses after a mark. */
static void parse_sizes(gantry_parser *parser, const gantry_token *mark, uint32_t *sizes, size_t most) {
    for (size_t i = 0; i < most; i++) sizes[i] = 1;
    for (size_t i = 0; i < most && gantry_parser_accept(parser, i == 0 ? '(' : ','); i++) {
        uint64_t size = gantry_parse_constant(parser, "a group's size")->bits;
        if (size < 1 || size > UINT32_MAX) break;
        sizes[i] = (uint32_t)size;
        if (gantry_parser_accept(parser, ')')) return;
    }
    gantry_parser_fail(parser, mark, "%s takes %s from 1 to %" PRIu32, mark->word->text,
                       most == 1 ? "one integer constant" : "one to three integer constants", UINT32_MAX);
}

/* Reads a specifier that says nothing of the type, if one is next. */
static bool parse_storage(gantry_parser *parser, gantry_specifiers *specifiers) {
    const gantry_token *token = parser->place.at++;
    switch (gantry_token_code(token)) {
    case GANTRY_WORD_TYPEDEF: specifiers->is_typedef = token; return true;
    case GANTRY_WORD_STATIC: specifiers->is_static = token; return true;
    case GANTRY_WORD_EXTERN: specifiers->is_extern = token; return true;
    case GANTRY_WORD_KERNEL: specifiers->kernel = token; return true;
    case GANTRY_WORD_ALIGNAS: parse_alignment(parser, &specifiers->attributes); return true;
    case GANTRY_WORD_REQUIRED_GROUP_SIZE:
        parse_sizes(parser, specifiers->bounds = token, specifiers->required_group_size, 3);
        return true;
    case GANTRY_WORD_MAX_GROUP_ITEMS:
        parse_sizes(parser, specifiers->bounds = token, &specifiers->max_group_items, 1);
        return true;
    case GANTRY_WORD_REQUIRED_SUB_GROUP_SIZE:
        parse_sizes(parser, specifiers->bounds = token, &specifiers->required_sub_group_size, 1);
        return true;
    case GANTRY_WORD_UNPORTABLE: gantry_parser_fail_unportable(parser, token, token->word->text);
    case GANTRY_WORD_FUNCTION:
    case GANTRY_WORD_EXTENSION:
    case GANTRY_WORD_INLINE:
    case GANTRY_WORD_HINT: return true;
    case GANTRY_WORD_CONSTANT: specifiers->is_constant = token; break;
    default: break;
    }
    parser->place.at = token;
    return false;
}

static gantry_c_type parse_typeof(gantry_parser *parser) {
    gantry_parser_expect(parser, '(');
    gantry_c_type type = gantry_token_begins_type(parser->place.at)
                             ? gantry_parse_type_name(parser)
                             : gantry_parse_unevaluated(parser, gantry_parse_expression)->type;
    if (type.bare == GANTRY_BASIC(parser, VENDORS).bare)
        gantry_parser_fail(parser, parser->place.at, "only the device's compiler knows this type");
    gantry_parser_expect(parser, ')');
    type.space = GANTRY_SPACE_ANY;
    return type;
}

/* Its `bare` is NULL if none is next. */
static gantry_c_type parse_named_type(gantry_parser *parser) {
    const gantry_token *token = parser->place.at;
    const gantry_symbol *symbol = token->word->symbol;
    int code = gantry_token_code(token);
    if (code == GANTRY_WORD_STRUCT || code == GANTRY_WORD_UNION || code == GANTRY_WORD_ENUM)
        return gantry_parse_tagged_type(parser);
    if (gantry_parser_accept(parser, GANTRY_WORD_TYPEOF)) return parse_typeof(parser);
    if (!gantry_token_is_identifier(token) || (symbol && symbol->kind != GANTRY_SYMBOL_TYPEDEF))
        return (gantry_c_type){0};
    const char *own = symbol || gantry_token_is_vendors(token) ? NULL : gantry_functions_suggest(token->word->text);
    if (own)
        gantry_parser_fail(parser, token, "'%s' is not the name of a type; the kernel language has %s",
                           token->word->text, own);
    if (!symbol && !gantry_token_is_vendors(token))
        gantry_parser_fail(
            parser, token,
            "'%s' is not the name of a type. For a vendor's own, put this under #ifdef GANTRY_TARGET_CUDA, or the like",
            token->word->text);
    parser->place.at++;
    if (symbol) return symbol->type;
    return gantry_make_type(parser, (gantry_bare_type){.shape = GANTRY_SHAPE_VENDORS,
                                                       .name = token->word->text,
                                                       .is_complete = true,
                                                       .has_vendor_part = true,
                                                       .obstacle = "the unknown type",
                                                       .culprit = token});
}

/* Each keyword of a type such as `unsigned long int` is counted in two bits. */
#define WORD(name) (1U << 2 * (GANTRY_WORD_##name - GANTRY_WORD_VOID))

static gantry_c_type combine_words(gantry_parser *parser, const gantry_token *at, unsigned words) {
    static const struct {
        unsigned words;
        gantry_basic basic;
    } plain[] = {{WORD(VOID), GANTRY_BASIC_VOID},
                 {WORD(BOOL), GANTRY_BASIC_BOOL},
                 {WORD(CHAR), GANTRY_BASIC_CHAR},
                 {WORD(FLOAT), GANTRY_BASIC_FLOAT},
                 {WORD(DOUBLE), GANTRY_BASIC_DOUBLE}},
      signable[] = {{WORD(CHAR), GANTRY_BASIC_SCHAR},
                    {WORD(SHORT), GANTRY_BASIC_SHORT},
                    {0, GANTRY_BASIC_INT},
                    {WORD(LONG), GANTRY_BASIC_LONG},
                    {2 * WORD(LONG), GANTRY_BASIC_LLONG}};
    if (words == WORD(LONG) + WORD(DOUBLE)) gantry_parser_fail_unportable(parser, at, "long double");
    for (size_t i = 0; i < GANTRY_COUNT_OF(plain); i++)
        if (words == plain[i].words) return gantry_basic_type(parser, plain[i].basic);
    bool is_unsigned = words & WORD(UNSIGNED);
    words &= ~(is_unsigned ? WORD(UNSIGNED) : WORD(SIGNED));
    if (!(words & WORD(CHAR))) words &= ~WORD(INT);
    for (size_t i = 0; i < GANTRY_COUNT_OF(signable); i++)
        if (words == signable[i].words) return gantry_basic_type(parser, signable[i].basic + is_unsigned);
    gantry_parser_fail(parser, at, "these words make no type together");
}

gantry_specifiers gantry_parse_specifiers(gantry_parser *parser) {
    gantry_specifiers specifiers = {.type = {0}};
    const gantry_token *first = parser->place.at;
    gantry_c_type qualified = {0}, type = {0};
    unsigned words = 0;
    gantry_parser_enter(parser);
    for (;;) {
        int code = gantry_parser_code(parser);
        if (parse_storage(parser, &specifiers) || parse_qualifier(parser, &qualified, &specifiers.attributes)) continue;
        if (code >= GANTRY_WORD_VOID && code <= GANTRY_WORD_UNSIGNED) {
            unsigned word = 1U << 2 * (code - GANTRY_WORD_VOID);
            if (type.bare || words & 2 * word)
                gantry_parser_fail(parser, parser->place.at, "this declaration has a type already");
            words += word;
            parser->place.at++;
        } else if (words || type.bare || !(type = parse_named_type(parser)).bare) {
            break;
        }
    }
    gantry_parser_leave(parser);
    if (words) type = combine_words(parser, first, words);
    if (!type.bare) gantry_parser_fail_expecting(parser, "a type");
    type.qualifiers |= qualified.qualifiers;
    if (qualified.space) type.space = qualified.space;
    specifiers.type = type;
    return specifiers;
}

/* ---- Declarators ------------------------------------------------------------------------------------------------- */

static void parse_declarator(gantry_parser *parser, gantry_declarator *declarator, bool is_parameter);

void gantry_parser_require_unmarked(gantry_parser *parser, const gantry_token *at, gantry_c_type type) {
    if (type.space)
        gantry_parser_fail(parser, at,
                           "'%s' can't itself be %s here, where the mark can only say what a pointer points to",
                           at->word->text, type.space == GANTRY_SPACE_LOCAL ? "GANTRY_LOCAL" : "GANTRY_GLOBAL");
}

static gantry_member parse_parameter(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    gantry_specifiers specifiers = gantry_parse_specifiers(parser);
    gantry_declarator declarator = {.type = specifiers.type};
    parse_declarator(parser, &declarator, true);
    gantry_parse_attributes(parser, &declarator.attributes);
    gantry_c_type type = declarator.type;
    if (gantry_type_has(type, GANTRY_SHAPE_ARRAY))
        type = gantry_make_pointer_type(parser, gantry_type_within(type, type.bare->target));
    if (gantry_type_has(type, GANTRY_SHAPE_FUNCTION)) type = gantry_make_pointer_type(parser, type);
    if (gantry_type_has(type, GANTRY_SHAPE_VOID)) gantry_parser_fail(parser, at, "a parameter can't be void");
    gantry_parser_require_unmarked(parser, declarator.name ? declarator.name : at, type);
    if (declarator.name)
        gantry_parser_bind(parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_PRIVATE, declarator.name, type));
    return (gantry_member){.name = declarator.name, .type = type};
}

static void parse_parameters(gantry_parser *parser, gantry_bare_type *function) {
    if (gantry_parser_code(parser) == GANTRY_WORD_VOID && gantry_token_code(parser->place.at + 1) == ')')
        parser->place.at++;
    if (gantry_parser_accept(parser, ')')) return;
    gantry_parser_open_scope(parser);
    do {
        if (gantry_parser_accept(parser, GANTRY_WORD_ELLIPSIS)) {
            function->is_variadic = true;
            break;
        }
        gantry_member parameter = parse_parameter(parser);
        GANTRY_APPEND(parser, function->members, function->member_count, parameter);
        function->depth = (uint16_t)gantry_max(function->depth, parameter.type.bare->depth + 1U);
    } while (gantry_parser_accept(parser, ','));
    if (!gantry_parser_accept(parser, ')')) gantry_parser_fail_expecting(parser, "',' or ')'");
    gantry_parser_close_scope(parser);
}

static uint64_t parse_length(gantry_parser *parser) {
    if (gantry_parser_accept(parser, ']')) return GANTRY_NO_LENGTH;
    const gantry_expression *length = gantry_parse_constant(parser, "an array's length");
    if (length->bits > INT64_MAX) gantry_parser_fail(parser, length->at, "an array's length can't be negative");
    gantry_parser_expect(parser, ']');
    return length->bits;
}

/* In `x[2][3]` the last suffix applies first, hence the recursion. A parameter's first length means nothing. */
static gantry_c_type parse_suffixes(gantry_parser *parser, gantry_c_type type, bool is_parameter) {
    const gantry_token *opening = parser->place.at;
    int code = gantry_token_code(opening);
    if (code != '[' && code != '(') return type;
    gantry_parser_enter(parser);
    parser->place.at = is_parameter && code == '[' ? gantry_token_skip(opening) : opening + 1;
    if (code == '[') {
        uint64_t count = is_parameter ? GANTRY_NO_LENGTH : parse_length(parser);
        type = gantry_make_array_type(parser, opening, parse_suffixes(parser, type, false), count);
    } else {
        gantry_bare_type function = {.shape = GANTRY_SHAPE_FUNCTION};
        parse_parameters(parser, &function);
        function.target = gantry_type_unqualified(parse_suffixes(parser, type, false));
        if (gantry_type_has(function.target, GANTRY_SHAPE_ARRAY) ||
            gantry_type_has(function.target, GANTRY_SHAPE_FUNCTION))
            gantry_parser_fail(parser, opening, "a function can't return an array or a function");
        type = gantry_make_type(parser, function);
    }
    gantry_parser_leave(parser);
    return type;
}

/* Tells `(*x)` from a list of parameters. */
static bool is_at_inner_declarator(const gantry_parser *parser) {
    if (gantry_parser_code(parser) != '(') return false;
    const gantry_token *next = parser->place.at + 1;
    int code = gantry_token_code(next);
    return code == '*' || code == '(' || code == '[' ||
           (gantry_token_is_identifier(next) && !gantry_token_begins_type(next));
}

/* In `(*x)[3]` what follows the parentheses applies before what is within them. */
static void parse_declarator(gantry_parser *parser, gantry_declarator *declarator, bool is_parameter) {
    while (gantry_parser_accept(parser, '*')) {
        declarator->type = gantry_make_pointer_type(parser, declarator->type);
        while (parse_qualifier(parser, &declarator->type, &declarator->attributes)) {
        }
    }
    if (!is_at_inner_declarator(parser)) {
        if (gantry_token_is_identifier(parser->place.at)) declarator->name = parser->place.at++;
        declarator->type = parse_suffixes(parser, declarator->type, is_parameter);
        return;
    }
    const gantry_token *opening = parser->place.at;
    parser->place.at = gantry_token_skip(opening);
    declarator->type = parse_suffixes(parser, declarator->type, false);
    const gantry_token *end = parser->place.at;
    parser->place.at = opening + 1;
    gantry_parser_enter(parser);
    parse_declarator(parser, declarator, is_parameter);
    gantry_parser_leave(parser);
    gantry_parser_expect(parser, ')');
    parser->place.at = end;
}

gantry_declarator gantry_parse_declarator(gantry_parser *parser, const gantry_specifiers *specifiers) {
    gantry_declarator declarator = {.type = specifiers->type, .attributes = specifiers->attributes};
    parse_declarator(parser, &declarator, false);
    gantry_parse_attributes(parser, &declarator.attributes);
    if (!gantry_type_has(gantry_type_element(declarator.type), GANTRY_SHAPE_POINTER))
        declarator.type.qualifiers &= (uint8_t)~GANTRY_RESTRICT;
    return declarator;
}

gantry_c_type gantry_parse_type_name(gantry_parser *parser) {
    gantry_specifiers specifiers = gantry_parse_specifiers(parser);
    gantry_declarator declarator = gantry_parse_declarator(parser, &specifiers);
    if (declarator.name) gantry_parser_fail(parser, declarator.name, "expected a type alone, with no name");
    return declarator.type;
}
