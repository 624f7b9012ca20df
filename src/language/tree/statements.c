#include <inttypes.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"

enum { MAX_CASE_RANGE = 4096 };

static void parse_statement(gantry_parser *parser, gantry_statements *list);

static gantry_statement *make_block(gantry_parser *parser, const gantry_token *at, gantry_statement *first) {
    return gantry_parser_add(parser, &(gantry_statements){0},
                             (gantry_statement){.kind = GANTRY_STATEMENT_BLOCK, .at = at, .body = first});
}

/* What an if or a loop governs. */
static gantry_statement *parse_governed(gantry_parser *parser) {
    gantry_statements list = {0};
    const gantry_token *at = parser->place.at;
    if (gantry_token_begins_type(at) && gantry_token_code(at + 1) != ':')
        gantry_parser_fail_expecting(parser, "a statement, and not a declaration,");
    parse_statement(parser, &list);
    return list.first && list.first == list.last && list.first->kind == GANTRY_STATEMENT_BLOCK
               ? list.first
               : make_block(parser, at, list.first);
}

static gantry_statements parse_block_items(gantry_parser *parser) {
    gantry_statements list = {0};
    gantry_parser_expect(parser, '{');
    while (gantry_parser_code(parser) != '}') parse_statement(parser, &list);
    parser->place.at++;
    return list;
}

static gantry_expression *parse_full_expression(gantry_parser *parser) {
    return gantry_parse_expression_or_vendors(parser, gantry_parse_expression, ';');
}

static gantry_expression *parse_parenthesised(gantry_parser *parser) {
    gantry_parser_expect(parser, '(');
    gantry_expression *value = parse_full_expression(parser);
    gantry_parser_expect(parser, ')');
    return value;
}

/* A chain of `else if` is a loop here, as it can be longer than the limit on nesting. */
static void parse_if(gantry_parser *parser, gantry_statement *statement) {
    for (;;) {
        statement->expression = gantry_make_truth(parser, parse_parenthesised(parser));
        statement->body = parse_governed(parser);
        if (!gantry_parser_accept(parser, GANTRY_WORD_ELSE)) return;
        const gantry_token *next = gantry_parser_accept(parser, GANTRY_WORD_IF);
        if (!next) break;
        statement = statement->otherwise = gantry_parser_add(
            parser, &(gantry_statements){0}, (gantry_statement){.kind = GANTRY_STATEMENT_IF, .at = next});
    }
    statement->otherwise = parse_governed(parser);
}

static gantry_statement *parse_loop_body(gantry_parser *parser) {
    bool was_in_loop = parser->place.is_in_loop;
    parser->place.is_in_loop = true;
    gantry_statement *body = parse_governed(parser);
    parser->place.is_in_loop = was_in_loop;
    return body;
}

/* As in `__attribute__((fallthrough));`. */
static bool is_at_attributes_alone(const gantry_token *token) {
    while (gantry_token_code(token) == GANTRY_WORD_ATTRIBUTE && gantry_token_code(token + 1) == '(')
        token = gantry_token_skip(token + 1);
    return gantry_token_code(token) == ';';
}

/* A declaration or an expression, with its semicolon. */
static void parse_simple(gantry_parser *parser, gantry_statements *list) {
    const gantry_token *at = parser->place.at;
    while (gantry_parser_accept(parser, GANTRY_WORD_EXTENSION)) {
    }
    if (is_at_attributes_alone(parser->place.at)) gantry_parse_attributes(parser, &(gantry_attributes){0});
    const gantry_token *first = parser->place.at;
    if (gantry_token_begins_type(first) || gantry_token_code(first) == GANTRY_WORD_STATIC_ASSERT ||
        (gantry_token_is_identifier(first) && !first->word->symbol && gantry_token_is_identifier(first + 1))) {
        gantry_parse_declaration(parser, list);
    } else if (!gantry_parser_accept(parser, ';')) {
        gantry_parser_add(parser, list,
                          (gantry_statement){.kind = GANTRY_STATEMENT_EXPRESSION,
                                             .at = at,
                                             .expression = gantry_parse_expression(parser)});
        gantry_parser_expect(parser, ';');
    }
}

