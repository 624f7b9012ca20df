/* The grammar of expressions. */
#include "language/text/lexer.h"
#include "language/tree/nodes.h"

/* A longer chain of operators goes on from a temporary, as compilers take only so many nested brackets. */
enum { MAX_CHAIN_DEPTH = 64 };

static gantry_expression *parse_cast(gantry_parser *parser);

gantry_expression *gantry_parse_unevaluated(gantry_parser *parser, gantry_expression *(*parse)(gantry_parser *parser)) {
    const gantry_place before = parser->place;
    parser->place.is_unevaluated = true;
    parser->place.needs_constant = false;
    gantry_expression *value = parse(parser);
    parser->place.is_unevaluated = before.is_unevaluated;
    parser->place.needs_constant = before.needs_constant;
    return value;
}

/* ---- Primary ----------------------------------------------------------------------------------------------------- */

static gantry_expression *name_string(gantry_parser *parser, gantry_expression *characters) {
    return gantry_make_name(parser, characters->at, gantry_parser_define_anonymous(parser, characters, GANTRY_CONST));
}

static _Noreturn void fail_undeclared(gantry_parser *parser, const gantry_token *name) {
    const char *text = name->word->text, *own = gantry_functions_suggest(text);
    if (own) gantry_parser_fail(parser, name, "'%s' is not declared; the kernel language has %s", text, own);
    if (text[0] == '_' || gantry_token_code(name + 1) == '(')
        gantry_parser_fail(
            parser, name,
            "'%s' is not declared. For a vendor's own, put this under #ifdef GANTRY_TARGET_CUDA, or the like", text);
    gantry_parser_fail(parser, name, "'%s' is not declared", text);
}

static gantry_expression *parse_name(gantry_parser *parser) {
    const gantry_token *name = parser->place.at;
    gantry_symbol *symbol = name->word->symbol;
    if (!symbol) {
        bool is_vendors_own =
            name->word->vendor_function || (name->word->is_vendors && gantry_token_code(name + 1) != '(');
        if (!is_vendors_own && !gantry_token_is_vendors_printing(name) && gantry_word_is_built_in(name->word))
            return gantry_make_node(parser, GANTRY_EXPRESSION_BUILT_IN, parser->place.at++, GANTRY_BASIC(parser, VOID),
                                    NULL, 0);
        if (parser->place.function && (gantry_token_is(name, "__func__") || gantry_token_is(name, "__FUNCTION__")))
            return name_string(
                parser, gantry_make_string(parser, parser->place.at++, parser->place.function->name->word->text));
        if (!gantry_token_is_vendors(name)) fail_undeclared(parser, name);
        int next = gantry_token_code(name + 1);
        if (next == '<' || next == '*' || next == '&' || (next == ')' && gantry_token_code(name - 1) == '('))
            gantry_parser_fail(parser, name, "only the device's compiler knows whether '%s' is a value or a type",
                               name->word->text);
        gantry_expression *value = gantry_parse_vendor_text(parser, name + 1);
        value->effects = GANTRY_READS_VARIABLE | GANTRY_READS_MEMORY;
        return value;
    }
    if (symbol->kind == GANTRY_SYMBOL_TYPEDEF) gantry_parser_fail_expecting(parser, "a value");
    parser->place.at++;
    if (symbol->kind != GANTRY_SYMBOL_CONSTANT) return gantry_make_name(parser, name, symbol);
    if (symbol->value->kind == GANTRY_EXPRESSION_NAME) return gantry_make_name(parser, name, symbol->value->symbol);
    gantry_expression *constant = gantry_make_node(parser, GANTRY_EXPRESSION_CONSTANT, name, symbol->type, NULL, 0);
    constant->bits = symbol->value->bits;
    return constant;
}

/* The first operand's type, as _Generic sees it. */
static gantry_expression *parse_selector(gantry_parser *parser) {
    gantry_expression *selector = gantry_parse_assignment(parser);
    if (gantry_type_is_integer(selector->type)) return selector;
    bool is_array = gantry_type_has(selector->type, GANTRY_SHAPE_ARRAY);
    selector = gantry_make_value(parser, selector);
    if (!is_array || !gantry_points_into_string(selector)) return selector;
    gantry_c_type character = {.bare = selector->type.bare->target.bare};
    return gantry_make_cast(parser, selector->at, selector, gantry_make_pointer_type(parser, character));
}

