/* Statements are parsed only far enough to know the scope of each name, so that a local variable is never taken for the
 * function whose name it shares. Expressions are only searched, for names and for uses of memory. */
#include "language/scanner.h"

#include <inttypes.h>

#include "base/numbers.h"
#include "language/accesses.h"
#include "language/atomics.h"
#include "language/kernels.h"

typedef struct scanner {
    gantry_parser parser;
    gantry_calls calls;
    gantry_node *caller; /* the function or variable at file scope that is being read */
    gantry_arena *arena;
    gantry_program_facts *facts;
    gantry_buffer parameters; /* of gantry_parameter, for the function that is being read */

    const gantry_token *statement; /* the start of the latest one */
    bool has_stored;               /* on some path from the function's start to the cursor */
    bool is_in_loop;
    bool has_skipped_code;
} scanner;

static void scan_statement(scanner *state);

static bool begins_function(const gantry_token *token) {
    return gantry_token_code(token) == GANTRY_CODE_KERNEL || gantry_token_code(token) == GANTRY_CODE_FUNCTION;
}

static void scan_block(scanner *state) {
    gantry_parser *parser = &state->parser;
    gantry_token *closing = parser->at + parser->at->span;
    gantry_parser_open_scope(parser);
    for (parser->at++; !gantry_parser_is_done(parser);) scan_statement(state);
    gantry_parser_close_scope(parser);
    parser->at = closing + 1;
}

static void note_memory(scanner *state, bool is_private_memory) {
    if (is_private_memory) state->caller->uses |= GANTRY_USES_PRIVATE_MEMORY;
}

static void note_accesses(scanner *state, const gantry_token *token) {
    note_memory(state, gantry_token_makes_memory(token));
    bool stores = gantry_token_stores(token, state->statement);
    /* The paths that a goto makes are not followed. */
    if ((stores && (state->has_stored || state->is_in_loop)) || gantry_token_code(token) == GANTRY_CODE_GOTO)
        state->caller->uses |= GANTRY_USES_SEVERAL_STORES;
    state->has_stored |= stores;
    state->caller->stores |= stores;
}

/* For a loop, or anything else whose paths are not followed: what is in it may run many times, or not at all. */
static void scan_as_loop(scanner *state, void (*scan)(scanner *state)) {
    bool was_in_loop = state->is_in_loop, had_stored = state->has_stored;
    state->is_in_loop = true;
    scan(state);
    state->is_in_loop = was_in_loop;
    state->has_stored |= had_stored;
}

/* Passes one token of an expression, or all of a bracketed run, and notes what it mentions. */
static void scan_operand(scanner *state) {
    gantry_parser *parser = &state->parser;
    const gantry_token *last = parser->at + parser->at->span;
    while (parser->at <= last && parser->reader->status == GANTRY_OK) {
        const gantry_token *token = parser->at++;
        const gantry_symbol *symbol = token->word->symbol;
        int code = gantry_token_code(token), next = gantry_parser_code(parser);
        if (parser->scope_depth > 0) note_accesses(state, token);
        if (symbol && symbol->is_shared_by_all && gantry_token_may_write(token))
            gantry_reader_record(parser->reader, token,
                                 "'%s' is static, so all groups would share one copy, and this may write it. For an "
                                 "item's own variable, leave out 'static'; for a group's, use scratch; and for a "
                                 "table, add 'const'",
                                 token->word->text);
        if (code == '(' && next == '{') {
            scan_as_loop(state, scan_block); /* a statement expression, which every device's compiler takes */
        } else if (code == GANTRY_CODE_OFFSETOF && next == '(') {
            gantry_parser_skip(parser);
        } else if (gantry_token_is_identifier(token) && !gantry_token_is_in_other_name_space(token) &&
                   (!symbol || symbol->kind == GANTRY_SYMBOL_GLOBAL)) {
            gantry_calls_add(&state->calls, state->caller, token);
        }
    }
}

/* Stops at a semicolon or at `code`. It also stops before a function, so that a missing semicolon hides no kernel. */
static void scan_until(scanner *state, int code) {
    gantry_parser *parser = &state->parser;
    while (!gantry_parser_is_done(parser) && gantry_parser_code(parser) != ';' && gantry_parser_code(parser) != code &&
           !(parser->scope_depth == 0 && begins_function(parser->at)))
        scan_operand(state);
}

