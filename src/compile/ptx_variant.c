/* The kernel works out six registers at entry, and every function gains them as parameters. */
#include "compile/ptx_variant.h"

#include <inttypes.h>

#include "base/name_index.h"
#include "base/numbers.h"
#include "facts/ptx_lexer.h"

_Static_assert(sizeof(gantry_variant_grid) == GANTRY_VARIANT_GRID_BYTES, "the planner counts it, and the PTX names it");

#define EACH_REGISTER(before)                                                                                 \
    before "%gantry_id_x, " before "%gantry_id_y, " before "%gantry_id_z, " before "%gantry_count_x, " before \
           "%gantry_count_y, " before "%gantry_count_z"

/* For n < 2^32 and d < 2^31, n / d is the high word of (n + 1) * inverse. */
#define TAKE_DIMENSION(name, inverse, count, first, offset)              \
    "ld.param.u32 %gantry_count_" name ", [gantry_grid+" count "];\n"    \
    "ld.param.u32 %gantry_part, [gantry_grid+" first "];\n"              \
    "add.u32 %gantry_id_" name ", %gantry_left, %gantry_part;\n" inverse \
    "ld.param.u32 %gantry_part, [gantry_grid+" offset "];\n"             \
    "add.u32 %gantry_id_" name ", %gantry_id_" name ", %gantry_part;\n"
#define CARRY(name, inverse)                                           \
    "ld.param.u64 %gantry_inverse, [gantry_grid+" inverse "];\n"       \
    "add.u32 %gantry_part, %gantry_id_" name ", 1;\n"                  \
    "cvt.u64.u32 %gantry_wide, %gantry_part;\n"                        \
    "mul.hi.u64 %gantry_wide, %gantry_wide, %gantry_inverse;\n"        \
    "cvt.u32.u64 %gantry_left, %gantry_wide;\n"                        \
    "mul.lo.u32 %gantry_part, %gantry_left, %gantry_count_" name ";\n" \
    "sub.u32 %gantry_id_" name ", %gantry_id_" name ", %gantry_part;\n"

/* clang-format off */
static const char prologue[] =
    "\n.reg .b32 " EACH_REGISTER("") ", %gantry_left, %gantry_part;\n"
    ".reg .b64 %gantry_inverse, %gantry_wide;\n"
    "mov.u32 %gantry_left, %ctaid.x;\n"
    TAKE_DIMENSION("x", CARRY("x", "0"), "16", "28", "40")
    TAKE_DIMENSION("y", CARRY("y", "8"), "20", "32", "44")
    TAKE_DIMENSION("z", "", "24", "36", "48");
/* clang-format on */

gantry_variant_grid gantry_variant_grid_of(const gantry_launch_plan *plan, uint64_t first_group) {
    gantry_variant_grid grid;
    for (int d = 0; d < 3; d++) {
        uint64_t count = plan->shape.groups[d];
        if (d < 2) grid.inverse[d] = UINT64_MAX / count;
        grid.count[d] = (uint32_t)count;
        grid.first[d] = (uint32_t)(first_group % count);
        grid.offset[d] = (uint32_t)(plan->header.offset[d] / plan->shape.group_size[d]);
        first_group /= count;
    }
    return grid;
}

typedef struct rewriter {
    gantry_ptx_lexer lexer;
    const char *copied; /* the end of what has been written or left out */
    gantry_buffer *out;
    gantry_arena arena;
    gantry_name_index variables, external_functions;
    gantry_variable_finder *find;
    void *finder;
} rewriter;

static bool at_end(const gantry_ptx_lexer *lexer) {
    return lexer->token.kind == GANTRY_PTX_END;
}

static bool has_name(const gantry_name_index *index, gantry_ptx_token token) {
    uint32_t number;
    return token.kind == GANTRY_PTX_NAME && gantry_name_index_find(index, token.text, token.length, &number);
}

/* Writes `text` before the next token. */
static void insert(rewriter *r, const char *text) {
    gantry_buffer_append(r->out, r->copied, (size_t)(r->lexer.token.text - r->copied));
    r->copied = r->lexer.token.text;
    gantry_buffer_append_text(r->out, text);
}

/* Leaves out the tokens that were taken since the last insertion. */
static void drop(rewriter *r) {
    r->copied = r->lexer.token.text;
    gantry_buffer_append_text(r->out, " ");
}

static void take_block(gantry_ptx_lexer *lexer, const char *opening, const char *closing) {
    for (uint32_t depth = gantry_ptx_accept(lexer, opening); depth && !at_end(lexer);) {
        gantry_ptx_token token = gantry_ptx_take(lexer);
        depth += gantry_ptx_is(token, opening);
        depth -= gantry_ptx_is(token, closing);
    }
}