static gantry_expression *parse_generic(gantry_parser *parser) {
    const gantry_token *at = parser->place.at++, *chosen = NULL, *otherwise = NULL;
    gantry_parser_expect(parser, '(');
    gantry_c_type type = gantry_parse_unevaluated(parser, parse_selector)->type;
    if (gantry_type_has(type, GANTRY_SHAPE_VENDORS))
        gantry_parser_fail(parser, at, "only the device's compiler knows this type");
    while (gantry_parser_accept(parser, ',')) {
        bool is_default = gantry_parser_accept(parser, GANTRY_WORD_DEFAULT);
        gantry_c_type offered = is_default ? type : gantry_parse_type_name(parser);
        gantry_parser_expect(parser, ':');
        if (is_default)
            otherwise = parser->place.at;
        else if (!chosen && !offered.qualifiers && gantry_types_match(parser->reader, offered, type, false))
            chosen = parser->place.at;
        while (gantry_parser_code(parser) != ',' && gantry_parser_code(parser) != ')')
            parser->place.at = gantry_token_skip(parser->place.at);
    }
    const gantry_token *end = gantry_parser_expect(parser, ')') + 1;
    if (!chosen && !otherwise) gantry_parser_fail(parser, at, "_Generic has no choice for '%s'", GANTRY_SPELL(type));
    parser->place.at = chosen ? chosen : otherwise;
    gantry_expression *value = gantry_parse_assignment(parser);
    if (gantry_parser_code(parser) != ',') gantry_parser_expect(parser, ')');
    parser->place.at = end;
    return value;
}

static gantry_expression *parse_postfixes(gantry_parser *parser, gantry_expression *value);

static gantry_expression *parse_offset_path(gantry_parser *parser) {
    const gantry_token *at = gantry_parser_expect(parser, '(');
    gantry_expression *null =
        gantry_make_integer(parser, at, gantry_make_pointer_type(parser, gantry_parse_type_name(parser)), 0);
    gantry_parser_expect(parser, ',');
    gantry_expression *member =
        gantry_make_named_member(parser, gantry_make_dereference(parser, at, null), gantry_parser_expect_name(parser));
    gantry_expression *address = gantry_make_address(parser, at, parse_postfixes(parser, member));
    gantry_parser_expect(parser, ')');
    return gantry_make_cast(parser, at, address, GANTRY_BASIC(parser, ULONG));
}

static gantry_expression *parse_primary(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    if (at->kind == GANTRY_TOKEN_NUMBER) return gantry_parse_number(parser);
    if (at->kind == GANTRY_TOKEN_CHARACTER) return gantry_parse_character(parser);
    if (at->kind == GANTRY_TOKEN_STRING) return name_string(parser, gantry_parse_string(parser));
    if (gantry_token_is_identifier(at)) return parse_name(parser);
    if (gantry_token_code(at) == GANTRY_WORD_GENERIC) return parse_generic(parser);
    if (gantry_parser_accept(parser, GANTRY_WORD_OFFSETOF)) return parse_offset_path(parser);
    if (!gantry_parser_accept(parser, '(')) gantry_parser_fail_expecting(parser, "a value");
    gantry_expression *value =
        gantry_parser_code(parser) == '{' ? gantry_parse_block_expression(parser) : gantry_parse_expression(parser);
    gantry_parser_expect(parser, ')');
    return value;
}

/* ---- Postfix and prefix ------------------------------------------------------------------------------------------ */

static gantry_expression *make_step(gantry_parser *parser, const gantry_token *at, gantry_expression *place,
                                    bool gives_old_value) {
    return gantry_make_update(parser, at, at->word->text[0], place,
                              gantry_make_integer(parser, at, GANTRY_BASIC(parser, INT), 1), gives_old_value);
}

/* Whether a call follows the parentheses that enclose this token, as in (sin)(x) and _Generic(x, float: sinf)(x). */
static bool is_at_callee_end(const gantry_token *token) {
    while (token->kind != GANTRY_TOKEN_END && !strchr(");]}", token->word->text[0])) token = gantry_token_skip(token);
    while (gantry_token_code(token) == ')') token++;
    return gantry_token_code(token) == '(';
}