static void declare(scanner *state, const gantry_specifiers *specifiers, const gantry_declarator *declarator) {
    gantry_parser *parser = &state->parser;
    gantry_c_type type = declarator->type;
    gantry_symbol_kind kind = GANTRY_SYMBOL_TYPEDEF;
    if (specifiers->is_typedef) {
        if (declarator->attributes.alignment) type.alignment = declarator->attributes.alignment;
        if (declarator->attributes.unreadable)
            type = gantry_type_opaque(parser->reader, GANTRY_UNREADABLE_ATTRIBUTE, declarator->attributes.unreadable);
    } else {
        gantry_check_not_local(parser, declarator);
        bool is_global = parser->scope_depth == 0 || type.bare->shape == GANTRY_SHAPE_FUNCTION;
        kind = is_global ? GANTRY_SYMBOL_GLOBAL : GANTRY_SYMBOL_LOCAL;
    }
    gantry_parser_declare(parser, declarator->name->word, kind, type);
}

static void note_variable(scanner *state, const gantry_declarator *declarator) {
    gantry_node *owner = state->caller;
    owner->private_bytes = gantry_saturating_add(owner->private_bytes, gantry_type_layout(declarator->type).size);
    note_memory(state, gantry_type_is_memory(declarator->type) || declarator->attributes.unreadable);
}

/* One that isn't const may yet be only read, so it is judged at each mention. */
static void note_static(scanner *state, const gantry_declarator *declarator) {
    gantry_symbol *symbol = declarator->name->word->symbol;
    if (symbol && state->parser.reader->status == GANTRY_OK) symbol->is_shared_by_all = !declarator->type.is_const;
}

/* Stops before the semicolon, or at what it doesn't understand. */
static void scan_local_declaration(scanner *state) {
    gantry_parser *parser = &state->parser;
    const gantry_token *first = parser->at;
    gantry_specifiers specifiers;
    gantry_parse_specifiers(parser, &specifiers);
    bool is_static = false;
    for (; first < parser->at; first += first->span + 1) is_static |= gantry_token_is(first, "static");
    do {
        gantry_token *start = parser->at;
        gantry_declarator declarator;
        if (!gantry_parse_declarator(parser, &specifiers, &declarator) || !declarator.has_name) {
            note_memory(state, gantry_token_code(start) != ';');
            parser->at = start;
            return;
        }
        declare(state, &specifiers, &declarator);
        if (is_static && !specifiers.is_typedef) note_static(state, &declarator);
        if (is_static || specifiers.is_typedef)
            note_memory(state, gantry_type_is_memory(declarator.type));
        else
            note_variable(state, &declarator);
        gantry_parser_accept(parser, '=');
        scan_until(state, ',');
    } while (gantry_parser_accept(parser, ','));
}

/* A declaration or an expression, with its semicolon. Two names in a row declare something of an unknown type. */
static void scan_simple_statement(scanner *state) {
    gantry_parser *parser = &state->parser;
    state->statement = parser->at;
    bool returns = gantry_parser_code(parser) == GANTRY_CODE_RETURN;
    if (gantry_begins_type(parser->at) ||
        (gantry_token_is_identifier(parser->at) && gantry_token_is_identifier(parser->at + 1)))
        scan_local_declaration(state);
    scan_until(state, ';');
    gantry_parser_accept(parser, ';');
    if (returns) state->has_stored = false;
}

static void scan_for(scanner *state) {
    gantry_parser *parser = &state->parser;
    gantry_parser_open_scope(parser);
    if (gantry_parser_code(parser) == '(') {
        gantry_token *closing = parser->at + parser->at->span;
        for (parser->at++; !gantry_parser_is_done(parser);) scan_simple_statement(state);
        parser->at = closing + 1;
    }
    scan_statement(state);
    gantry_parser_close_scope(parser);
}

static void scan_condition(scanner *state) {
    if (gantry_parser_code(&state->parser) == '(') scan_operand(state);
}

static void scan_condition_and_body(scanner *state) {
    scan_condition(state);
    scan_statement(state);
}

static void scan_do(scanner *state) {
    scan_statement(state);
    if (gantry_parser_accept(&state->parser, GANTRY_CODE_WHILE)) scan_condition_and_body(state);
}

