#include "language/tree/parser.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* ---- Failure and memory ------------------------------------------------------------------------------------------ */

void gantry_parser_fail_again(gantry_parser *parser) {
    _longjmp(*parser->escape, 1);
}

void gantry_parser_fail(gantry_parser *parser, const gantry_token *at, const char *format, ...) {
    gantry_parser_spend(parser, 1, 0);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->failure, sizeof parser->failure, format, arguments);
    va_end(arguments);
    parser->failed_at = at;
    gantry_parser_fail_again(parser);
}

void gantry_parser_fail_expecting(gantry_parser *parser, const char *wanted) {
    const gantry_token *at = parser->place.at;
    if (at->kind == GANTRY_TOKEN_END)
        gantry_parser_fail(parser, at - 1, "expected %s after this, where the program ends", wanted);
    gantry_parser_fail(parser, at, "expected %s before '%.80s'", wanted, at->word->text);
}

void gantry_parser_fail_unportable(gantry_parser *parser, const gantry_token *at, const char *what) {
    gantry_parser_fail(parser, at,
                       "not every device has %s. Code for one target goes under #ifdef GANTRY_TARGET_CUDA, or the like",
                       what);
}

bool gantry_parser_attempt(gantry_parser *parser, gantry_parser_function *read, void *result) {
    const gantry_place before = parser->place;
    const uint32_t nesting = parser->reader->nesting;
    jmp_buf escape, *const outer = parser->escape;
    parser->escape = &escape;
    if (!_setjmp(escape)) {
        read(parser, result);
        parser->escape = outer;
        return true;
    }
    parser->escape = outer;
    if (!parser->failed_at && outer) gantry_parser_fail_again(parser);
    for (gantry_symbol *symbol = parser->place.latest; symbol != before.latest; symbol = symbol->earlier)
        *symbol->slot = symbol->shadowed;
    parser->place = before;
    if (before.file.last) before.file.last->next = NULL;
    parser->reader->nesting = nesting;
    return false;
}

void gantry_parser_fail_reading(gantry_parser *parser) {
    gantry_reader_record_memory(parser->reader); /* unless it has another failure */
    parser->failed_at = NULL;
    gantry_parser_fail_again(parser);
}

void *gantry_parser_allocate(gantry_parser *parser, size_t count, size_t size) {
    void *memory = gantry_arena_allocate(&parser->reader->arena, count, size);
    gantry_parser_require(parser, memory);
    return memory;
}

void *gantry_parser_grow(gantry_parser *parser, void *array, size_t count, size_t size) {
    void *grown = gantry_arena_grow(&parser->reader->arena, array, count, size);
    gantry_parser_require(parser, grown);
    return grown;
}

