#include "ptx/rewriter.h"

#include "base/numbers.h"
#include "ptx/instruction.h"

void gantry_ptx_insert(gantry_ptx_rewriter *r, const char *text) {
    gantry_buffer_append(r->out, r->copied, (size_t)(r->lexer.token.text - r->copied));
    r->copied = r->lexer.token.text;
    gantry_buffer_append_text(r->out, text);
}

void gantry_ptx_drop(gantry_ptx_rewriter *r) {
    r->copied = r->lexer.token.text;
    gantry_buffer_append_text(r->out, " ");
}

void gantry_ptx_take_block(gantry_ptx_lexer *lexer, const char *opening, const char *closing) {
    for (uint32_t depth = gantry_ptx_accept(lexer, opening); depth && !gantry_ptx_at_end(lexer);) {
        gantry_ptx_token token = gantry_ptx_take(lexer);
        depth += gantry_ptx_is(token, opening);
        depth -= gantry_ptx_is(token, closing);
    }
}

void gantry_ptx_take_rest(gantry_ptx_lexer *lexer) {
    while (!gantry_ptx_at_end(lexer) && !gantry_ptx_is(gantry_ptx_take(lexer), ";")) continue;
}

gantry_ptx_token gantry_ptx_take_guard(gantry_ptx_lexer *lexer) {
    gantry_ptx_token guard = {.text = ""};
    if (!gantry_ptx_accept(lexer, "@")) return guard;
    guard.text = lexer->token.text;
    gantry_ptx_accept(lexer, "!");
    gantry_ptx_token name = gantry_ptx_take(lexer);
    guard.length = (size_t)(name.text + name.length - guard.text);
    return guard;
}

uint32_t gantry_ptx_add_name(gantry_ptx_rewriter *r, gantry_name_index *index, gantry_ptx_token name) {
    uint32_t number = 0;
    if (r->status == GANTRY_OK) r->status = gantry_name_index_add(index, &r->arena, name.text, name.length, &number);
    return number;
}

void gantry_ptx_extend_list(gantry_ptx_rewriter *r, const char *items) {
    bool has_list = gantry_ptx_accept(&r->lexer, "("), is_empty = !has_list || gantry_ptx_at(&r->lexer, ")");
    while (has_list && !gantry_ptx_at_end(&r->lexer) && !gantry_ptx_at(&r->lexer, ")")) gantry_ptx_take(&r->lexer);
    gantry_ptx_insert(r, !has_list ? "(" : is_empty ? "" : ", ");
    gantry_ptx_insert(r, items);
    if (!gantry_ptx_accept(&r->lexer, ")")) gantry_ptx_insert(r, ")");
}

/* Nothing may follow the array that holds a variadic function's other arguments, so its new ones come first. */
static void add_to_list(gantry_ptx_rewriter *r, const char *items, bool is_variadic) {
    gantry_ptx_lexer inside = r->lexer, after = r->lexer;
    if (!is_variadic || !gantry_ptx_accept(&inside, "(") || gantry_ptx_at(&inside, ")")) {
        gantry_ptx_extend_list(r, items);
        return;
    }
    gantry_ptx_take_block(&after, "(", ")");
    r->lexer = inside;
    gantry_ptx_insert(r, items);
    gantry_ptx_insert(r, ", ");
    r->lexer = after;
}

static void add_parameters(gantry_ptx_rewriter *r, gantry_ptx_token name, const char *items) {
    gantry_ptx_lexer ahead = r->lexer;
    bool has_list = gantry_ptx_accept(&ahead, "("), is_variadic = false;
    while (has_list && !gantry_ptx_at_end(&ahead) && !gantry_ptx_at(&ahead, ")"))
        if (gantry_ptx_is(gantry_ptx_take(&ahead), "[")) is_variadic = gantry_ptx_at(&ahead, "]");
    if (is_variadic) gantry_ptx_add_name(r, &r->variadic, name);
    add_to_list(r, items, is_variadic);
}

/* call (results), callee, (arguments), prototype. All but the callee may be absent. */
void gantry_ptx_rewrite_call(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    gantry_ptx_accept(lexer, ".uni");
    gantry_ptx_take_block(lexer, "(", ")");
    gantry_ptx_accept(lexer, ",");
    gantry_ptx_token callee = gantry_ptx_take(lexer);
    if (gantry_ptx_has_name(&r->external_functions, callee)) return;
    gantry_ptx_lexer ahead = *lexer;
    if (gantry_ptx_accept(&ahead, ",") && gantry_ptx_at(&ahead, "("))
        *lexer = ahead;
    else
        gantry_ptx_insert(r, ", ");
    ahead = *lexer;
    gantry_ptx_take_block(&ahead, "(", ")");
    gantry_ptx_token signature = gantry_ptx_accept(&ahead, ",") ? ahead.token : callee;
    add_to_list(r, r->pass->arguments, gantry_ptx_has_name(&r->variadic, signature));
}

