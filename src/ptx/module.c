/* Parses all of a module but its functions' bodies. */
#include "base/text.h"
#include "ptx/parser.h"

static gantry_ptx_parser begin(const gantry_source *source) {
    gantry_ptx_parser parser = {source, .limit = source->data + source->size};
    gantry_ptx_seek(&parser, source->data + gantry_byte_order_mark(source->data));
    return parser;
}

bool gantry_ptx_is_module(const gantry_source *source) {
    return source->size && gantry_ptx_is(begin(source).token, ".version");
}

/* Reads up to four digits, and moves past them. */
static uint32_t read_digits(const char **at) {
    uint32_t value = 0;
    for (int i = 0; i < 4 && **at >= '0' && **at <= '9'; i++) value = 10 * value + (uint32_t)(*(*at)++ - '0');
    return value;
}

static gantry_status take_header(gantry_ptx_parser *parser, gantry_ptx_module *module) {
    const char *start = parser->token.text;
    if (!gantry_ptx_accept(parser, ".version")) return GANTRY_PTX_EXPECTED_NEXT(parser, ".version");
    const char *at = parser->token.text;
    uint32_t major = read_digits(&at);
    if (major == 0 || *at++ != '.') return GANTRY_PTX_EXPECTED_NEXT(parser, "a version such as 8.7");
    module->version = 10 * major + read_digits(&at);
    gantry_ptx_take(parser);

    if (!gantry_ptx_accept(parser, ".target")) return GANTRY_PTX_EXPECTED_NEXT(parser, ".target");
    const char *before = NULL;
    do {
        gantry_ptx_span target;
        GANTRY_TRY(gantry_ptx_take_name(parser, &target));
        if (before && gantry_ptx_is(target, "debug")) module->debug_option = gantry_ptx_between(before, parser->taken);
        before = parser->taken;
        if (!gantry_ptx_starts(target, "sm_") && !gantry_ptx_starts(target, "compute_")) continue;
        at = strchr(target.text, '_') + 1;
        module->architecture = read_digits(&at);
    } while (gantry_ptx_accept(parser, ","));
    if (gantry_ptx_accept(parser, ".address_size")) gantry_ptx_take(parser);
    module->header = gantry_ptx_between(start, parser->taken);
    return GANTRY_OK;
}

static gantry_status take_function(gantry_ptx_parser *parser, gantry_ptx_module *module, bool is_external,
                                   gantry_ptx_statement *statement) {
    gantry_ptx_function *function;
    statement->kind = GANTRY_PTX_FUNCTION;
    statement->name = gantry_ptx_take(parser);
    GANTRY_TRY(gantry_ptx_take_signature(parser, &function));
    statement->function = function;
    function->is_kernel = gantry_ptx_is(statement->name, ".entry");
    function->is_external = is_external;

    uint32_t count = module->function_names.count, number;
    gantry_ptx_span name = function->name;
    GANTRY_TRY(gantry_name_index_add(&module->function_names, parser->arena, name.text, name.length, &number));
    if (number == count) GANTRY_TRY(GANTRY_ARENA_APPEND(parser->arena, module->functions, count, function));
    if (gantry_ptx_accept(parser, ";")) return GANTRY_OK;
    if (module->functions[number]->body.text) return GANTRY_PTX_EXPECTED_NEXT(parser, "one body for each function");
    module->functions[number] = function;
    return gantry_ptx_take_block(parser, &function->body);
}

static gantry_status take_alias(gantry_ptx_parser *parser, const gantry_ptx_module *module) {
    gantry_ptx_span alias, target;
    GANTRY_TRY(gantry_ptx_take_name(parser, &alias));
    gantry_ptx_accept(parser, ",");
    GANTRY_TRY(gantry_ptx_take_name(parser, &target));
    uint32_t number;
    if (gantry_name_index_find(&module->function_names, alias.text, alias.length, &number))
        module->functions[number]->alias = target;
    return GANTRY_OK;
}

static gantry_status take_statement(gantry_ptx_parser *parser, gantry_ptx_module *module,
                                    gantry_ptx_statement *statement) {
    bool is_external;
    GANTRY_TRY(gantry_ptx_take_declaration(parser, statement, &is_external));
    if (statement->kind) return GANTRY_OK;
    if (GANTRY_PTX_IS_ANY(parser->token, ".entry", ".func"))
        return take_function(parser, module, is_external, statement);
    if (gantry_ptx_accept(parser, ".alias")) return take_alias(parser, module);
    if (gantry_ptx_at(parser, "{")) return gantry_ptx_take_block(parser, &(gantry_ptx_span){0});
    if (gantry_ptx_at(parser, "}")) return GANTRY_PTX_EXPECTED_NEXT(parser, "a declaration");
    gantry_ptx_take(parser);
    return GANTRY_OK;
}

gantry_status gantry_ptx_parse(const gantry_source *source, gantry_arena *arena, gantry_ptx_module *module) {
    *module = (gantry_ptx_module){source, .scope = gantry_arena_allocate(arena, 1, sizeof *module->scope)};
    if (!module->scope) return GANTRY_FAIL_MEMORY();
    gantry_ptx_parser parser = begin(source);
    parser.arena = arena;
    parser.scope = module->scope;
    GANTRY_TRY(take_header(&parser, module));
    for (const gantry_ptx_statement **link = &module->statements; parser.kind != GANTRY_PTX_END;) {
        gantry_ptx_statement statement = {.text = parser.token, .scope = module->scope};
        GANTRY_TRY(take_statement(&parser, module, &statement));
        if (!statement.kind) continue;
        statement.text = gantry_ptx_between(statement.text.text, parser.taken);
        gantry_ptx_statement *kept;
        GANTRY_TRY(gantry_ptx_keep(&parser, &statement, sizeof statement, &kept));
        *link = kept;
        link = &kept->next;
    }
    return GANTRY_OK;
}
