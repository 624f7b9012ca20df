/* Declaring typedefs, variables and functions. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"
#include "model/facts.h"

typedef struct declaration {
    const gantry_specifiers *specifiers;
    gantry_declarator declarator;
    gantry_statements *list;
} declaration;

static bool is_at_file_scope(const gantry_parser *parser) {
    return parser->place.scope_depth == GANTRY_FILE_SCOPE;
}

/* What an earlier declaration at file scope made of the name, which must agree with this one; or NULL. */
static gantry_symbol *find_earlier(gantry_parser *parser, const gantry_declarator *declarator,
                                   gantry_symbol_kind kind) {
    gantry_symbol *symbol = declarator->name->word->symbol;
    while (symbol && symbol->scope_depth > GANTRY_FILE_SCOPE) symbol = symbol->shadowed;
    if (!symbol || symbol->scope_depth != GANTRY_FILE_SCOPE) return NULL;
    if (symbol->kind != kind || !gantry_types_match(parser->reader, symbol->type, declarator->type, true) ||
        (symbol->type.qualifiers ^ declarator->type.qualifiers) & GANTRY_CONST)
        gantry_parser_fail(parser, declarator->name, "'%s' was declared as something else at %s:%" PRIu32,
                           symbol->name->word->text, symbol->name->file->text, symbol->name->line);
    return symbol;
}

/* A declaration within a function can name something of the file's, and is then a constant whose value is that name. */
static void bring_into_scope(gantry_parser *parser, gantry_symbol *symbol) {
    gantry_word *name = symbol->name->word;
    if (name->symbol == symbol) return;
    if (is_at_file_scope(parser)) {
        gantry_parser_bind(parser, symbol);
        return;
    }
    gantry_symbol *alias = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_CONSTANT, symbol->name, symbol->type);
    alias->value = gantry_make_name(parser, symbol->name, symbol);
    gantry_parser_bind(parser, alias);
    if (symbol->scope_depth) return;
    /* It joins the file's scope too, beneath all that now hide it, and stays there to the end. */
    gantry_symbol *inner = alias;
    while (inner->shadowed && inner->shadowed->scope_depth > GANTRY_FILE_SCOPE) inner = inner->shadowed;
    symbol->scope_depth = GANTRY_FILE_SCOPE;
    symbol->shadowed = inner->shadowed;
    inner->shadowed = symbol;
}

static gantry_statement *add_to_file(gantry_parser *parser, gantry_statement_kind kind, gantry_symbol *symbol,
                                     const gantry_token *at) {
    return gantry_parser_add(parser, &parser->place.file, (gantry_statement){.kind = kind, .at = at, .symbol = symbol});
}

static _Noreturn void fail_defined_twice(gantry_parser *parser, const gantry_token *at, const gantry_symbol *symbol) {
    const gantry_token *first = symbol->definition->at;
    gantry_parser_fail(parser, at, "%s'%s' is defined twice; the first is at %s:%" PRIu32,
                       symbol->body && symbol->body->kernel ? "kernel " : "", at->word->text, first->file->text,
                       first->line);
}

static void declare_typedef(gantry_parser *parser, const gantry_declarator *declarator) {
    gantry_c_type type = declarator->type;
    if (declarator->attributes.alignment) type.alignment = declarator->attributes.alignment;
    const gantry_symbol *earlier = declarator->name->word->symbol;
    if (earlier && earlier->kind == GANTRY_SYMBOL_TYPEDEF && earlier->scope_depth == parser->place.scope_depth &&
        gantry_types_match(parser->reader, earlier->type, type, true))
        return;
    gantry_parser_bind(parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_TYPEDEF, declarator->name, type));
}

/* ---- Variables --------------------------------------------------------------------------------------------------- */

static void require_constant(gantry_parser *parser, const gantry_expression *value) {
    gantry_symbol *base;
    uint64_t offset;
    if (!value || value->kind == GANTRY_EXPRESSION_VENDORS) return;
    if (value->kind == GANTRY_EXPRESSION_AGGREGATE) {
        for (uint32_t i = 0; i < value->count; i++) require_constant(parser, value->operands[i]);
    } else if (!gantry_constant_address(value, &base, &offset)) {
        gantry_parser_fail(parser, value->at,
                           "the first value of a static variable, or one at file scope, must be a constant");
    }
}

