/* The kernel works out six registers at entry, and every function gains them as parameters. */
#include "ptx/variant.h"

#include <inttypes.h>

#include "ptx/rewriter.h"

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

gantry_variant_grid gantry_variant_grid_of(const gantry_plan *shape, const uint64_t offset[3], uint64_t first_group) {
    gantry_variant_grid grid;
    for (int d = 0; d < 3; d++) {
        uint64_t count = shape->groups[d];
        if (d < 2) grid.inverse[d] = UINT64_MAX / count;
        grid.count[d] = (uint32_t)count;
        grid.first[d] = (uint32_t)(first_group % count);
        grid.offset[d] = (uint32_t)(offset[d] / shape->group_size[d]);
        first_group /= count;
    }
    return grid;
}

typedef struct variant {
    gantry_ptx_rewriter rewriter;
    const char *symbol;
    gantry_name_index variables;
    gantry_variable_finder *find;
    void *finder;
} variant;

/* Without clusters, each group is a cluster of its own. */
static const char *register_for(gantry_ptx_token token) {
    if (gantry_ptx_is(token, "%ctaid") || gantry_ptx_is(token, "%clusterid")) return "%gantry_id_";
    return gantry_ptx_is(token, "%nctaid") || gantry_ptx_is(token, "%nclusterid") ? "%gantry_count_" : NULL;
}

static void rewrite_index(gantry_ptx_rewriter *r, const char *name) {
    gantry_ptx_lexer ahead = r->lexer;
    gantry_ptx_take(&ahead);
    gantry_ptx_token component = gantry_ptx_take(&ahead);
    if (!gantry_ptx_is(component, ".x") && !gantry_ptx_is(component, ".y") && !gantry_ptx_is(component, ".z")) {
        gantry_ptx_take(&r->lexer);
        return;
    }
    gantry_ptx_insert(r, name);
    gantry_buffer_append(r->out, component.text + 1, 1);
    r->lexer = ahead;
    gantry_ptx_drop(r);
}

/* The address of the variable that the statement names, and where it does; or 0. Only a driver's cache of an address
 * that is the same from run to run can hit, so the compiler's own read-only tables keep their copies. */
static uint64_t find_variable(gantry_ptx_rewriter *r, const char **place) {
    const variant *self = (variant *)r;
    gantry_ptx_lexer ahead = r->lexer;
    gantry_ptx_take_guard(&ahead);
    if (ahead.token.kind == GANTRY_PTX_NAME) gantry_ptx_take(&ahead); /* a variable may have an opcode's name */
    while (!gantry_ptx_at_end(&ahead) && !gantry_ptx_at(&ahead, ";") &&
           !gantry_ptx_is_variable(r, &self->variables, ahead.token))
        gantry_ptx_take(&ahead);
    gantry_ptx_token token = ahead.token;
    if (!gantry_ptx_has_name(&self->variables, token) || *token.text == '$' || strncmp(token.text, "__cudart_", 9) == 0)
        return 0;
    const char *name = gantry_arena_copy(&r->arena, token.text, token.length);
    r->out->failed |= !name;
    *place = token.text;
    return name ? self->find(self->finder, name) : 0;
}

static void rewrite_instruction(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    const char *variable = NULL;
    uint64_t address = find_variable(r, &variable);
    if (address) {
        gantry_ptx_insert(r, "{ .reg .b64 %gantry_variable; mov.u64 %gantry_variable, ");
        gantry_buffer_format(r->out, "%" PRIu64 "; ", address);
    }
    while (!gantry_ptx_at_end(lexer) && !gantry_ptx_accept(lexer, ";")) {
        const char *index = register_for(lexer->token);
        if (index) {
            rewrite_index(r, index);
        } else if (address && lexer->token.text == variable) {
            gantry_ptx_insert(r, "%gantry_variable");
            gantry_ptx_take(lexer);
            gantry_ptx_drop(r);
        } else if (gantry_ptx_is(gantry_ptx_take(lexer), "call")) {
            gantry_ptx_rewrite_call(r);
        }
    }
    if (address) gantry_ptx_insert(r, "} ");
}

static void rewrite_entry(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    if (gantry_ptx_is(gantry_ptx_take(lexer), ((variant *)r)->symbol)) {
        gantry_ptx_extend_list(r, ".param .align 8 .b8 gantry_grid[56]");
        gantry_ptx_rewrite_body(r, prologue);
    } else if (gantry_ptx_reach_body(lexer)) {
        gantry_ptx_insert(r, "{ ret; }\n");
        gantry_ptx_take_block(lexer, "{", "}");
        gantry_ptx_drop(r);
    }
}

static void note_variable(gantry_ptx_rewriter *r, const gantry_ptx_variable *variable) {
    if (gantry_ptx_is(variable->space, ".global") && !variable->is_in_body)
        gantry_ptx_add_name(r, &((variant *)r)->variables, variable->name);
}

gantry_status gantry_ptx_variant_make(const gantry_source *ptx, const char *symbol, gantry_variable_finder *find,
                                      void *finder, gantry_buffer *text) {
    static const gantry_ptx_pass pass = {
        .declarations = "",
        .parameters = EACH_REGISTER(".reg .b32 "),
        .arguments = EACH_REGISTER(""),
        .prototype = ".reg .b32 _, .reg .b32 _, .reg .b32 _, .reg .b32 _, .reg .b32 _, .reg .b32 _",
        .function_prologue = "",
        .entry = rewrite_entry,
        .statement = rewrite_instruction,
        .variable = note_variable};
    variant self = {{&pass, .out = text}, symbol, .find = find, .finder = finder};
    return gantry_ptx_rewrite(&self.rewriter, ptx);
}
