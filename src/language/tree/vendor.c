/* Code that is passed on as tokens: pragmas, and whatever can't be parsed under a condition on GANTRY_TARGET_*. Only
 * the least piece that fails is taken so: an expression, a statement, a function's body, or a declaration. */
#include <stdlib.h>

#include "language/text/lexer.h"
#include "language/tree/nodes.h"
#include "model/facts.h"

typedef struct text_maker {
    gantry_parser *parser;
    gantry_vendor_text *text;
} text_maker;

static void append(const text_maker *maker, gantry_token token, gantry_symbol *symbol) {
    gantry_vendor_text *text = maker->text;
    size_t count = text->count;
    gantry_parser_spend(maker->parser, 1, 0);
    GANTRY_APPEND(maker->parser, text->tokens, count, token);
    GANTRY_APPEND(maker->parser, text->symbols, text->count, symbol);
}

/* Notes the worst that the code could do with it. */
static gantry_symbol *take_symbol(gantry_parser *parser, const gantry_token *at, gantry_symbol *symbol) {
    if (symbol->kind == GANTRY_SYMBOL_CONSTANT && symbol->value->kind == GANTRY_EXPRESSION_NAME)
        symbol = symbol->value->symbol;
    if (symbol->kind == GANTRY_SYMBOL_FUNCTION) gantry_parser_note_call(parser, symbol, at);
    /* C++ may need an integer's value, as for a template. */
    if (symbol->kind == GANTRY_SYMBOL_STATIC && symbol->type.qualifiers == GANTRY_CONST && symbol->value &&
        gantry_type_is_integer(symbol->type))
        symbol->is_fixed = true;
    symbol->is_mentioned = symbol->is_addressed = true;
    return symbol;
}

static gantry_symbol *resolve(gantry_parser *parser, const gantry_token *token, int before) {
    gantry_word *word = token->word;
    if (!gantry_token_is_identifier(token)) return NULL;
    if ((before == GANTRY_WORD_STRUCT || before == GANTRY_WORD_UNION || before == GANTRY_WORD_ENUM) && word->tag)
        return word->tag;
    if (before == GANTRY_WORD_GOTO) return word->label;
    bool is_qualified = (before == ':' && gantry_token_code(token - 2) == ':') ||
                        (gantry_token_code(token + 1) == ':' && gantry_token_code(token + 2) == ':');
    if (before != '.' && before != GANTRY_WORD_ARROW && !is_qualified) {
        if (word->symbol) return take_symbol(parser, token, word->symbol);
        if (word->vendor_function) gantry_parser_note_call(parser, word->vendor_function, token);
        gantry_function_name name;
        if (gantry_functions_find(word->text, &name) && !name.is_c)
            gantry_parser_note_use(parser, name.row->uses, gantry_function_takes_group(name.row) ? token : NULL);
    }
    word->is_vendors = true;
    return NULL;
}

static size_t position(const gantry_parser *parser, const gantry_token *token) {
    return (size_t)(token - parser->first);
}

static bool is_pack(const gantry_pragma *pragma) {
    const char *text = pragma->token.word->text + strlen("#pragma ");
    return strncmp(text, "pack(", strlen("pack(")) == 0 || strncmp(text, "pack (", strlen("pack (")) == 0;
}

/* A pragma may name a constant, as in `#pragma unroll N`, or a variable. */
static void append_pragma(const text_maker *maker, const gantry_token *pragma) {
    gantry_parser *parser = maker->parser;
    gantry_buffer line = {0};
    bool ok = gantry_lex_text(parser->reader, pragma, pragma->word->text + strlen("#pragma "), &line);
    gantry_token *words = ok ? gantry_reader_allocate(parser->reader, line.size, 1) : NULL;
    if (words) memcpy(words, line.data, line.size);
    gantry_buffer_free(&line);
    gantry_parser_require(parser, words);
    append(maker, *pragma, NULL);
    for (const gantry_token *word = words; word->kind != GANTRY_TOKEN_END; word++) {
        gantry_symbol *symbol = word > words && gantry_token_is_identifier(word) ? word->word->symbol : NULL;
        append(maker, *word, symbol && symbol->scope_depth ? take_symbol(parser, pragma, symbol) : NULL);
    }
    append(maker, (gantry_token){.word = parser->reader->empty_word, .kind = GANTRY_TOKEN_NEWLINE}, NULL);
}

static void append_pragmas(const text_maker *maker) {
    gantry_parser *parser = maker->parser;
    gantry_place *place = &parser->place;
    for (; place->pragma != parser->pragmas_end && place->pragma->position <= position(parser, place->at);
         place->pragma++)
        if (!is_pack(place->pragma)) append_pragma(maker, &place->pragma->token);
}