/* What comes before the first semicolon goes before the loop, and before any pragmas, in a block of its own. */
static gantry_statement *parse_for(gantry_parser *parser, const gantry_token *at, gantry_statements pragmas) {
    gantry_statements list = {0};
    gantry_statement loop = {.kind = GANTRY_STATEMENT_LOOP, .at = at};
    gantry_parser_open_scope(parser);
    gantry_parser_expect(parser, '(');
    gantry_parse_statement_or_vendors(parser, parse_simple, &list);
    if (gantry_parser_code(parser) != ';') loop.expression = gantry_make_truth(parser, parse_full_expression(parser));
    gantry_parser_expect(parser, ';');
    if (gantry_parser_code(parser) != ')') loop.step = gantry_discard(parse_full_expression(parser));
    gantry_parser_expect(parser, ')');
    loop.body = parse_loop_body(parser);
    gantry_parser_close_scope(parser);
    if (pragmas.first) gantry_parser_add(parser, &list, *pragmas.first);
    gantry_parser_add(parser, &list, loop);
    return list.first;
}

static void parse_switch(gantry_parser *parser, gantry_statement *statement) {
    statement->expression = gantry_make_promoted(parser, parse_parenthesised(parser));
    gantry_switch cases = {.type = statement->expression->type, .scope_depth = parser->place.scope_depth};
    if (gantry_type_has(cases.type, GANTRY_SHAPE_VENDORS)) {
        cases.type = GANTRY_BASIC(parser, LONG);
        statement->expression = gantry_make_cast(parser, statement->at, statement->expression, cases.type);
    }
    if (!gantry_type_is_integer(cases.type))
        gantry_parser_fail(parser, statement->expression->at, "a switch needs an integer, and not '%s'",
                           GANTRY_SPELL(cases.type));
    gantry_switch *outer = parser->place.cases;
    parser->place.cases = &cases;
    statement->body = parse_governed(parser);
    parser->place.cases = outer;
}

static void add_case(gantry_parser *parser, gantry_statements *list, const gantry_token *at, uint64_t bits) {
    gantry_switch *cases = parser->place.cases;
    gantry_expression *value = gantry_make_integer(parser, at, cases->type, bits);
    uint32_t count = cases->values.count, number;
    gantry_parser_require(parser, gantry_name_index_add(&cases->values, &parser->reader->arena, &value->bits,
                                                        sizeof value->bits, &number) == GANTRY_OK);
    if (number < count)
        gantry_parser_fail(parser, at, "the switch has a case for %" PRId64 " already", (int64_t)value->bits);
    gantry_parser_add(parser, list, (gantry_statement){.kind = GANTRY_STATEMENT_CASE, .at = at, .expression = value});
}

static void parse_case(gantry_parser *parser, gantry_statements *list) {
    const gantry_token *at = parser->place.at++;
    gantry_switch *cases = parser->place.cases;
    if (!cases) gantry_parser_fail(parser, at, "'%s' is outside any switch", at->word->text);
    if (gantry_token_code(at) == GANTRY_WORD_CASE) {
        uint64_t first = gantry_parse_constant(parser, "a case")->bits;
        uint64_t last =
            gantry_parser_accept(parser, GANTRY_WORD_ELLIPSIS) ? gantry_parse_constant(parser, "a case")->bits : first;
        if (last - first >= MAX_CASE_RANGE)
            gantry_parser_fail(parser, at, "a range of cases holds from 1 to %d", MAX_CASE_RANGE);
        for (uint64_t i = 0; i <= last - first; i++) add_case(parser, list, at, first + i);
    } else {
        if (cases->has_default) gantry_parser_fail(parser, at, "the switch has a default already");
        cases->has_default = true;
        gantry_parser_add(parser, list, (gantry_statement){.kind = GANTRY_STATEMENT_CASE, .at = at});
    }
    gantry_parser_expect(parser, ':');
    for (gantry_symbol *symbol = parser->place.latest; symbol->scope_depth > cases->scope_depth && !symbol->is_bypassed;
         symbol = symbol->earlier)
        symbol->is_bypassed = true;
}

static gantry_symbol *find_label(gantry_parser *parser) {
    const gantry_token *name = gantry_parser_expect_name(parser);
    if (!name->word->label) {
        name->word->label = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_LABEL, name, GANTRY_BASIC(parser, VOID));
        GANTRY_APPEND(parser, parser->labels, parser->label_count, name->word->label);
    }
    return name->word->label;
}