/* A chain of `else if` is a loop here, as it can be longer than the limit on nesting. */
static void scan_if(scanner *state) {
    bool has_else, branch_has_stored = false;
    do {
        scan_condition(state);
        bool had_stored = state->has_stored;
        scan_statement(state);
        branch_has_stored |= state->has_stored;
        state->has_stored = had_stored;
        has_else = gantry_parser_accept(&state->parser, GANTRY_CODE_ELSE);
    } while (has_else && gantry_parser_accept(&state->parser, GANTRY_CODE_IF));
    if (has_else) scan_statement(state);
    state->has_stored |= branch_has_stored;
}

static void skip_labels(gantry_parser *parser) {
    for (;;) {
        if (gantry_parser_accept(parser, GANTRY_CODE_CASE))
            gantry_parser_skip_past(parser, ':');
        else if (gantry_token_is_identifier(parser->at) && gantry_token_code(parser->at + 1) == ':')
            parser->at += 2;
        else
            return;
    }
}

static void scan_statement(scanner *state) {
    gantry_parser *parser = &state->parser;
    if (!gantry_reader_enter(parser->reader, parser->at)) return;
    skip_labels(parser);
    if (gantry_parser_code(parser) == '{') {
        scan_block(state);
    } else if (gantry_parser_accept(parser, GANTRY_CODE_IF)) {
        scan_if(state);
    } else if (gantry_parser_accept(parser, GANTRY_CODE_FOR)) {
        scan_as_loop(state, scan_for);
    } else if (gantry_parser_accept(parser, GANTRY_CODE_WHILE) || gantry_parser_accept(parser, GANTRY_CODE_SWITCH)) {
        scan_as_loop(state, scan_condition_and_body);
    } else if (gantry_parser_accept(parser, GANTRY_CODE_DO)) {
        scan_as_loop(state, scan_do);
    } else {
        scan_simple_statement(state);
    }
    gantry_reader_leave(parser->reader);
}

/* Declares the parameters in the list that `opening` begins, and keeps them in `state->parameters`. */
static bool scan_parameters(scanner *state, gantry_token *opening) {
    gantry_parser *parser = &state->parser;
    gantry_buffer_truncate(&state->parameters, 0);
    for (parser->at = opening + 1; !gantry_parser_is_done(parser); gantry_parser_skip_past(parser, ',')) {
        gantry_parameter parameter = {.first = parser->at};
        gantry_declarator *declarator = &parameter.declarator;
        gantry_specifiers specifiers;
        gantry_parse_specifiers(parser, &specifiers);
        bool ok = gantry_parse_declarator(parser, &specifiers, declarator);
        parameter.end = parser->at;
        parameter.is_understood = ok && (gantry_parser_code(parser) == ',' || gantry_parser_code(parser) == ')');
        declarator->type = gantry_type_decay(parser->reader, declarator->type);
        gantry_check_not_local(parser, declarator);
        note_variable(state, declarator);
        if (declarator->has_name)
            gantry_parser_declare(parser, declarator->name->word, GANTRY_SYMBOL_LOCAL, declarator->type);
        gantry_buffer_append(&state->parameters, &parameter, sizeof parameter);
    }
    return gantry_reader_check(parser->reader, &state->parameters) && parser->reader->status == GANTRY_OK;
}

static bool add_kernel(scanner *state, const gantry_declarator *function) {
    gantry_reader *reader = state->parser.reader;
    gantry_program_facts *facts = state->facts;
    const gantry_token *earlier = state->caller->definition;
    if (earlier)
        return GANTRY_REFUSE(reader, function->name, "kernel '%s' is defined twice; the first is at %s:%" PRIu32,
                             earlier->word->text, earlier->file->text, earlier->line);
    facts->kernels = gantry_arena_grow(state->arena, facts->kernels, facts->kernel_count, sizeof *facts->kernels);
    if (!facts->kernels) {
        gantry_reader_record_memory(reader);
        return false;
    }
    const gantry_parameter *parameters = (const gantry_parameter *)(void *)state->parameters.data;
    return gantry_kernel_describe(&state->parser, function, &state->caller->marks, parameters,
                                  state->parameters.size / sizeof *parameters, state->arena,
                                  &facts->kernels[facts->kernel_count++]);
}