static gantry_expression *finish_text(const text_maker *maker, const gantry_token *at) {
    gantry_expression *node =
        gantry_make_node(maker->parser, GANTRY_EXPRESSION_VENDORS, at, GANTRY_BASIC(maker->parser, VENDORS), NULL, 0);
    node->text = maker->text;
    return node;
}

void gantry_parse_pragmas(gantry_parser *parser, gantry_statements *list) {
    const gantry_pragma *next = parser->place.pragma;
    if (next == parser->pragmas_end || next->position > position(parser, parser->place.at)) return;
    text_maker maker = {parser, gantry_parser_allocate(parser, 1, sizeof(gantry_vendor_text))};
    append_pragmas(&maker);
    gantry_parser_add(parser, list,
                      (gantry_statement){.kind = GANTRY_STATEMENT_VENDORS,
                                         .is_pragma = true,
                                         .at = &next->token,
                                         .expression = finish_text(&maker, &next->token)});
}

uint32_t gantry_parser_packing(gantry_parser *parser) {
    for (; parser->packed_up_to != parser->pragmas_end &&
           parser->packed_up_to->position <= position(parser, parser->place.at);
         parser->packed_up_to++) {
        if (!is_pack(parser->packed_up_to)) continue;
        const char *text = parser->packed_up_to->token.word->text, *digits = strpbrk(text, "123456789");
        unsigned long packing = digits ? strtoul(digits, NULL, 10) : 0;
        bool pushes = strstr(text, "push"), pops = strstr(text, "pop");
        if (packing > 16 || (packing & (packing - 1)) || (pushes && parser->packing_depth + 1 == GANTRY_MAX_NESTING))
            gantry_parser_fail(parser, &parser->packed_up_to->token,
                               "#pragma pack takes 1, 2, 4, 8 or 16, and nests up to %d deep", GANTRY_MAX_NESTING - 1);
        if (pushes) parser->packing[parser->packing_depth + 1] = parser->packing[parser->packing_depth];
        parser->packing_depth += (uint32_t)(pushes - (pops && parser->packing_depth));
        if (packing || (!pushes && !pops)) parser->packing[parser->packing_depth] = (uint8_t)packing;
    }
    return parser->packing[parser->packing_depth];
}

/* The marks become macros again, and GANTRY_FUNCTION has its own `static inline`. */
static bool is_implied(const gantry_token *token, const gantry_token *first) {
    int code = gantry_token_code(token);
    if (code != GANTRY_WORD_STATIC && code != GANTRY_WORD_INLINE) return false;
    while (token > first && token[-1].kind == GANTRY_TOKEN_NAME) token--;
    for (size_t i = 0; token[i].kind == GANTRY_TOKEN_NAME && i < GANTRY_MAX_NESTING; i++)
        if (gantry_token_code(token + i) == GANTRY_WORD_FUNCTION) return true;
    return false;
}

gantry_expression *gantry_parse_vendor_text(gantry_parser *parser, const gantry_token *end) {
    const gantry_token *first = parser->place.at;
    text_maker maker = {parser, gantry_parser_allocate(parser, 1, sizeof(gantry_vendor_text))};
    for (const gantry_token *token = first; (parser->place.at = token) < end; token++) {
        if (token > first) append_pragmas(&maker);
        int before = token > parser->first + 1 ? gantry_token_code(token - 1) : GANTRY_WORD_NONE;
        if (!is_implied(token, first)) append(&maker, *token, resolve(parser, token, before));
    }
    gantry_parser_note_use(parser, GANTRY_USES_UNKNOWN_CODE, NULL);
    if (parser->place.function) parser->place.function->body->writes_memory = true;
    gantry_expression *text = finish_text(&maker, first);
    text->effects = GANTRY_ANY_EFFECT;
    return text;
}

static bool closes(const gantry_token *token) {
    int code = gantry_token_code(token);
    return code == ')' || code == ']' || code == '}' || token->kind == GANTRY_TOKEN_END;
}

/* Gives the failure back unless some of the code before `end` is vendor's, and none of it a kernel. */
static void require_vendors(gantry_parser *parser, const gantry_token *end) {
    bool is_vendors = false;
    gantry_parser_spend(parser, (size_t)(end - parser->place.at) / 8, 0);
    for (const gantry_token *token = parser->place.at; token < end; token++) {
        if (gantry_token_code(token) == GANTRY_WORD_KERNEL) gantry_parser_fail_again(parser);
        is_vendors |= gantry_token_is_vendors(token);
    }
    if (!is_vendors) gantry_parser_fail_again(parser);
}