/* Adds to the list that comes next, or puts one there. */
static void extend_list(rewriter *r, const char *items) {
    bool has_list = gantry_ptx_accept(&r->lexer, "("), is_empty = !has_list || gantry_ptx_at(&r->lexer, ")");
    while (has_list && !at_end(&r->lexer) && !gantry_ptx_at(&r->lexer, ")")) gantry_ptx_take(&r->lexer);
    insert(r, !has_list ? "(" : is_empty ? "" : ", ");
    insert(r, items);
    if (!gantry_ptx_accept(&r->lexer, ")")) insert(r, ")");
}

/* call (results), callee, (arguments). One through a pointer is in a function that the kernel doesn't reach. */
static void rewrite_call(rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    gantry_ptx_accept(lexer, ".uni");
    take_block(lexer, "(", ")");
    gantry_ptx_accept(lexer, ",");
    gantry_ptx_token callee = gantry_ptx_take(lexer);
    if (*callee.text == '%' || has_name(&r->external_functions, callee)) return;
    if (!gantry_ptx_accept(lexer, ",")) insert(r, ", ");
    extend_list(r, EACH_REGISTER(""));
}

/* Without clusters, each group is a cluster of its own. */
static const char *register_for(gantry_ptx_token token) {
    if (gantry_ptx_is(token, "%ctaid") || gantry_ptx_is(token, "%clusterid")) return "%gantry_id_";
    return gantry_ptx_is(token, "%nctaid") || gantry_ptx_is(token, "%nclusterid") ? "%gantry_count_" : NULL;
}

static void rewrite_index(rewriter *r, const char *name) {
    gantry_ptx_lexer ahead = r->lexer;
    gantry_ptx_take(&ahead);
    gantry_ptx_token component = gantry_ptx_take(&ahead);
    if (!gantry_ptx_is(component, ".x") && !gantry_ptx_is(component, ".y") && !gantry_ptx_is(component, ".z")) {
        gantry_ptx_take(&r->lexer);
        return;
    }
    insert(r, name);
    gantry_buffer_append(r->out, component.text + 1, 1);
    r->lexer = ahead;
    drop(r);
}

/* The address of the variable that the statement names, and where it does; or 0. Only a driver's cache of an address
 * that is the same from run to run can hit, so the compiler's own read-only tables keep their copies. */
static uint64_t find_variable(rewriter *r, const char **place) {
    gantry_ptx_lexer ahead = r->lexer;
    while (!at_end(&ahead) && !gantry_ptx_at(&ahead, ";") && !has_name(&r->variables, ahead.token))
        gantry_ptx_take(&ahead);
    gantry_ptx_token token = ahead.token;
    if (!has_name(&r->variables, token) || *token.text == '$' || strncmp(token.text, "__cudart_", 9) == 0) return 0;
    const char *name = gantry_arena_copy(&r->arena, token.text, token.length);
    r->out->failed |= !name;
    *place = token.text;
    return name ? r->find(r->finder, name) : 0;
}

static void rewrite_instruction(rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    const char *variable = NULL;
    uint64_t address = find_variable(r, &variable);
    if (address) {
        insert(r, "{ .reg .b64 %gantry_variable; mov.u64 %gantry_variable, ");
        gantry_buffer_format(r->out, "%" PRIu64 "; ", address);
    }
    while (!at_end(lexer) && !gantry_ptx_accept(lexer, ";")) {
        const char *index = register_for(lexer->token);
        if (index) {
            rewrite_index(r, index);
        } else if (address && lexer->token.text == variable) {
            insert(r, "%gantry_variable");
            gantry_ptx_take(lexer);
            drop(r);
        } else if (gantry_ptx_is(gantry_ptx_take(lexer), "call")) {
            rewrite_call(r);
        }
    }
    if (address) insert(r, "} ");
}

/* Debugging information describes the original, and names labels of the kernels that are left out. */
static void drop_line(rewriter *r) {
    const char *end = r->lexer.token.text + strcspn(r->lexer.token.text, "\n");
    insert(r, "");
    while (!at_end(&r->lexer) && r->lexer.token.text < end) gantry_ptx_take(&r->lexer);
    drop(r);
}

static bool accept_label(gantry_ptx_lexer *lexer) {
    gantry_ptx_lexer ahead = *lexer;
    gantry_ptx_take(&ahead);
    if (!gantry_ptx_accept(&ahead, ":")) return false;
    *lexer = ahead;
    return true;
}

/* From just inside the body to just after it. */
static void rewrite_body(rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    for (uint32_t depth = 1; depth && !at_end(lexer);) {
        if (gantry_ptx_accept(lexer, "{"))
            depth++;
        else if (gantry_ptx_accept(lexer, "}"))
            depth--;
        else if (gantry_ptx_at(lexer, ".loc") || gantry_ptx_at(lexer, ".file"))
            drop_line(r);
        else if (lexer->token.kind == GANTRY_PTX_DIRECTIVE)
            while (!at_end(lexer) && !gantry_ptx_is(gantry_ptx_take(lexer), ";")) continue;
        else if (!accept_label(lexer))
            rewrite_instruction(r);
    }
}

