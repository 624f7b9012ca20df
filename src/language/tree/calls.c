/* Calls of the program's own functions, by name or through a pointer, and of vendors' functions. */
#include <inttypes.h>

#include "language/tree/nodes.h"

gantry_expression **gantry_parse_arguments(gantry_parser *parser, uint32_t *count) {
    gantry_expression **arguments = NULL;
    *count = 0;
    gantry_parser_expect(parser, '(');
    if (gantry_parser_accept(parser, ')')) return arguments;
    do {
        gantry_expression *argument = gantry_parse_assignment(parser);
        GANTRY_APPEND(parser, arguments, *count, argument);
    } while (gantry_parser_accept(parser, ','));
    if (!gantry_parser_accept(parser, ')')) gantry_parser_fail_expecting(parser, "',' or ')'");
    return arguments;
}

void gantry_parser_require_count(gantry_parser *parser, const gantry_token *callee, uint32_t wanted, uint32_t given) {
    if (given != wanted)
        gantry_parser_fail(parser, callee, "'%s' takes %" PRIu32 " argument%s, and is given %" PRIu32,
                           callee->word->text, wanted, wanted == 1 ? "" : "s", given);
}

static void note_writes(gantry_parser *parser, gantry_expression *call) {
    call->effects |= GANTRY_WRITES_MEMORY;
    if (parser->place.function && !parser->place.is_unevaluated) parser->place.function->body->writes_memory = true;
}

/* The arguments have been converted. */
static gantry_expression *make_call(gantry_parser *parser, const gantry_token *at, gantry_symbol *callee,
                                    gantry_expression **arguments, uint32_t count) {
    gantry_prologue prologue = {0};
    gantry_keep_order(parser, &prologue, arguments, count);
    gantry_expression *call =
        gantry_make_node(parser, GANTRY_EXPRESSION_CALL, at, callee->type.bare->target, arguments, count);
    call->symbol = callee;
    call->effects |= GANTRY_READS_MEMORY;
    if (callee->body->writes_memory || callee == parser->place.function) note_writes(parser, call);
    gantry_parser_note_call(parser, callee, at);
    return gantry_prologue_finish(parser, &prologue, call);
}

/* C++ may take an argument by reference, or want the very array or string, so each stays as it is. */
static gantry_expression *parse_vendor_call(gantry_parser *parser, gantry_expression *callee) {
    gantry_expression **operands = NULL;
    uint32_t count = 0;
    GANTRY_APPEND(parser, operands, count, callee);
    for (parser->place.at++; !gantry_parser_accept(parser, ')');) {
        if (count > 1) gantry_parser_expect(parser, ',');
        if (parser->place.at->kind == GANTRY_TOKEN_STRING)
            gantry_parser_fail(parser, parser->place.at, "only the device's compiler can pass this string");
        gantry_expression *argument = gantry_parse_assignment(parser);
        gantry_symbol *variable = gantry_expression_variable(argument);
        if (gantry_type_has(argument->type, GANTRY_SHAPE_FUNCTION) && argument->kind == GANTRY_EXPRESSION_NAME)
            gantry_parser_note_call(parser, argument->symbol, argument->at);
        else if (gantry_type_is_half(argument->type))
            argument = gantry_make_promoted(parser, argument);
        else if (variable && variable->type.qualifiers & GANTRY_CONST)
            argument = gantry_make_value(parser, argument);
        else if (variable)
            variable->is_addressed = true;
        GANTRY_APPEND(parser, operands, count, argument);
    }
    gantry_expression *call = gantry_make_node(parser, GANTRY_EXPRESSION_VENDOR_CALL, callee->at,
                                               GANTRY_BASIC(parser, VENDORS), operands, count);
    call->effects = GANTRY_ANY_EFFECT;
    return call;
}

/* A call through a pointer goes to a dispatcher, which takes the pointer first and calls whichever function that is. */
static gantry_symbol *find_dispatcher(gantry_parser *parser, const gantry_token *at, gantry_c_type pointer) {
    gantry_parser_spend(parser, parser->dispatcher_count / 8, 0);
    for (uint32_t i = 0; i < parser->dispatcher_count; i++)
        if (parser->dispatchers[i]->type.bare->members[0].type.bare == pointer.bare) return parser->dispatchers[i];
    const gantry_bare_type *callee = pointer.bare->target.bare;
    gantry_bare_type type = {.shape = GANTRY_SHAPE_FUNCTION, .target = callee->target};
    GANTRY_APPEND(parser, type.members, type.member_count, (gantry_member){.type = gantry_type_unqualified(pointer)});
    for (uint32_t i = 0; i < callee->member_count; i++)
        GANTRY_APPEND(parser, type.members, type.member_count, callee->members[i]);
    gantry_symbol *dispatcher =
        gantry_parser_make_symbol(parser, GANTRY_SYMBOL_FUNCTION, at, gantry_make_type(parser, type));
    dispatcher->is_anonymous = true;
    GANTRY_APPEND(parser, parser->dispatchers, parser->dispatcher_count, dispatcher);
    return dispatcher;
}