typedef struct expression_attempt {
    gantry_expression *(*parse)(gantry_parser *parser);
    int stop;
    gantry_expression *value;
} expression_attempt;

static bool ends_expression(const gantry_token *token, int stop) {
    return closes(token) || gantry_token_code(token) == ';' || gantry_token_code(token) == stop;
}

static void attempt_expression(gantry_parser *parser, void *result) {
    expression_attempt *attempt = result;
    attempt->value = attempt->parse(parser);
    if (!ends_expression(parser->place.at, attempt->stop))
        gantry_parser_fail_expecting(parser, attempt->stop == ',' ? "',' or ';'" : "';' or ')'");
}

gantry_expression *gantry_parse_expression_or_vendors(gantry_parser *parser,
                                                      gantry_expression *(*parse)(gantry_parser *parser), int stop) {
    expression_attempt attempt = {parse, stop, NULL};
    if (gantry_parser_attempt(parser, attempt_expression, &attempt)) return attempt.value;
    const gantry_token *end = parser->place.at;
    while (!ends_expression(end, stop)) end = gantry_token_skip(end);
    require_vendors(parser, end);
    return gantry_parse_vendor_text(parser, end);
}

typedef struct statement_attempt {
    void (*parse)(gantry_parser *parser, gantry_statements *list);
    gantry_statements list;
} statement_attempt;

static void attempt_statement(gantry_parser *parser, void *result) {
    statement_attempt *attempt = result;
    attempt->parse(parser, &attempt->list);
}

/* A declaration at file scope may end with a function's body or a namespace's. Its name is what a bracket follows. */
static const gantry_token *find_end(const gantry_token *token, bool is_at_file_scope, const gantry_token **name,
                                    const gantry_token **body) {
    bool has_body = false;
    for (; !closes(token) && gantry_token_code(token) != ';'; token = gantry_token_skip(token)) {
        int code = gantry_token_code(token), next = gantry_token_code(token + 1);
        if (gantry_token_is_identifier(token) && (next == '(' || (next == '{' && !*name))) *name = token;
        if (code == '=') is_at_file_scope = false;
        has_body |= (code == '(' && *name == token - 1) || gantry_token_is(token, "namespace") ||
                    token->kind == GANTRY_TOKEN_STRING;
        if (code == GANTRY_WORD_STRUCT || code == GANTRY_WORD_UNION) has_body = false;
        if (code == '{' && is_at_file_scope && has_body) return gantry_token_skip(*body = token);
    }
    return token + !closes(token);
}

/* What it calls is kept as a function's calls are, under its name, so that those who mention that name inherit them. */
static gantry_symbol *start_vendor_declaration(gantry_parser *parser, const gantry_token *name) {
    gantry_symbol *owner = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_FUNCTION, name ? name : parser->place.at,
                                                     GANTRY_BASIC(parser, VENDORS));
    owner->body->is_vendors = true;
    if (!name) return owner;
    gantry_symbol *earlier = name->word->symbol ? name->word->symbol : name->word->vendor_function;
    if (earlier && earlier->kind == GANTRY_SYMBOL_FUNCTION) {
        parser->place.function = earlier;
        earlier->body->is_vendors |= !earlier->definition;
        gantry_parser_note_call(parser, owner, name);
    } else {
        name->word->vendor_function = owner;
    }
    return owner;
}

void gantry_parse_statement_or_vendors(gantry_parser *parser,
                                       void (*parse)(gantry_parser *parser, gantry_statements *list),
                                       gantry_statements *list) {
    statement_attempt attempt = {parse, {0}};
    if (gantry_parser_attempt(parser, attempt_statement, &attempt)) {
        if (attempt.list.first) *(list->last ? &list->last->next : &list->first) = attempt.list.first;
        if (attempt.list.first) list->last = attempt.list.last;
        return;
    }
    gantry_symbol *function = parser->place.function;
    const gantry_token *at = parser->place.at, *name = NULL, *body = NULL, *end = find_end(at, !function, &name, &body);
    /* A function's body has had its own chance. */
    if (body && parser->failed_at > body && parser->failed_at < end) gantry_parser_fail_again(parser);
    require_vendors(parser, end);
    gantry_symbol *owner = function ? NULL : start_vendor_declaration(parser, name);
    if (owner) parser->place.function = owner;
    gantry_expression *text = gantry_parse_vendor_text(parser, end);
    parser->place.function = function;
    gantry_parser_add(
        parser, list,
        (gantry_statement){.kind = GANTRY_STATEMENT_VENDORS, .at = at, .expression = text, .symbol = owner});
}