static void initialize(gantry_parser *parser, gantry_symbol *variable) {
    gantry_expression *value = gantry_parse_initializer(parser, variable->type);
    if (gantry_type_has(variable->type, GANTRY_SHAPE_ARRAY) && !variable->type.bare->is_complete)
        variable->type.bare = value->type.bare;
    variable->value = value;
}

static void initialize_static(gantry_parser *parser, gantry_symbol *variable) {
    gantry_symbol *function = parser->place.function;
    parser->place.function = NULL;
    initialize(parser, variable);
    require_constant(parser, variable->value);
    parser->place.function = function;
}

gantry_symbol *gantry_parser_define_anonymous(gantry_parser *parser, gantry_expression *value, uint8_t qualifiers) {
    require_constant(parser, value);
    gantry_c_type type = {.bare = value->type.bare, .qualifiers = qualifiers, .space = GANTRY_SPACE_GLOBAL};
    gantry_symbol *variable = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_STATIC, value->at, type);
    variable->is_anonymous = true;
    variable->is_fixed = qualifiers & GANTRY_CONST;
    variable->value = value;
    variable->definition = add_to_file(parser, GANTRY_STATEMENT_DECLARATION, variable, value->at);
    return variable;
}

/* The host may set any variable at file scope that kernels can write, and a GANTRY_CONSTANT that isn't static. */
static gantry_symbol *make_static(gantry_parser *parser, const declaration *declared, bool has_value) {
    const gantry_specifiers *specifiers = declared->specifiers;
    gantry_symbol *variable =
        gantry_parser_make_symbol(parser, GANTRY_SYMBOL_STATIC, declared->declarator.name, declared->declarator.type);
    bool is_const = variable->type.qualifiers & GANTRY_CONST;
    bool is_vendors_table = is_const && has_value && parser->names_constant_memory &&
                            variable->name->word->is_in_vendor_text && !variable->type.bare->has_pointer;
    variable->is_in_function = !is_at_file_scope(parser) && !specifiers->is_extern;
    variable->is_named_to_host =
        !variable->is_in_function && (!is_const || (specifiers->is_constant && !specifiers->is_static));
    variable->is_fixed = is_const && (!variable->is_named_to_host || is_vendors_table);
    variable->type.space = is_vendors_table ? GANTRY_SPACE_CONSTANT : GANTRY_SPACE_GLOBAL;
    return variable;
}

static void declare_static(gantry_parser *parser, const declaration *declared) {
    const gantry_declarator *declarator = &declared->declarator;
    const gantry_token *name = declarator->name;
    bool has_value = gantry_parser_accept(parser, '='), is_extern = declared->specifiers->is_extern;
    bool is_files = is_at_file_scope(parser) || is_extern;
    gantry_symbol *variable = is_files ? find_earlier(parser, declarator, GANTRY_SYMBOL_STATIC) : NULL;
    if (!variable) variable = make_static(parser, declared, has_value);
    if (is_files)
        bring_into_scope(parser, variable);
    else
        gantry_parser_bind(parser, variable);
    if (declarator->type.bare->is_complete) variable->type.bare = declarator->type.bare;
    variable->alignment = (uint32_t)gantry_max(variable->alignment, declarator->attributes.alignment);

    if (has_value && variable->value) fail_defined_twice(parser, name, variable);
    gantry_statement *promise = add_to_file(parser, GANTRY_STATEMENT_PROMISE, variable, name);
    if (!has_value && (is_extern || variable->definition)) return;
    bool was_mentioned = variable->is_mentioned;
    variable->is_mentioned = false;
    if (has_value) initialize_static(parser, variable);
    gantry_parser_require_complete(parser, name, variable->type);
    if (!variable->is_mentioned) promise->kind = GANTRY_STATEMENT_BLOCK; /* an empty one */
    variable->is_mentioned |= was_mentioned;
    if (variable->definition) variable->definition->kind = GANTRY_STATEMENT_PROMISE;
    variable->definition = add_to_file(parser, GANTRY_STATEMENT_DECLARATION, variable, name);
}

