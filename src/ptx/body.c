/* Parses a function's body. */
#include "ptx/instruction.h"
#include "ptx/parser.h"

/* Far more than any real statement has of modifiers, operands or terms. */
enum { MAX_PARTS = 1 << 20 };

/* The arrays may move until the statement ends. */
static gantry_status add_part(gantry_ptx_parser *parser, gantry_buffer *array, uint32_t *count, const void *part,
                              size_t size) {
    if (*count == MAX_PARTS) return GANTRY_PTX_EXPECTED_NEXT(parser, "a shorter statement");
    array->size = *count * size;
    if (array->capacity - array->size <= size && !gantry_buffer_reserve(array, size)) return GANTRY_FAIL_MEMORY();
    memcpy(array->data + (*count)++ * size, part, size);
    return GANTRY_OK;
}

static bool at_statement_end(const gantry_ptx_parser *parser) {
    return parser->kind == GANTRY_PTX_END || *parser->token.text == ';';
}

static gantry_status take_term(gantry_ptx_parser *parser, gantry_ptx_statement *statement, char sign) {
    gantry_ptx_term term = {.is_name = parser->kind == GANTRY_PTX_NAME, .sign = sign};
    term.text = gantry_ptx_take(parser);
    term.is_integer = !term.is_name && gantry_ptx_integer(term.text, &term.value);
    if (term.is_name && parser->kind == GANTRY_PTX_DOTTED) term.component = gantry_ptx_take(parser);
    return add_part(parser, &parser->terms, &statement->term_count, &term, sizeof term);
}

static gantry_ptx_shape shape_opened_by(char mark) {
    return mark == '['   ? GANTRY_PTX_ADDRESS
           : mark == '{' ? GANTRY_PTX_VECTOR
           : mark == '(' ? GANTRY_PTX_LIST
                         : GANTRY_PTX_SUM;
}

/* Notes any mark but a sign and the operand's own brackets. */
static void note_mark(gantry_ptx_operand *operand, char mark) {
    if (mark == '|' && operand->shape == GANTRY_PTX_SUM && operand->term_count == 1)
        operand->shape = GANTRY_PTX_PAIR;
    else if (operand->shape == GANTRY_PTX_SUM || operand->shape == GANTRY_PTX_ADDRESS)
        operand->is_compound |= mark != '+';
    else
        operand->is_compound |= mark != ',';
}

static gantry_status take_operand(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    gantry_ptx_operand operand = {.shape = shape_opened_by(*parser->token.text)};
    size_t depth = operand.shape != GANTRY_PTX_SUM;
    bool has_brackets = depth;
    const char *start = has_brackets ? gantry_ptx_take(parser).text + 1 : parser->token.text, *end = NULL;
    char sign = 0;
    while (!at_statement_end(parser) && (depth || *parser->token.text != ',')) {
        operand.is_compound |= end != NULL;
        if (parser->kind != GANTRY_PTX_MARK && parser->kind != GANTRY_PTX_DOTTED) {
            GANTRY_TRY(take_term(parser, statement, sign));
            operand.term_count++;
            sign = 0;
            continue;
        }
        const char *mark = gantry_ptx_take(parser).text;
        bool closes = depth && (*mark == ']' || *mark == '}' || *mark == ')');
        depth = depth + (shape_opened_by(*mark) != GANTRY_PTX_SUM) - closes;
        if (closes && !depth && has_brackets && !end)
            end = mark;
        else if ((*mark == '-' || *mark == '!') && !sign)
            sign = *mark;
        else
            note_mark(&operand, *mark);
    }
    if (depth) return GANTRY_PTX_EXPECTED_NEXT(parser, "a closing bracket");
    operand.text = gantry_ptx_between(start, end ? end : parser->taken > start ? parser->taken : start);
    return add_part(parser, &parser->operands, &statement->operand_count, &operand, sizeof operand);
}

/* From after the opcode or the directive. */
static gantry_status take_operation(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    while (parser->kind == GANTRY_PTX_DOTTED) {
        gantry_ptx_span modifier = gantry_ptx_take(parser);
        GANTRY_TRY(add_part(parser, &parser->modifiers, &statement->modifier_count, &modifier, sizeof modifier));
    }
    for (bool more = !at_statement_end(parser); more; more = gantry_ptx_accept(parser, ","))
        GANTRY_TRY(take_operand(parser, statement));
    if (!gantry_ptx_accept(parser, ";")) return GANTRY_PTX_EXPECTED_NEXT(parser, "';'");

    gantry_ptx_operand *operands = (void *)parser->operands.data;
    statement->modifiers = (void *)parser->modifiers.data;
    statement->operands = operands;
    statement->terms = (void *)parser->terms.data;
    for (uint32_t i = 0, first = 0; i < statement->operand_count; first += operands[i++].term_count)
        if (operands[i].term_count) operands[i].terms = statement->terms + first;
    return GANTRY_OK;
}

