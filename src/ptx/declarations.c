/* Parses variables, signatures and debugging information, which stand in a module and in its bodies alike. */
#include "base/numbers.h"
#include "ptx/parser.h"

enum { SPARE_BYTES = 32 << 20, KEPT_BYTES_PER_BYTE = 8 };

gantry_status gantry_ptx_keep(gantry_ptx_parser *parser, const void *value, size_t size, void *copy) {
    parser->kept_bytes += size;
    if (parser->kept_bytes > SPARE_BYTES + KEPT_BYTES_PER_BYTE * parser->source->size)
        return GANTRY_PTX_EXPECTED_NEXT(parser, "fewer declarations in a file of this size");
    void *kept = gantry_arena_allocate(parser->arena, 1, size);
    if (!kept) return GANTRY_FAIL_MEMORY();
    memcpy(kept, value, size);
    memcpy(copy, &kept, sizeof kept);
    return GANTRY_OK;
}

gantry_status gantry_ptx_take_name(gantry_ptx_parser *parser, gantry_ptx_span *name) {
    if (parser->kind != GANTRY_PTX_NAME) return GANTRY_PTX_EXPECTED_NEXT(parser, "a name");
    *name = gantry_ptx_take(parser);
    return GANTRY_OK;
}

static gantry_status take_count(gantry_ptx_parser *parser, uint32_t *count) {
    uint64_t value;
    if (!gantry_ptx_integer(parser->token, &value) || value == 0 || value > UINT32_MAX)
        return GANTRY_PTX_EXPECTED_NEXT(parser, "a positive 32-bit number");
    gantry_ptx_take(parser);
    *count = (uint32_t)value;
    return GANTRY_OK;
}

/* Skips a bracketed list, if one is next. */
static gantry_status skip_list(gantry_ptx_parser *parser, const char *open, const char *close) {
    for (size_t depth = gantry_ptx_accept(parser, open); depth > 0; gantry_ptx_take(parser)) {
        if (parser->kind == GANTRY_PTX_END) return GANTRY_PTX_EXPECTED_NEXT(parser, "a closing bracket");
        if (gantry_ptx_at(parser, open)) depth++;
        if (gantry_ptx_at(parser, close)) depth--;
    }
    return GANTRY_OK;
}

/* ---- Variables --------------------------------------------------------------------------------------------------- */

static bool is_space(gantry_ptx_span word) {
    return GANTRY_PTX_IS_ANY(word, ".reg", ".param", ".global", ".shared", ".local", ".const");
}

/* [.align N] .space [.attribute(...)] [.align N] [.vN] .type [.ptr [.space] [.align N]], where the second alignment is
 * that of what is pointed to. */
static gantry_status take_type(gantry_ptx_parser *parser, gantry_ptx_variable *variable) {
    const char *start = parser->token.text;
    variable->elements = 1;
    while (parser->kind == GANTRY_PTX_DOTTED || (variable->is_pointer && parser->kind == GANTRY_PTX_NUMBER)) {
        gantry_ptx_span word = gantry_ptx_take(parser);
        variable->is_pointer |= gantry_ptx_is(word, ".ptr");
        if (variable->is_pointer) continue;
        if (is_space(word)) {
            variable->space = word;
        } else if (gantry_ptx_is(word, ".align")) {
            GANTRY_TRY(take_count(parser, &variable->alignment));
            variable->alignment_text = gantry_ptx_between(word.text, parser->taken);
        } else if (gantry_ptx_is(word, ".attribute")) {
            GANTRY_TRY(skip_list(parser, "(", ")"));
        } else if (GANTRY_PTX_IS_ANY(word, ".v2", ".v4", ".v8")) {
            variable->elements = (uint64_t)(word.text[2] - '0');
        } else {
            variable->type = word;
        }
    }
    if (!variable->space.length) return GANTRY_PTX_EXPECTED(parser->source, start, "a space such as .param");
    return variable->type.length ? GANTRY_OK : GANTRY_PTX_EXPECTED_NEXT(parser, "a type");
}

static gantry_status take_extent(gantry_ptx_parser *parser, gantry_ptx_variable *variable) {
    gantry_ptx_parser inside = *parser;
    uint64_t count = 0;
    gantry_ptx_take(&inside);
    variable->is_array = true;
    variable->is_unsized |= gantry_ptx_at(&inside, "]") || gantry_ptx_at(&inside, "0");
    if (!gantry_ptx_integer(gantry_ptx_take(&inside), &count) || !gantry_ptx_at(&inside, "]")) count = 0;
    variable->elements = gantry_saturating_multiply(variable->elements, count);
    return skip_list(parser, "[", "]");
}