static gantry_expression *parse_postfixes(gantry_parser *parser, gantry_expression *value) {
    for (;;) {
        const gantry_token *at = parser->place.at++;
        switch (gantry_token_code(at)) {
        case '[':
            value = gantry_make_index(parser, at, value, gantry_parse_expression(parser));
            gantry_parser_expect(parser, ']');
            break;
        case GANTRY_WORD_ARROW:
            if (gantry_type_has(value->type, GANTRY_SHAPE_RECORD))
                gantry_parser_fail(parser, at, "this is not a pointer; write '.'");
            value = gantry_make_dereference(parser, at, value);
            /* fall through */
        case '.': value = gantry_make_named_member(parser, value, gantry_parser_expect_name(parser)); break;
        case GANTRY_WORD_STEP: value = make_step(parser, at, value, true); break;
        case '(':
            parser->place.at = at;
            value = gantry_parse_call(parser, value);
            break;
        default:
            parser->place.at = at;
            if (value->kind == GANTRY_EXPRESSION_BUILT_IN && !is_at_callee_end(at))
                gantry_parser_fail(parser, value->at,
                                   "'%s' is built in, so it can only be called; wrap it in a function of your own",
                                   value->at->word->text);
            return value;
        }
    }
}

static bool is_at_parenthesised_type(const gantry_parser *parser) {
    return gantry_parser_code(parser) == '(' && gantry_token_begins_type(parser->place.at + 1);
}

static gantry_c_type parse_parenthesised_type(gantry_parser *parser) {
    parser->place.at++;
    gantry_c_type type = gantry_parse_type_name(parser);
    gantry_parser_expect(parser, ')');
    return type;
}

static gantry_expression *parse_measure(gantry_parser *parser) {
    const gantry_token *at = parser->place.at++;
    bool is_type = is_at_parenthesised_type(parser) && gantry_token_code(gantry_token_skip(parser->place.at)) != '{';
    const gantry_expression *operand = is_type ? NULL : gantry_parse_unevaluated(parser, parse_cast);
    gantry_c_type type = operand ? operand->type : parse_parenthesised_type(parser);
    gantry_parser_require_complete(parser, at, type);
    if (type.bare->has_vendor_part) {
        const gantry_token *end = parser->place.at;
        parser->place.at = at;
        return gantry_parse_vendor_text(parser, end);
    }
    uint64_t alignment = operand && operand->kind == GANTRY_EXPRESSION_NAME && operand->symbol->alignment
                             ? operand->symbol->alignment
                             : gantry_type_alignment(type);
    return gantry_make_integer(parser, at, GANTRY_BASIC(parser, ULONG),
                               gantry_token_code(at) == GANTRY_WORD_SIZEOF ? type.bare->size : alignment);
}

/* After a type in parentheses. */
static gantry_expression *parse_cast_or_literal(gantry_parser *parser, const gantry_token *at, gantry_c_type type) {
    if (gantry_parser_code(parser) != '{') return gantry_make_cast(parser, at, parse_cast(parser), type);
    if (gantry_type_has(type, GANTRY_SHAPE_VENDORS))
        gantry_parser_fail(parser, at, "only the device's compiler knows this type");
    gantry_expression *value = gantry_parse_initializer(parser, type);
    bool is_addressed = at > parser->first && gantry_token_code(at - 1) == '&';
    bool needs_object = gantry_type_has(type, GANTRY_SHAPE_ARRAY) ||
                        (is_addressed && !gantry_type_has(type, GANTRY_SHAPE_RECORD) && parser->place.function);
    return parse_postfixes(parser, needs_object ? gantry_make_object(parser, value) : value);
}

static gantry_expression *parse_prefixed(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    if (is_at_parenthesised_type(parser)) return parse_cast_or_literal(parser, at, parse_parenthesised_type(parser));
    parser->place.at++;
    switch (gantry_token_code(at)) {
    case GANTRY_WORD_EXTENSION: return parse_cast(parser);
    case GANTRY_WORD_STEP: return make_step(parser, at, parse_cast(parser), false);
    case '&': return gantry_make_address(parser, at, parse_cast(parser));
    case '*': return gantry_make_dereference(parser, at, parse_cast(parser));
    case '+':
    case '-':
    case '~':
    case '!': return gantry_make_unary(parser, at, parse_cast(parser));
    case GANTRY_WORD_SIZEOF:
    case GANTRY_WORD_ALIGNOF: parser->place.at = at; return parse_measure(parser);
    default: parser->place.at = at; return parse_postfixes(parser, parse_primary(parser));
    }
}