const char *gantry_parser_format(gantry_parser *parser, const char *format, ...) {
    char text[GANTRY_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t bytes = strlen(text) + 1;
    return memcpy(gantry_parser_allocate(parser, bytes, 1), text, bytes);
}

/* ---- Tokens ------------------------------------------------------------------------------------------------------ */

const gantry_token *gantry_parser_expect(gantry_parser *parser, char code) {
    const gantry_token *token = gantry_parser_accept(parser, code);
    if (!token) gantry_parser_fail_expecting(parser, (char[]){'\'', code, '\'', '\0'});
    return token;
}

const gantry_token *gantry_parser_expect_name(gantry_parser *parser) {
    if (!gantry_token_is_identifier(parser->place.at)) gantry_parser_fail_expecting(parser, "a name");
    return parser->place.at++;
}

static int closing_code(int code) {
    return code == '(' ? ')' : code == '[' ? ']' : code == '{' ? '}' : GANTRY_WORD_NONE;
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

/* A declaration's meaning can depend on what comes later. */
static void look_ahead(gantry_parser *parser) {
    const gantry_token *first = parser->first;
    for (const gantry_token *token = first; token->kind != GANTRY_TOKEN_END; token++) {
        if (!(token->flags & GANTRY_TOKEN_VENDORS)) continue;
        token->word->is_in_vendor_text = true;
        parser->names_constant_memory |= gantry_token_is(token, "__constant");
    }
    for (const gantry_token *token = first; token->kind != GANTRY_TOKEN_END; token = gantry_token_skip(token))
        if (gantry_token_code(token + 1) == '(' && gantry_token_code(gantry_token_skip(token + 1)) == '{')
            token->word->names_a_body = true;
}

/* ---- Scopes ------------------------------------------------------------------------------------------------------ */

gantry_symbol *gantry_parser_make_symbol(gantry_parser *parser, gantry_symbol_kind kind, const gantry_token *name,
                                         gantry_c_type type) {
    gantry_parser_spend(parser, 4, 0);
    gantry_symbol *symbol = gantry_parser_allocate(parser, 1, sizeof *symbol);
    *symbol = (gantry_symbol){.kind = kind, .name = name, .type = type, .number = ++parser->symbol_count};
    if (kind == GANTRY_SYMBOL_FUNCTION) {
        symbol->body = gantry_parser_allocate(parser, 1, sizeof *symbol->body);
        symbol->body->writes_memory = true;
    }
    return symbol;
}

gantry_symbol *gantry_parser_bind(gantry_parser *parser, gantry_symbol *symbol) {
    gantry_word *name = symbol->name->word;
    gantry_symbol **slot = symbol->kind == GANTRY_SYMBOL_TAG ? &name->tag : &name->symbol;
    const gantry_symbol *other = *slot;
    if (other && other->scope_depth == parser->place.scope_depth)
        gantry_parser_fail(parser, symbol->name, "'%s' is declared twice; the first is at %s:%" PRIu32, name->text,
                           other->name->file->text, other->name->line);
    symbol->scope_depth = parser->place.scope_depth;
    symbol->slot = slot;
    symbol->shadowed = *slot;
    symbol->earlier = parser->place.latest;
    return *slot = parser->place.latest = symbol;
}

void gantry_parser_open_scope(gantry_parser *parser) {
    parser->place.scope_depth++;
}

void gantry_parser_close_scope(gantry_parser *parser) {
    gantry_place *place = &parser->place;
    for (; place->latest->scope_depth == place->scope_depth; place->latest = place->latest->earlier)
        *place->latest->slot = place->latest->shadowed;
    place->scope_depth--;
}

gantry_statement *gantry_parser_add(gantry_parser *parser, gantry_statements *list, gantry_statement statement) {
    gantry_statement *added = gantry_parser_allocate(parser, 1, sizeof *added);
    *added = statement;
    *(list->last ? &list->last->next : &list->first) = added;
    return list->last = added;
}

void gantry_parser_note_call(gantry_parser *parser, gantry_symbol *callee, const gantry_token *at) {
    gantry_symbol *caller = parser->place.function;
    if (!caller || parser->place.is_unevaluated) return;
    gantry_mention *call = gantry_parser_allocate(parser, 1, sizeof *call);
    *call = (gantry_mention){{&caller->vertex, callee->vertex.edges}, callee, at, caller->body->calls};
    callee->vertex.edges = &call->edge;
    caller->body->calls = call;
}

void gantry_parser_note_use(gantry_parser *parser, uint32_t uses, const gantry_token *needs_group) {
    gantry_symbol *user = parser->place.function;
    if (!user || parser->place.is_unevaluated) return;
    user->vertex.marks |= uses;
    if (!user->vertex.cause) user->vertex.cause = needs_group;
}

/* ---- The program ------------------------------------------------------------------------------------------------- */

static void parse_program(gantry_parser *parser, void *unused) {
    (void)unused;
    gantry_statements *file = &parser->place.file;
    gantry_parser_predefine(parser);
    gantry_parser_open_scope(parser);
    for (gantry_parse_pragmas(parser, file); parser->place.at->kind != GANTRY_TOKEN_END;
         gantry_parse_pragmas(parser, file))
        if (!gantry_parser_accept(parser, ';'))
            gantry_parse_statement_or_vendors(parser, gantry_parse_declaration, file);
    gantry_parser_define_dispatchers(parser);
    parser->tree->statements = file->first;
}

bool gantry_tree_parse(gantry_tree *tree, gantry_reader *reader, const gantry_preprocessed *program) {
    gantry_token *tokens = gantry_tokens(&program->tokens);
    const gantry_pragma *pragmas = (const gantry_pragma *)(void *)program->pragmas.data;
    tree->reader = reader;
    if (!pair_brackets(reader, tokens)) return false;
    gantry_parser parser = {.reader = reader,
                            .tree = tree,
                            .place = {.at = tokens, .pragma = pragmas},
                            .first = tokens,
                            .pragmas_end = pragmas ? pragmas + program->pragmas.size / sizeof *pragmas : NULL,
                            .packed_up_to = pragmas};
    look_ahead(&parser);
    reader->steps = 0; /* the tree has a limit of its own */
    if (gantry_parser_attempt(&parser, parse_program, NULL)) return true;
    return parser.failed_at && GANTRY_REFUSE(reader, parser.failed_at, "%s", parser.failure);
}