/* ---- Declarations ------------------------------------------------------------------------------------------------ */

static bool at_variables(const gantry_ptx_lexer *lexer) {
    return gantry_ptx_at(lexer, ".global") || gantry_ptx_at(lexer, ".shared") || gantry_ptx_at(lexer, ".local") ||
           gantry_ptx_at(lexer, ".const");
}

static void take_type(gantry_ptx_lexer *lexer, gantry_ptx_variable *variable) {
    variable->bytes = 1;
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
        gantry_ptx_token token = gantry_ptx_take(lexer);
        if (gantry_ptx_is(token, ".align")) gantry_ptx_take(lexer);
        variable->is_opaque |= token.length > 3 && memcmp(token.text + token.length - 3, "ref", 3) == 0;
        variable->bytes = gantry_saturating_multiply(variable->bytes, gantry_ptx_size_factor(token));
        gantry_ptx_take_block(lexer, "(", ")");
    }
}

static uint64_t take_dimensions(gantry_ptx_lexer *lexer, uint64_t bytes) {
    while (gantry_ptx_at(lexer, "[")) {
        gantry_ptx_lexer inside = *lexer;
        uint64_t count = 0;
        gantry_ptx_take(&inside);
        if (!gantry_ptx_integer(gantry_ptx_take(&inside), &count) || !gantry_ptx_at(&inside, "]")) count = 0;
        bytes = gantry_saturating_multiply(bytes, count);
        gantry_ptx_take_block(lexer, "[", "]");
    }
    return bytes;
}

static void take_variables(gantry_ptx_rewriter *r, bool is_external, bool is_in_body) {
    gantry_ptx_lexer *lexer = &r->lexer;
    gantry_ptx_variable type = {gantry_ptx_take(lexer), .is_external = is_external, .is_in_body = is_in_body};
    take_type(lexer, &type);
    do {
        gantry_ptx_variable variable = type;
        variable.name = gantry_ptx_take(lexer);
        variable.bytes = take_dimensions(lexer, type.bytes);
        if (variable.name.kind == GANTRY_PTX_NAME) r->pass->variable(r, &variable);
        while (!gantry_ptx_at_end(lexer) && !gantry_ptx_at(lexer, ",") && !gantry_ptx_at(lexer, ";")) {
            if (gantry_ptx_at(lexer, "{"))
                gantry_ptx_take_block(lexer, "{", "}");
            else
                gantry_ptx_take(lexer);
        }
    } while (gantry_ptx_is(gantry_ptx_take(lexer), ","));
}

/* ---- Bodies ------------------------------------------------------------------------------------------------------ */

typedef struct scoped_register {
    gantry_ptx_token name;
    uint32_t depth;
} scoped_register;

static const scoped_register *registers_end(const gantry_ptx_rewriter *r) {
    return (const scoped_register *)(r->registers.data + r->registers.size);
}

static void take_registers(gantry_ptx_rewriter *r) {
    while (!gantry_ptx_at_end(&r->lexer) && !gantry_ptx_accept(&r->lexer, ";")) {
        scoped_register declared = {gantry_ptx_take(&r->lexer), r->depth};
        if (declared.name.kind == GANTRY_PTX_NAME && *declared.name.text != '%')
            gantry_buffer_append(&r->registers, &declared, sizeof declared);
    }
}

static void close_block(gantry_ptx_rewriter *r) {
    while (r->registers.size && registers_end(r)[-1].depth == r->depth) r->registers.size -= sizeof(scoped_register);
    r->depth--;
}

bool gantry_ptx_is_variable(const gantry_ptx_rewriter *r, const gantry_name_index *variables, gantry_ptx_token name) {
    if (!gantry_ptx_has_name(variables, name)) return false;
    for (size_t i = 0; i < r->registers.size / sizeof(scoped_register); i++) {
        gantry_ptx_token other = ((const scoped_register *)r->registers.data)[i].name;
        if (other.length == name.length && memcmp(other.text, name.text, name.length) == 0) return false;
    }
    return true;
}

static void drop_line(gantry_ptx_rewriter *r) {
    const char *end = r->lexer.token.text + strcspn(r->lexer.token.text, "\n");
    gantry_ptx_insert(r, "");
    while (!gantry_ptx_at_end(&r->lexer) && r->lexer.token.text < end) gantry_ptx_take(&r->lexer);
    gantry_ptx_drop(r);
}