static gantry_expression *parse_nested(gantry_parser *parser, gantry_expression *(*parse)(gantry_parser *parser)) {
    gantry_parser_enter(parser);
    gantry_expression *value = parse(parser);
    gantry_parser_leave(parser);
    return value;
}

static gantry_expression *parse_cast(gantry_parser *parser) {
    return parse_nested(parser, parse_prefixed);
}

/* ---- Infix ------------------------------------------------------------------------------------------------------- */

/* Reads operands for as long as the operators between them bind more tightly than `outer_precedence`.
 * `waiting` operators before it lack their right operands. */
static gantry_expression *parse_binary(gantry_parser *parser, int outer_precedence, int waiting) {
    gantry_prologue prologue = {0};
    gantry_expression *value = parse_cast(parser);
    for (int chain = 0; gantry_operator_precedence(gantry_parser_code(parser)) > outer_precedence; chain++) {
        const gantry_token *at = parser->place.at++;
        int code = gantry_token_code(at);
        if (chain > 1 && value->depth > MAX_CHAIN_DEPTH && !gantry_type_has(value->type, GANTRY_SHAPE_VENDORS))
            value = gantry_keep_value(parser, &prologue, value);
        gantry_parser_enter_levels(parser, waiting >= 2);
        gantry_expression *right = parse_binary(parser, gantry_operator_precedence(code), waiting + 1);
        gantry_parser_leave_levels(parser, waiting >= 2);
        value = gantry_make_binary(parser, at, code, value, right);
    }
    return gantry_prologue_finish(parser, &prologue, value);
}

static gantry_expression *parse_conditional(gantry_parser *parser) {
    gantry_expression *condition = parse_binary(parser, 0, 0), *yes;
    const gantry_token *at = gantry_parser_accept(parser, '?');
    if (!at) return condition;
    gantry_prologue prologue = {0};
    if (gantry_parser_code(parser) == ':')
        yes = condition = gantry_keep_value(parser, &prologue, gantry_make_value(parser, condition));
    else
        yes = parse_nested(parser, gantry_parse_expression);
    gantry_parser_expect(parser, ':');
    return gantry_prologue_finish(
        parser, &prologue,
        gantry_make_conditional(parser, at, condition, yes, parse_nested(parser, parse_conditional)));
}

gantry_expression *gantry_parse_assignment(gantry_parser *parser) {
    gantry_expression *place = parse_conditional(parser);
    const gantry_token *at = parser->place.at;
    int code = gantry_token_code(at), first = (unsigned char)at->word->text[0];
    if (code != '=' && code != GANTRY_WORD_UPDATE && code != GANTRY_WORD_UPDATE_SHIFT) return place;
    parser->place.at++;
    gantry_expression *value = parse_nested(parser, gantry_parse_assignment);
    if (code == '=') return gantry_make_assignment(parser, at, place, value);
    return gantry_make_update(parser, at,
                              code == GANTRY_WORD_UPDATE ? first
                              : first == '<'             ? GANTRY_WORD_SHIFT_LEFT
                                                         : GANTRY_WORD_SHIFT_RIGHT,
                              place, value, false);
}

gantry_expression *gantry_parse_expression(gantry_parser *parser) {
    gantry_prologue prologue = {0};
    gantry_expression *value = gantry_parse_assignment(parser);
    for (; gantry_parser_accept(parser, ','); value = gantry_parse_assignment(parser))
        gantry_prologue_add(parser, &prologue, value);
    if (!prologue.count) return value;
    gantry_expression *whole = gantry_prologue_finish(parser, &prologue, gantry_make_value(parser, value));
    if (gantry_discard(value) == value) return whole;
    prologue.steps[prologue.count - 1] = gantry_discard(value);
    whole->effect = gantry_make_node(parser, GANTRY_EXPRESSION_SEQUENCE, whole->at, GANTRY_BASIC(parser, VOID),
                                     prologue.steps, prologue.count);
    return whole;
}

gantry_expression *gantry_parse_constant(gantry_parser *parser, const char *what) {
    const gantry_token *at = parser->place.at;
    bool needed_constant = parser->place.needs_constant;
    parser->place.needs_constant = true;
    gantry_expression *value = gantry_make_value(parser, parse_nested(parser, parse_conditional));
    parser->place.needs_constant = needed_constant;
    if (!gantry_is_constant(value) || !gantry_type_is_integer(value->type))
        gantry_parser_fail(parser, at, "%s must be an integer constant", what);
    return value;
}