static gantry_status take_initializer(gantry_ptx_parser *parser, gantry_ptx_span *initializer) {
    const char *start = parser->taken;
    while (parser->kind != GANTRY_PTX_END && !GANTRY_PTX_IS_ANY(parser->token, ",", ";")) {
        if (gantry_ptx_at(parser, "{"))
            GANTRY_TRY(gantry_ptx_take_block(parser, initializer));
        else
            gantry_ptx_take(parser);
    }
    *initializer = gantry_ptx_between(start, parser->taken);
    return GANTRY_OK;
}

/* Takes one from its name on, and adds it at `*link`, which it moves on. */
static gantry_status take_variable(gantry_ptx_parser *parser, gantry_ptx_variable type,
                                   const gantry_ptx_variable ***link) {
    gantry_ptx_variable *variable;
    GANTRY_TRY(gantry_ptx_keep(parser, &type, sizeof type, &variable));
    **link = variable;
    *link = &variable->next;
    GANTRY_TRY(gantry_ptx_take_name(parser, &variable->name));
    if (gantry_ptx_accept(parser, "<")) {
        uint64_t count;
        if (gantry_ptx_integer(gantry_ptx_take(parser), &count)) variable->numbered = gantry_saturate_32(count);
        if (!gantry_ptx_accept(parser, ">")) return GANTRY_PTX_EXPECTED_NEXT(parser, "'>'");
    }
    while (gantry_ptx_at(parser, "[")) GANTRY_TRY(take_extent(parser, variable));
    return gantry_ptx_accept(parser, "=") ? take_initializer(parser, &variable->initializer) : GANTRY_OK;
}

static gantry_status take_variables(gantry_ptx_parser *parser, bool is_external, gantry_ptx_statement *statement) {
    gantry_ptx_variable type = {.is_external = is_external};
    const gantry_ptx_variable **link = &statement->variables;
    statement->kind = GANTRY_PTX_DECLARATION;
    GANTRY_TRY(take_type(parser, &type));
    do GANTRY_TRY(take_variable(parser, type, &link));
    while (gantry_ptx_accept(parser, ","));
    if (!gantry_ptx_accept(parser, ";")) return GANTRY_PTX_EXPECTED_NEXT(parser, "',' or ';'");
    return gantry_ptx_scope_add(parser->scope, parser->arena, statement->variables);
}

/* ---- Signatures -------------------------------------------------------------------------------------------------- */

static gantry_status take_parameters(gantry_ptx_parser *parser, const gantry_ptx_variable **link,
                                     gantry_ptx_span *inside) {
    if (!gantry_ptx_accept(parser, "(")) return GANTRY_OK;
    const char *start = parser->taken;
    for (bool more = !gantry_ptx_at(parser, ")"); more; more = gantry_ptx_accept(parser, ",")) {
        gantry_ptx_variable type = {0};
        GANTRY_TRY(take_type(parser, &type));
        GANTRY_TRY(take_variable(parser, type, &link));
    }
    *inside = gantry_ptx_between(start, parser->token.text);
    return gantry_ptx_accept(parser, ")") ? GANTRY_OK : GANTRY_PTX_EXPECTED_NEXT(parser, "',' or ')'");
}

static gantry_status take_sizes(gantry_ptx_parser *parser, uint32_t sizes[3]) {
    sizes[1] = sizes[2] = 1;
    GANTRY_TRY(take_count(parser, &sizes[0]));
    for (int i = 1; i < 3 && gantry_ptx_accept(parser, ","); i++) GANTRY_TRY(take_count(parser, &sizes[i]));
    return GANTRY_OK;
}

static gantry_status take_attribute(gantry_ptx_parser *parser, gantry_ptx_function *function) {
    gantry_ptx_span attribute = gantry_ptx_take(parser);
    if (gantry_ptx_is(attribute, ".maxntid")) return take_sizes(parser, function->max_group_size);
    if (gantry_ptx_is(attribute, ".reqntid")) return take_sizes(parser, function->required_group_size);
    if (gantry_ptx_is(attribute, ".reqnctapercluster")) return take_sizes(parser, function->required_cluster_size);
    if (gantry_ptx_is(attribute, ".maxclusterrank")) return take_count(parser, &function->max_cluster_groups);
    function->explicit_cluster |= gantry_ptx_is(attribute, ".explicitcluster");
    while (parser->kind == GANTRY_PTX_NUMBER || parser->kind == GANTRY_PTX_STRING || gantry_ptx_at(parser, ","))
        gantry_ptx_take(parser);
    if (gantry_ptx_is(attribute, ".pragma")) gantry_ptx_accept(parser, ";");
    return GANTRY_OK;
}