/* Passes a function's attributes, and says whether a body follows. */
static bool reach_body(gantry_ptx_lexer *lexer) {
    while (!at_end(lexer) && !gantry_ptx_at(lexer, "{") && !gantry_ptx_at(lexer, ";")) {
        if (!gantry_ptx_is(gantry_ptx_take(lexer), ".pragma")) continue;
        while (!at_end(lexer) && !gantry_ptx_is(gantry_ptx_take(lexer), ";")) continue;
    }
    return gantry_ptx_at(lexer, "{");
}

static void rewrite_entry(rewriter *r, const char *symbol) {
    gantry_ptx_lexer *lexer = &r->lexer;
    bool is_wanted = gantry_ptx_is(gantry_ptx_take(lexer), symbol);
    if (is_wanted) extend_list(r, ".param .align 8 .b8 gantry_grid[56]");
    if (!reach_body(lexer)) return;
    if (is_wanted) {
        gantry_ptx_take(lexer);
        insert(r, prologue);
        rewrite_body(r);
    } else {
        insert(r, "{ ret; }\n");
        take_block(lexer, "{", "}");
        drop(r);
    }
}

static gantry_status add_name(rewriter *r, gantry_name_index *index, gantry_ptx_token name) {
    uint32_t number;
    return gantry_name_index_add(index, &r->arena, name.text, name.length, &number);
}

static gantry_status rewrite_function(rewriter *r, bool is_external) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (gantry_ptx_accept(lexer, ".attribute")) take_block(lexer, "(", ")");
    take_block(lexer, "(", ")");
    gantry_ptx_token name = gantry_ptx_take(lexer);
    if (is_external) return add_name(r, &r->external_functions, name);
    extend_list(r, EACH_REGISTER(".reg .b32 "));
    if (reach_body(lexer) && gantry_ptx_accept(lexer, "{")) rewrite_body(r);
    return GANTRY_OK;
}

/* A declaration's names follow its type or a comma, outside the braces of its initial values. */
static gantry_status note_variables(rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    for (bool name_is_due = true; !at_end(lexer) && !gantry_ptx_accept(lexer, ";");) {
        take_block(lexer, "{", "}");
        if (gantry_ptx_at(lexer, ";")) continue;
        gantry_ptx_token token = gantry_ptx_take(lexer);
        if (name_is_due && token.kind == GANTRY_PTX_NAME) GANTRY_TRY(add_name(r, &r->variables, token));
        name_is_due = gantry_ptx_is(token, ",") || (name_is_due && token.kind != GANTRY_PTX_NAME);
    }
    return GANTRY_OK;
}

static void rewrite_target(rewriter *r) {
    gantry_ptx_take(&r->lexer);
    while (gantry_ptx_at(&r->lexer, ",")) {
        insert(r, "");
        gantry_ptx_take(&r->lexer);
        if (gantry_ptx_is(gantry_ptx_take(&r->lexer), "debug")) drop(r);
    }
}

static gantry_status rewrite_next(rewriter *r, const char *symbol) {
    gantry_ptx_lexer *lexer = &r->lexer;
    bool is_external = gantry_ptx_accept(lexer, ".extern");
    if (gantry_ptx_accept(lexer, ".func")) return rewrite_function(r, is_external);
    if (gantry_ptx_accept(lexer, ".entry")) {
        rewrite_entry(r, symbol);
    } else if (gantry_ptx_accept(lexer, ".target")) {
        rewrite_target(r);
    } else if (gantry_ptx_at(lexer, ".section")) {
        insert(r, "");
        reach_body(lexer);
        take_block(lexer, "{", "}");
        drop(r);
    } else if (gantry_ptx_is(gantry_ptx_take(lexer), ".global")) {
        return note_variables(r);
    }
    return GANTRY_OK;
}

gantry_status gantry_ptx_variant_make(const gantry_source *ptx, const char *symbol, gantry_variable_finder *find,
                                      void *finder, gantry_buffer *variant) {
    rewriter r = {.out = variant, .find = find, .finder = finder};
    gantry_ptx_lexer_begin(&r.lexer, ptx);
    r.copied = r.lexer.token.text;
    gantry_status status = GANTRY_OK;
    while (status == GANTRY_OK && !at_end(&r.lexer)) status = rewrite_next(&r, symbol);
    insert(&r, "\n");
    gantry_arena_free(&r.arena);
    return status == GANTRY_OK ? gantry_buffer_check(variant) : status;
}