static void declare_local(gantry_parser *parser, const declaration *declared) {
    const gantry_declarator *declarator = &declared->declarator;
    const gantry_token *name = declarator->name;
    if (is_at_file_scope(parser) || declared->specifiers->is_extern)
        gantry_parser_fail(parser, name,
                           "'%s' is GANTRY_LOCAL, so declare it within a group kernel or a function that one calls",
                           name->word->text);
    if (gantry_parser_code(parser) == '=')
        gantry_parser_fail(
            parser, parser->place.at,
            "'%s' is GANTRY_LOCAL, so it can't have a first value; let the items fill it, and then pass a barrier",
            name->word->text);
    if (!declarator->type.bare->size || declarator->type.bare->has_vendor_part)
        gantry_parser_fail(
            parser, name,
            "'%s' needs a size that is known here; for one that the launch gives, use gantry_scratch(item)",
            name->word->text);
    gantry_symbol *variable =
        gantry_parser_bind(parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_LOCAL, name, declarator->type));
    variable->alignment = declarator->attributes.alignment;
    gantry_parser_note_use(parser, GANTRY_USES_LOCAL_VARIABLES, name);
    gantry_parser_add(parser, declared->list,
                      (gantry_statement){.kind = GANTRY_STATEMENT_DECLARATION, .at = name, .symbol = variable});
}

static void declare_private(gantry_parser *parser, const declaration *declared) {
    const gantry_declarator *declarator = &declared->declarator;
    gantry_parser_require_unmarked(parser, declarator->name, declarator->type);
    gantry_symbol *variable = gantry_parser_bind(
        parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_PRIVATE, declarator->name, declarator->type));
    variable->type.space = GANTRY_SPACE_PRIVATE;
    variable->alignment = declarator->attributes.alignment;
    if (gantry_parser_accept(parser, '=')) initialize(parser, variable);
    gantry_parser_require_complete(parser, variable->name, variable->type);
    gantry_parser_add(
        parser, declared->list,
        (gantry_statement){.kind = GANTRY_STATEMENT_DECLARATION, .at = variable->name, .symbol = variable});
}

static void declare_variable(gantry_parser *parser, const declaration *declared) {
    const gantry_specifiers *specifiers = declared->specifiers;
    if (specifiers->kernel)
        gantry_parser_fail(parser, specifiers->kernel,
                           "cannot read this kernel; write GANTRY_KERNEL void name(gantry_item item, ...) { ... }");
    if (declared->declarator.type.space == GANTRY_SPACE_LOCAL)
        declare_local(parser, declared);
    else if (is_at_file_scope(parser) || specifiers->is_static || specifiers->is_extern)
        declare_static(parser, declared);
    else
        declare_private(parser, declared);
}

/* ---- Functions --------------------------------------------------------------------------------------------------- */

static void take_marks(gantry_body *body, const declaration *declared) {
    const gantry_specifiers *specifiers = declared->specifiers;
    if (specifiers->kernel) body->kernel = specifiers->kernel;
    if (specifiers->bounds) body->bounds = specifiers->bounds;
    if (specifiers->max_group_items) body->max_group_items = specifiers->max_group_items;
    if (specifiers->required_sub_group_size) body->required_sub_group_size = specifiers->required_sub_group_size;
    if (specifiers->required_group_size[0])
        memcpy(body->required_group_size, specifiers->required_group_size, sizeof body->required_group_size);
    body->is_never_inlined |= declared->declarator.attributes.is_never_inlined;
    body->is_always_inlined |= declared->declarator.attributes.is_always_inlined;
}