/* [.attribute(...)] [(results)] name [(parameters)] attributes */
gantry_status gantry_ptx_take_signature(gantry_ptx_parser *parser, gantry_ptx_function **function) {
    GANTRY_TRY(gantry_ptx_keep(parser, &(gantry_ptx_function){0}, sizeof **function, function));
    gantry_ptx_function *made = *function;
    if (gantry_ptx_accept(parser, ".attribute")) GANTRY_TRY(skip_list(parser, "(", ")"));
    GANTRY_TRY(take_parameters(parser, &made->results, &(gantry_ptx_span){0}));
    GANTRY_TRY(gantry_ptx_take_name(parser, &made->name));
    GANTRY_TRY(take_parameters(parser, &made->parameters, &made->parameter_list));
    for (const gantry_ptx_variable *parameter = made->parameters; parameter; parameter = parameter->next)
        made->is_variadic = parameter->is_unsized;
    while (parser->kind == GANTRY_PTX_DOTTED) GANTRY_TRY(take_attribute(parser, made));
    return GANTRY_PTX_IS_ANY(parser->token, "{", ";") ? GANTRY_OK : GANTRY_PTX_EXPECTED_NEXT(parser, "'{' or ';'");
}

/* ---- Debugging information, which has no semicolons -------------------------------------------------------------- */

static uint64_t take_number(gantry_ptx_parser *parser) {
    uint64_t value;
    return parser->kind == GANTRY_PTX_NUMBER && gantry_ptx_integer(gantry_ptx_take(parser), &value) ? value : 0;
}

static void take_position(gantry_ptx_parser *parser, gantry_ptx_position *position) {
    position->file = take_number(parser);
    position->line = take_number(parser);
    take_number(parser);
}

/* .loc file line column, function_name label+offset, inlined_at file line column
 * .file number "path", time, size
 * .section name { ... } */
static gantry_status take_debug(gantry_ptx_parser *parser, gantry_ptx_statement *statement) {
    statement->kind = GANTRY_PTX_DEBUG;
    statement->name = gantry_ptx_take(parser);
    if (gantry_ptx_is(statement->name, ".section")) {
        while (parser->kind != GANTRY_PTX_END && !GANTRY_PTX_IS_ANY(parser->token, "{", ";")) gantry_ptx_take(parser);
        return gantry_ptx_at(parser, "{") ? gantry_ptx_take_block(parser, &(gantry_ptx_span){0}) : GANTRY_OK;
    }
    bool is_file = gantry_ptx_is(statement->name, ".file");
    if (is_file)
        statement->file = take_number(parser);
    else
        take_position(parser, &statement->position);
    if (is_file && parser->kind == GANTRY_PTX_STRING) {
        gantry_ptx_span string = gantry_ptx_take(parser);
        if (string.length >= 2) statement->path = (gantry_ptx_span){string.text + 1, string.length - 2};
    }
    while (gantry_ptx_accept(parser, ",") || gantry_ptx_accept(parser, "+")) {
        if (gantry_ptx_accept(parser, "function_name")) gantry_ptx_take(parser);
        if (!is_file && gantry_ptx_accept(parser, "inlined_at")) take_position(parser, &statement->inlined_at);
        take_number(parser);
    }
    return GANTRY_OK;
}

gantry_status gantry_ptx_take_declaration(gantry_ptx_parser *parser, gantry_ptx_statement *statement,
                                          bool *is_external) {
    if (GANTRY_PTX_IS_ANY(parser->token, ".loc", ".file", ".section")) return take_debug(parser, statement);
    *is_external = false;
    while (GANTRY_PTX_IS_ANY(parser->token, ".extern", ".visible", ".weak", ".common"))
        *is_external |= gantry_ptx_is(gantry_ptx_take(parser), ".extern");
    if (!is_space(parser->token) && !gantry_ptx_at(parser, ".align")) return GANTRY_OK;
    return take_variables(parser, *is_external, statement);
}