static void rewrite_directive(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (r->pass->directive && r->pass->directive(r)) return;
    bool is_external = gantry_ptx_accept(lexer, ".extern");
    if (gantry_ptx_at(lexer, ".loc") || gantry_ptx_at(lexer, ".file")) {
        drop_line(r);
    } else if (at_variables(lexer)) {
        take_variables(r, is_external, true);
    } else if (gantry_ptx_at(lexer, ".reg")) {
        take_registers(r);
    } else {
        if (gantry_ptx_accept(lexer, ".callprototype")) {
            gantry_ptx_take_block(lexer, "(", ")");
            gantry_ptx_accept(lexer, "_");
            add_parameters(r, r->label, r->pass->prototype);
        }
        gantry_ptx_take_rest(lexer);
    }
}

static bool accept_label(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer ahead = r->lexer;
    gantry_ptx_token label = gantry_ptx_take(&ahead);
    if (!gantry_ptx_accept(&ahead, ":")) return false;
    r->label = label;
    r->lexer = ahead;
    return true;
}

bool gantry_ptx_reach_body(gantry_ptx_lexer *lexer) {
    while (!gantry_ptx_at_end(lexer) && !gantry_ptx_at(lexer, "{") && !gantry_ptx_at(lexer, ";"))
        if (gantry_ptx_is(gantry_ptx_take(lexer), ".pragma")) gantry_ptx_take_rest(lexer);
    return gantry_ptx_at(lexer, "{");
}

void gantry_ptx_rewrite_body(gantry_ptx_rewriter *r, const char *prologue) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (!gantry_ptx_reach_body(lexer)) return;
    gantry_ptx_take(lexer);
    gantry_ptx_insert(r, prologue);
    for (r->depth = 1; r->depth && r->status == GANTRY_OK && !gantry_ptx_at_end(lexer);) {
        if (gantry_ptx_accept(lexer, "{"))
            r->depth++;
        else if (gantry_ptx_accept(lexer, "}"))
            close_block(r);
        else if (lexer->token.kind == GANTRY_PTX_DIRECTIVE)
            rewrite_directive(r);
        else if (!accept_label(r))
            r->pass->statement(r);
    }
}

/* ---- The module -------------------------------------------------------------------------------------------------- */

static void rewrite_function(gantry_ptx_rewriter *r, bool is_external) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (gantry_ptx_accept(lexer, ".attribute")) gantry_ptx_take_block(lexer, "(", ")");
    gantry_ptx_take_block(lexer, "(", ")");
    gantry_ptx_token name = gantry_ptx_take(lexer);
    if (is_external) {
        gantry_ptx_add_name(r, &r->external_functions, name);
        return;
    }
    add_parameters(r, name, r->pass->parameters);
    gantry_ptx_rewrite_body(r, r->pass->function_prologue);
}

static void rewrite_header(gantry_ptx_rewriter *r) {
    gantry_ptx_take(&r->lexer);
    while (gantry_ptx_at(&r->lexer, ",")) {
        gantry_ptx_insert(r, "");
        gantry_ptx_take(&r->lexer);
        if (gantry_ptx_is(gantry_ptx_take(&r->lexer), "debug")) gantry_ptx_drop(r);
    }
    if (gantry_ptx_accept(&r->lexer, ".address_size")) gantry_ptx_take(&r->lexer);
    gantry_ptx_insert(r, r->pass->declarations);
}

static void rewrite_next(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (r->pass->directive && r->pass->directive(r)) return;
    bool is_external = gantry_ptx_accept(lexer, ".extern");
    if (gantry_ptx_accept(lexer, ".func")) {
        rewrite_function(r, is_external);
    } else if (gantry_ptx_accept(lexer, ".entry")) {
        r->pass->entry(r);
    } else if (gantry_ptx_accept(lexer, ".target")) {
        rewrite_header(r);
    } else if (gantry_ptx_at(lexer, ".section")) {
        gantry_ptx_insert(r, "");
        gantry_ptx_reach_body(lexer);
        gantry_ptx_take_block(lexer, "{", "}");
        gantry_ptx_drop(r);
    } else if (at_variables(lexer)) {
        take_variables(r, is_external, false);
    } else {
        gantry_ptx_take(lexer);
    }
}

gantry_status gantry_ptx_rewrite(gantry_ptx_rewriter *r, const gantry_source *ptx) {
    gantry_ptx_lexer_begin(&r->lexer, ptx);
    r->copied = r->lexer.token.text;
    r->label.text = "";
    while (r->status == GANTRY_OK && !gantry_ptx_at_end(&r->lexer)) rewrite_next(r);
    gantry_ptx_insert(r, "\n");
    r->out->failed |= r->registers.failed;
    gantry_buffer_free(&r->registers);
    gantry_arena_free(&r->arena);
    return r->status == GANTRY_OK ? gantry_buffer_check(r->out) : r->status;
}