/* Gives NULL for a declaration of one of the C library's functions, which leaves the name to the language. */
static gantry_symbol *declare_function(gantry_parser *parser, const declaration *declared) {
    const gantry_declarator *declarator = &declared->declarator;
    const gantry_token *name = declarator->name;
    if (!name->word->names_a_body && gantry_parser_code(parser) != '{') {
        if (gantry_word_is_built_in(name->word) && !gantry_token_is_vendors_printing(name)) return NULL;
        if (gantry_token_is_vendors(name))
            gantry_parser_fail(parser, name, "only the device's compiler has this function");
    }
    gantry_symbol *function = find_earlier(parser, declarator, GANTRY_SYMBOL_FUNCTION);
    if (!function) {
        function = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_FUNCTION, name, declarator->type);
        if (gantry_parser_code(parser) != '{') add_to_file(parser, GANTRY_STATEMENT_PROMISE, function, name);
    }
    bring_into_scope(parser, function);
    take_marks(function->body, declared);
    return function;
}

static void define_function(gantry_parser *parser, gantry_symbol *function, const gantry_declarator *declarator) {
    const gantry_bare_type *type = declarator->type.bare;
    gantry_body *body = function->body;
    if (!is_at_file_scope(parser))
        gantry_parser_fail(parser, declarator->name, "a function can't be defined within another");
    if (function->definition) fail_defined_twice(parser, declarator->name, function);
    if (type->is_variadic) gantry_parser_fail_unportable(parser, declarator->name, "functions with '...'");
    if (!gantry_type_has(type->target, GANTRY_SHAPE_VOID))
        gantry_parser_require_complete(parser, declarator->name, type->target);

    function->type = declarator->type;
    parser->place.function = function;
    gantry_parser_open_scope(parser);
    body->parameters = gantry_parser_allocate(parser, type->member_count, sizeof(gantry_symbol *));
    for (uint32_t i = 0; i < type->member_count; i++) {
        const gantry_member *declared = &type->members[i];
        gantry_symbol *parameter = gantry_parser_make_symbol(
            parser, GANTRY_SYMBOL_PRIVATE, declared->name ? declared->name : declarator->name, declared->type);
        gantry_parser_require_complete(parser, parameter->name, parameter->type);
        parameter->type.space = GANTRY_SPACE_PRIVATE;
        parameter->is_anonymous = !declared->name;
        body->parameters[i] = declared->name ? gantry_parser_bind(parser, parameter) : parameter;
    }
    body->writes_memory = false;
    body->statements = gantry_parse_body(parser);
    gantry_parser_close_scope(parser);
    parser->place.function = NULL;
    function->definition = add_to_file(parser, GANTRY_STATEMENT_DECLARATION, function, declarator->name);
}

/* ---- Declarations ------------------------------------------------------------------------------------------------ */

void gantry_parse_static_assertion(gantry_parser *parser) {
    const gantry_token *at = parser->place.at++, *text = NULL;
    gantry_parser_expect(parser, '(');
    bool holds = gantry_parse_constant(parser, "what a static assertion tests")->bits;
    if (gantry_parser_accept(parser, ',')) text = gantry_parse_string(parser)->at;
    gantry_parser_expect(parser, ')');
    gantry_parser_expect(parser, ';');
    if (!holds)
        gantry_parser_fail(parser, at, "static assertion failed%s%s", text ? ": " : "", text ? text->word->text : "");
}

void gantry_parse_declaration(gantry_parser *parser, gantry_statements *list) {
    if (gantry_parser_code(parser) == GANTRY_WORD_STATIC_ASSERT) {
        gantry_parse_static_assertion(parser);
        return;
    }
    gantry_specifiers specifiers = gantry_parse_specifiers(parser);
    if (!gantry_type_has(specifiers.type, GANTRY_SHAPE_VENDORS) && gantry_parser_accept(parser, ';')) return;
    do {
        declaration declared = {&specifiers, gantry_parse_declarator(parser, &specifiers), list};
        if (!declared.declarator.name) gantry_parser_fail_expecting(parser, "a name");
        if (specifiers.is_typedef) {
            declare_typedef(parser, &declared.declarator);
        } else if (!gantry_type_has(declared.declarator.type, GANTRY_SHAPE_FUNCTION)) {
            declare_variable(parser, &declared);
        } else {
            gantry_symbol *function = declare_function(parser, &declared);
            if (gantry_parser_code(parser) != '{') continue;
            define_function(parser, function, &declared.declarator);
            return;
        }
    } while (gantry_parser_accept(parser, ','));
    gantry_parser_expect(parser, ';');
}