static void parse_label(gantry_parser *parser, gantry_statements *list) {
    const gantry_token *at = parser->place.at;
    gantry_symbol *label = find_label(parser);
    if (label->definition) gantry_parser_fail(parser, at, "the label '%s' is defined twice", at->word->text);
    label->definition =
        gantry_parser_add(parser, list, (gantry_statement){.kind = GANTRY_STATEMENT_LABEL, .at = at, .symbol = label});
    parser->place.at++;
    for (gantry_symbol *symbol = parser->place.latest;
         symbol->scope_depth > GANTRY_FILE_SCOPE && !symbol->precedes_label; symbol = symbol->earlier)
        symbol->is_bypassed = symbol->precedes_label = true;
}

static void parse_labels(gantry_parser *parser, gantry_statements *list) {
    for (;;) {
        int code = gantry_parser_code(parser);
        const gantry_token *next = parser->place.at + 1;
        if (code == GANTRY_WORD_CASE || code == GANTRY_WORD_DEFAULT)
            parse_case(parser, list);
        else if (gantry_token_is_identifier(parser->place.at) && gantry_token_code(next) == ':' &&
                 gantry_token_code(next + 1) != ':')
            parse_label(parser, list);
        else
            return;
    }
}

static void parse_return(gantry_parser *parser, gantry_statement *statement) {
    const gantry_symbol *function = parser->place.function;
    gantry_c_type result = function->type.bare->target;
    gantry_expression *value = gantry_parser_code(parser) == ';' ? NULL : parse_full_expression(parser);
    bool gives_nothing = !value || gantry_type_has(value->type, GANTRY_SHAPE_VOID);
    if (gantry_type_has(result, GANTRY_SHAPE_VOID) != gives_nothing &&
        !(value && gantry_type_has(value->type, GANTRY_SHAPE_VENDORS)))
        gantry_parser_fail(parser, statement->at, "'%s' returns %s", function->name->word->text,
                           gantry_type_has(result, GANTRY_SHAPE_VOID) ? "nothing" : "a value");
    statement->expression =
        gantry_type_has(result, GANTRY_SHAPE_VOID) ? value : gantry_make_converted(parser, value, result, "a result");
}

static void parse_jump(gantry_parser *parser, gantry_statement *statement) {
    const gantry_place *place = &parser->place;
    int code = gantry_token_code(statement->at);
    bool has_target = code != GANTRY_WORD_RETURN && code != GANTRY_WORD_GOTO &&
                      (place->is_in_loop || (code == GANTRY_WORD_BREAK && place->cases));
    if (place->is_in_expression && !has_target)
        gantry_parser_fail_unportable(parser, statement->at, "jumps from a statement expression");
    if (code == GANTRY_WORD_RETURN) {
        statement->kind = GANTRY_STATEMENT_RETURN;
        parse_return(parser, statement);
    } else if (code == GANTRY_WORD_GOTO) {
        statement->kind = GANTRY_STATEMENT_GOTO;
        statement->symbol = find_label(parser);
        statement->symbol->is_mentioned = true;
    } else {
        statement->kind = code == GANTRY_WORD_BREAK ? GANTRY_STATEMENT_BREAK : GANTRY_STATEMENT_CONTINUE;
        if (!has_target)
            gantry_parser_fail(parser, statement->at, "'%s' is outside any loop", statement->at->word->text);
    }
    gantry_parser_expect(parser, ';');
}

/* Gives false, and passes nothing, if it begins with no keyword or brace. */
static bool parse_compound(gantry_parser *parser, gantry_statement *statement) {
    parser->place.at++;
    switch (gantry_token_code(statement->at)) {
    case '{':
        parser->place.at--;
        gantry_parser_open_scope(parser);
        statement->body = parse_block_items(parser).first;
        gantry_parser_close_scope(parser);
        return true;
    case GANTRY_WORD_IF:
        statement->kind = GANTRY_STATEMENT_IF;
        parse_if(parser, statement);
        return true;
    case GANTRY_WORD_WHILE:
        statement->kind = GANTRY_STATEMENT_LOOP;
        statement->expression = gantry_make_truth(parser, parse_parenthesised(parser));
        statement->body = parse_loop_body(parser);
        return true;
    case GANTRY_WORD_DO:
        statement->kind = GANTRY_STATEMENT_DO;
        statement->body = parse_loop_body(parser);
        if (!gantry_parser_accept(parser, GANTRY_WORD_WHILE)) gantry_parser_fail_expecting(parser, "'while'");
        statement->expression = gantry_make_truth(parser, parse_parenthesised(parser));
        gantry_parser_expect(parser, ';');
        return true;
    case GANTRY_WORD_SWITCH:
        statement->kind = GANTRY_STATEMENT_SWITCH;
        parse_switch(parser, statement);
        return true;
    case GANTRY_WORD_RETURN:
    case GANTRY_WORD_GOTO:
    case GANTRY_WORD_BREAK:
    case GANTRY_WORD_CONTINUE: parse_jump(parser, statement); return true;
    default: parser->place.at--; return false;
    }
}