gantry_expression *gantry_parse_call(gantry_parser *parser, gantry_expression *callee) {
    if (callee->kind == GANTRY_EXPRESSION_BUILT_IN) return gantry_parse_built_in(parser, callee->at);
    if (gantry_type_has(callee->type, GANTRY_SHAPE_VENDORS)) return parse_vendor_call(parser, callee);
    const gantry_token *at = callee->at;
    bool is_direct = callee->kind == GANTRY_EXPRESSION_NAME && callee->symbol->kind == GANTRY_SYMBOL_FUNCTION;
    gantry_expression *pointer = is_direct ? NULL : gantry_make_value(parser, callee);
    if (!is_direct && !gantry_type_points_to(pointer->type, GANTRY_SHAPE_FUNCTION))
        gantry_parser_fail(parser, parser->place.at, "only a function can be called, and this is '%s'",
                           GANTRY_SPELL(callee->type));
    const gantry_bare_type *type = is_direct ? callee->type.bare : pointer->type.bare->target.bare;
    if (type->is_variadic) gantry_parser_fail_unportable(parser, at, "functions with '...'");
    if (!gantry_type_has(type->target, GANTRY_SHAPE_VOID)) gantry_parser_require_complete(parser, at, type->target);

    uint32_t count;
    gantry_expression **given = gantry_parse_arguments(parser, &count);
    gantry_parser_require_count(parser, at, type->member_count, count);
    gantry_expression **arguments = gantry_parser_allocate(parser, count + 1, sizeof(gantry_expression *));
    for (uint32_t i = 0; i < count; i++)
        arguments[i + 1] = gantry_make_converted(parser, given[i], type->members[i].type, "the call");
    if (is_direct) return make_call(parser, at, callee->symbol, arguments + 1, count);
    arguments[0] = pointer;
    gantry_symbol *dispatcher = find_dispatcher(parser, at, pointer->type);
    gantry_parser_add(parser, &parser->place.file,
                      (gantry_statement){.kind = GANTRY_STATEMENT_PROMISE, .at = at, .symbol = dispatcher});
    return make_call(parser, at, dispatcher, arguments, count + 1);
}

/* if (pointer == function) return function(arguments); */
static void add_choice(gantry_parser *parser, gantry_statements *list, const gantry_symbol *dispatcher,
                       gantry_symbol *function) {
    const gantry_token *at = dispatcher->name;
    const gantry_bare_type *type = function->type.bare;
    gantry_symbol **parameters = dispatcher->body->parameters;
    gantry_expression **arguments = gantry_parser_allocate(parser, type->member_count, sizeof(gantry_expression *));
    for (uint32_t i = 0; i < type->member_count; i++)
        arguments[i] =
            gantry_make_cast(parser, at, gantry_make_name(parser, at, parameters[i + 1]), type->members[i].type);
    gantry_expression *result = gantry_make_cast(
        parser, at, make_call(parser, at, function, arguments, type->member_count), dispatcher->type.bare->target);
    gantry_expression *matches =
        gantry_make_binary(parser, at, GANTRY_WORD_EQUAL, gantry_make_name(parser, at, parameters[0]),
                           gantry_make_integer(parser, at, parameters[0]->type, function->body->address));
    gantry_statement *leave =
        gantry_parser_add(parser, &(gantry_statements){0},
                          (gantry_statement){.kind = GANTRY_STATEMENT_RETURN, .at = at, .expression = result});
    gantry_parser_add(parser, list,
                      (gantry_statement){.kind = GANTRY_STATEMENT_IF, .at = at, .expression = matches, .body = leave});
}

void gantry_parser_define_dispatchers(gantry_parser *parser) {
    for (uint32_t i = 0; i < parser->dispatcher_count; i++) {
        gantry_symbol *dispatcher = parser->place.function = parser->dispatchers[i];
        const gantry_bare_type *type = dispatcher->type.bare;
        gantry_body *body = dispatcher->body;
        gantry_statements list = {0};
        body->parameters = gantry_parser_allocate(parser, type->member_count, sizeof(gantry_symbol *));
        for (uint32_t j = 0; j < type->member_count; j++) {
            body->parameters[j] =
                gantry_parser_make_symbol(parser, GANTRY_SYMBOL_PRIVATE, dispatcher->name, type->members[j].type);
            body->parameters[j]->is_anonymous = true;
        }
        gantry_parser_spend(parser, parser->pointed_to_count, 0);
        for (uint32_t j = 0; j < parser->pointed_to_count; j++)
            if (gantry_types_match(parser->reader, parser->pointed_to[j]->type, type->members[0].type.bare->target,
                                   false))
                add_choice(parser, &list, dispatcher, parser->pointed_to[j]);
        body->statements = list.first;
        dispatcher->definition = gantry_parser_add(
            parser, &parser->place.file,
            (gantry_statement){.kind = GANTRY_STATEMENT_DECLARATION, .at = dispatcher->name, .symbol = dispatcher});
    }
}