static void scan_function(scanner *state, const gantry_declarator *function) {
    gantry_parser *parser = &state->parser;
    gantry_token *body = parser->at;
    gantry_parser_open_scope(parser);
    if (scan_parameters(state, function->parameters) && (!state->caller->marks.kernel || add_kernel(state, function))) {
        state->caller->definition = function->name;
        state->caller->parameters = function->parameters;
        state->caller->body = body;
        note_memory(state, gantry_type_is_memory(function->type.bare->target));
        state->has_stored = false;
        parser->at = body;
        scan_block(state);
    }
    gantry_parser_close_scope(parser);
}

static void merge_marks(gantry_kernel_marks *marks, const gantry_kernel_marks *added) {
    if (added->kernel) marks->kernel = added->kernel;
    if (added->required_group_size) marks->required_group_size = added->required_group_size;
    if (added->max_group_items) marks->max_group_items = added->max_group_items;
}

/* Skips what is left of a declaration, but never a function that follows it. */
static void skip_declaration(scanner *state) {
    gantry_parser *parser = &state->parser;
    while (!gantry_parser_is_done(parser) && !begins_function(parser->at)) {
        int code = gantry_parser_code(parser);
        gantry_parser_skip(parser);
        state->has_skipped_code |= code == '{';
        if (code == ';' || code == '{') return;
    }
}

/* A kernel that was skipped would only be reported as missing, far from the cause. */
static bool check_kernel_is_understood(gantry_parser *parser, const gantry_kernel_marks *marks, bool is_function) {
    int code = gantry_parser_code(parser);
    if (!marks->kernel || (is_function && (code == '{' || code == ';' || code == ','))) return true;
    return GANTRY_REFUSE(parser->reader, marks->kernel,
                         "cannot read this kernel; write GANTRY_KERNEL void name(gantry_item item, ...) { ... }");
}

static void scan_file_declaration(scanner *state) {
    gantry_parser *parser = &state->parser;
    gantry_specifiers specifiers;
    gantry_parse_specifiers(parser, &specifiers);
    do {
        gantry_declarator declarator;
        bool ok = gantry_parse_declarator(parser, &specifiers, &declarator) && declarator.has_name;
        if (!check_kernel_is_understood(parser, &specifiers.marks, ok && declarator.parameters) || !ok) break;
        declare(state, &specifiers, &declarator);
        state->caller = gantry_calls_node(&state->calls, declarator.name->word);
        if (!state->caller) return;
        merge_marks(&state->caller->marks, &specifiers.marks);
        if (declarator.parameters && gantry_parser_code(parser) == '{') {
            scan_function(state, &declarator);
            return;
        }
        if (gantry_parser_accept(parser, '=')) scan_until(state, ',');
    } while (gantry_parser_accept(parser, ','));
    skip_declaration(state);
}

static bool describe_uses(scanner *state) {
    gantry_reader *reader = state->parser.reader;
    gantry_calls_solve(&state->calls);
    for (uint32_t i = 0; i < state->facts->kernel_count; i++) {
        gantry_kernel_facts *kernel = &state->facts->kernels[i];
        const gantry_word *name = gantry_reader_intern(reader, kernel->name, strlen(kernel->name));
        if (!name || !gantry_kernel_describe_uses(reader, name->node, kernel)) return false;
        kernel->private_bytes = name->node->private_bytes;
        kernel->has_own_barrier = kernel->uses & GANTRY_USES_OWN_BARRIER;
        gantry_atomics_mark_targets(name->node, kernel);
        if (state->has_skipped_code) kernel->uses |= GANTRY_USES_PRIVATE_MEMORY | GANTRY_USES_SEVERAL_STORES;
    }
    return true;
}

bool gantry_scan(gantry_reader *reader, gantry_token *tokens, gantry_arena *arena, gantry_program_facts *facts) {
    scanner state = {.calls = {.reader = reader}, .arena = arena, .facts = facts};
    if (!gantry_parser_start(&state.parser, reader, tokens)) return false;
    while (!gantry_parser_is_done(&state.parser)) scan_file_declaration(&state);
    gantry_buffer_free(&state.parameters);
    return reader->status == GANTRY_OK && describe_uses(&state);
}