static void parse_statement(gantry_parser *parser, gantry_statements *list) {
    gantry_parser_enter(parser);
    parse_labels(parser, list);
    gantry_statement statement = {.kind = GANTRY_STATEMENT_BLOCK, .at = parser->place.at};
    gantry_statements pragmas = {0};
    gantry_parse_pragmas(parser, gantry_parser_code(parser) == GANTRY_WORD_FOR ? &pragmas : list);
    if (gantry_parser_accept(parser, GANTRY_WORD_FOR)) {
        statement.body = parse_for(parser, statement.at, pragmas);
        gantry_parser_add(parser, list, statement);
    } else if (parse_compound(parser, &statement)) {
        gantry_parser_add(parser, list, statement);
    } else if (gantry_parser_code(parser) != '}') {
        gantry_parse_statement_or_vendors(parser, parse_simple, list);
    }
    gantry_parser_leave(parser);
}

static void parse_body(gantry_parser *parser, void *result) {
    *(gantry_statements *)result = parse_block_items(parser);
    for (uint32_t i = 0; i < parser->label_count; i++)
        if (!parser->labels[i]->definition)
            gantry_parser_fail(parser, parser->labels[i]->name, "this function has no label '%s'",
                               parser->labels[i]->name->word->text);
}

/* Vendor's code may have statements that C lacks. */
gantry_statement *gantry_parse_body(gantry_parser *parser) {
    const gantry_token *opening = parser->place.at;
    gantry_statements list = {0};
    bool is_understood = gantry_parser_attempt(parser, parse_body, &list);
    while (parser->label_count) parser->labels[--parser->label_count]->name->word->label = NULL;
    parser->labels = NULL;
    if (is_understood) return list.first;
    if (!(parser->failed_at->flags & GANTRY_TOKEN_VENDORS)) gantry_parser_fail_again(parser);
    gantry_expression *text = gantry_parse_vendor_text(parser, gantry_token_skip(opening));
    return gantry_parser_add(parser, &(gantry_statements){0},
                             (gantry_statement){.kind = GANTRY_STATEMENT_VENDORS, .at = opening, .expression = text});
}

gantry_expression *gantry_parse_block_expression(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    if (!parser->place.function) gantry_parser_fail(parser, at, "a statement expression must be within a function");
    uint32_t outer_deepest = parser->deepest;
    parser->deepest = 0;
    gantry_parser_open_scope(parser);
    gantry_place outer = parser->place;
    parser->place.is_in_expression = true;
    parser->place.is_in_loop = false;
    parser->place.cases = NULL;
    gantry_parser_enter_levels(parser, 2);
    gantry_statements list = parse_block_items(parser);
    gantry_parser_leave_levels(parser, 2);
    parser->place.is_in_expression = outer.is_in_expression;
    parser->place.is_in_loop = outer.is_in_loop;
    parser->place.cases = outer.cases;
    gantry_parser_close_scope(parser);
    gantry_expression *value = NULL;
    if (list.last && list.last->kind == GANTRY_STATEMENT_EXPRESSION &&
        !gantry_type_has(list.last->expression->type, GANTRY_SHAPE_VOID)) {
        value = gantry_make_value(parser, list.last->expression);
        *list.last = (gantry_statement){.kind = GANTRY_STATEMENT_BLOCK, .at = list.last->at};
    }
    gantry_c_type type = value ? gantry_type_unqualified(value->type) : GANTRY_BASIC(parser, VOID);
    gantry_expression *block = gantry_make_node(parser, GANTRY_EXPRESSION_BLOCK, at, type, &value, value != NULL);
    block->statements = list.first;
    block->effects = GANTRY_ANY_EFFECT;
    block->depth = parser->deepest + 1;
    parser->deepest = (uint32_t)gantry_max(outer_deepest, block->depth);
    return block;
}