static gantry_status take_instruction(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    if (gantry_ptx_accept(parser, "@")) {
        const char *start = parser->token.text;
        gantry_ptx_accept(parser, "!");
        GANTRY_TRY(gantry_ptx_take_name(parser, &statement->guard));
        statement->guard = gantry_ptx_between(start, parser->taken);
    }
    GANTRY_TRY(gantry_ptx_take_name(parser, &statement->name));
    statement->kind = gantry_ptx_accept(parser, ":") ? GANTRY_PTX_LABEL : GANTRY_PTX_INSTRUCTION;
    if (statement->kind == GANTRY_PTX_LABEL) return GANTRY_OK;
    GANTRY_TRY(take_operation(parser, statement));
    if (!gantry_ptx_is(statement->name, "call") || gantry_ptx_call_of(statement).callee) return GANTRY_OK;
    return GANTRY_PTX_EXPECTED(parser->source, parser->taken - 1, "a function to call");
}

static gantry_status take_directive(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    GANTRY_TRY(gantry_ptx_take_declaration(parser, statement, &(bool){0}));
    if (statement->kind) return GANTRY_OK;
    statement->name = gantry_ptx_take(parser);
    statement->kind = gantry_ptx_is(statement->name, ".callprototype") ? GANTRY_PTX_PROTOTYPE : GANTRY_PTX_DIRECTIVE;
    if (statement->kind == GANTRY_PTX_DIRECTIVE) return take_operation(parser, statement);
    gantry_ptx_function *prototype;
    GANTRY_TRY(gantry_ptx_take_signature(parser, &prototype));
    statement->function = prototype;
    return gantry_ptx_accept(parser, ";") ? GANTRY_OK : GANTRY_PTX_EXPECTED_NEXT(parser, "';'");
}

static gantry_status take_statement(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    if (parser->kind == GANTRY_PTX_NAME || gantry_ptx_at(parser, "@")) return take_instruction(parser, statement);
    if (parser->kind == GANTRY_PTX_DOTTED) return take_directive(parser, statement);
    gantry_ptx_span mark = gantry_ptx_take(parser);
    if (gantry_ptx_is(mark, "{")) {
        statement->kind = GANTRY_PTX_OPEN;
        parser->scope->depth++;
    } else if (gantry_ptx_is(mark, "}") && parser->scope->depth) {
        statement->kind = GANTRY_PTX_CLOSE;
        gantry_ptx_scope_close(parser->scope);
    }
    return GANTRY_OK;
}

static gantry_status walk(gantry_ptx_parser *parser, const gantry_ptx_function *function, gantry_ptx_visitor *visit,
                          void *context) {
    GANTRY_TRY(gantry_ptx_scope_add(parser->scope, parser->arena, function->results));
    GANTRY_TRY(gantry_ptx_scope_add(parser->scope, parser->arena, function->parameters));
    for (gantry_ptx_seek(parser, function->body.text); parser->kind != GANTRY_PTX_END;) {
        if (gantry_ptx_accept(parser, ";")) continue;
        gantry_ptx_statement statement = {.text = parser->token, .scope = parser->scope};
        GANTRY_TRY(take_statement(parser, &statement));
        statement.text = gantry_ptx_between(statement.text.text, parser->taken);
        GANTRY_TRY(visit(context, &statement));
    }
    return GANTRY_OK;
}

gantry_status gantry_ptx_walk(const gantry_ptx_module *module, const gantry_ptx_function *function,
                              gantry_ptx_visitor *visit, void *context) {
    if (!function->body.text) return GANTRY_OK;
    gantry_arena arena = {0};
    gantry_ptx_scope scope = {.outer = module->scope};
    gantry_ptx_parser parser = {module->source, &arena, .scope = &scope, .limit = gantry_ptx_end(function->body)};
    gantry_status status = walk(&parser, function, visit, context);
    gantry_buffer_free(&parser.modifiers);
    gantry_buffer_free(&parser.operands);
    gantry_buffer_free(&parser.terms);
    gantry_arena_free(&arena);
    return status;
}
