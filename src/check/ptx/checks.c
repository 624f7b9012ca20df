/* Each access becomes a block that works out its address, compares that with one range, and otherwise calls the search
 * in device/checks.ptx. Accesses are aligned to their size, and so are ranges' starts, so one comparison is exact. */
#include "check/ptx/checks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "check/ptx/origins.h"
#include "check/ptx/sites.h"
#include "ptx/rewriter.h"

extern const char gantry_embedded_ptx_checks[];

/* The state's address, and the group as the kernel sees it or a range kernel's item. */
#define EACH_REGISTER(before) before "state, " before "place0, " before "place1, " before "place2"
#define ARGUMENTS EACH_REGISTER("%gantry_")

#define SCRATCH_DECLARATION ".extern .shared .align %" PRIu64
#define DECLARE_REGISTERS "\n.reg .b64 %gantry_state, %gantry_place<3>;\n.reg .b32 %gantry_floor, %gantry_room;\n"
/* A group may use `room` bytes of shared memory, from `floor`. */
#define MEASURE_SHARED_MEMORY                               \
    "ld.global.u32 %gantry_room, [%gantry_state+88];\n"     \
    "mov.u32 %gantry_floor, $gantry_scratch;\n"             \
    "sub.u32 %gantry_floor, %gantry_floor, %gantry_room;\n" \
    "{ .reg .b32 %gantry_size;\n"                           \
    "mov.u32 %gantry_size, %dynamic_smem_size;\n"           \
    "add.u32 %gantry_room, %gantry_room, %gantry_size; }\n"
#define TAKE_PLACE(index, name) \
    "mov.u32 %gantry_room, %ctaid." name ";\ncvt.u64.u32 %gantry_place" index ", %gantry_room;\n"
#define TAKE_GIVEN(name) "mov.u64 %gantry_" name ", %gantry_given_" name ";\n"

/* clang-format off */
static const char prototype[] =
    ".func (.reg .b64 %use) gantry_check_access(.reg .b64 %at, .reg .b64 %site, .reg .b32 %access, "
    EACH_REGISTER(".reg .b64 %") ");\n";

static const char entry_prologue[] =
    DECLARE_REGISTERS "ld.param.u64 %gantry_state, [gantry_check];\n"
    TAKE_PLACE("0", "x") TAKE_PLACE("1", "y") TAKE_PLACE("2", "z") MEASURE_SHARED_MEMORY;

static const char function_prologue[] =
    DECLARE_REGISTERS TAKE_GIVEN("state") TAKE_GIVEN("place0") TAKE_GIVEN("place1") TAKE_GIVEN("place2")
    MEASURE_SHARED_MEMORY;

static const char is_own_start[] =
    ".func (.reg .b32 %own) gantry_check_is_own(.reg .b64 %at, .reg .b64 %bytes) {\n"
    ".reg .pred %inside, %any; .reg .b32 %high, %low; .reg .b64 %offset;\n"
    "mov.pred %any, 0;\n";

/* The driver leaves the address of a cooperative launch's barrier in two registers. */
static const char is_in_workspace[] =
    "mov.u32 %high, %envreg1; mov.u32 %low, %envreg2; mov.b64 %offset, {%low, %high};\n"
    "setp.ne.u64 %inside, %offset, 0; sub.u64 %offset, %at, %offset;\n"
    "setp.lt.and.u64 %inside, %offset, 64, %inside; or.pred %any, %any, %inside;\n";

static const char is_own_end[] = "selp.u32 %own, 1, 0, %any; ret; }\n";
/* clang-format on */

/* As gantry_check_access numbers them. */
typedef enum space { GLOBAL, GENERIC, SHARED, UNCHECKED } space;

typedef struct checker {
    gantry_ptx_rewriter rewriter;
    gantry_ptx_checked *checked;
    gantry_ptx_origins origins;
    gantry_ptx_sites sites;
    gantry_name_index variables;
    gantry_buffer own_memory; /* the body of gantry_check_is_own */
    uint32_t used_bytes;      /* of the next instruction, or 0 */
    bool uses_workspace;
} checker;

typedef struct access {
    space space;
    uint32_t bytes, flags;
    uint32_t used_bytes;    /* those that must be in bounds, or 0 for all */
    gantry_ptx_token guard; /* "p" or "!p"; empty if there is none */
    gantry_ptx_token base;
    gantry_ptx_token offset; /* the rest of the address, such as "+-8" */
} access;

#define TEXT(token) (int)(token).length, (token).text

/* ---- What an instruction does ------------------------------------------------------------------------------------ */

static bool is_any(gantry_ptx_token token, const char *const *words) {
    while (*words && !gantry_ptx_is(token, *words)) words++;
    return *words != NULL;
}

#define IS_ANY(token, ...) is_any(token, (const char *const[]){__VA_ARGS__, NULL})

static bool moves_unseen(const gantry_ptx_instruction *instruction) {
    gantry_ptx_token opcode = instruction->opcode;
    if (gantry_ptx_is(opcode, "wmma")) return !gantry_ptx_has_modifier(instruction, ".mma");
    if (IS_ANY(opcode, "st", "red"))
        return gantry_ptx_has_modifier(instruction, ".async") || gantry_ptx_has_modifier(instruction, ".bulk");
    return IS_ANY(opcode, "cp", "ldmatrix", "stmatrix", "multimem", "wgmma", "tcgen05");
}

static space space_of(const gantry_ptx_instruction *instruction) {
    if (!IS_ANY(instruction->opcode, "ld", "ldu", "st", "atom", "red")) return UNCHECKED;
    for (uint32_t i = 0; i < instruction->modifier_count; i++)
        if (IS_ANY(instruction->modifiers[i], ".shared", ".shared::cta")) return SHARED;
    if (gantry_ptx_has_modifier(instruction, ".global")) return GLOBAL;
    bool is_named = gantry_ptx_has_modifier(instruction, ".shared") || gantry_ptx_has_modifier(instruction, ".local") ||
                    gantry_ptx_has_modifier(instruction, ".const") || gantry_ptx_has_modifier(instruction, ".param");
    return is_named ? UNCHECKED : GENERIC;
}

static uint32_t flags_of(gantry_ptx_token opcode) {
    if (IS_ANY(opcode, "atom", "red")) return GANTRY_FINDING_WRITES | GANTRY_FINDING_ATOMIC;
    return gantry_ptx_is(opcode, "st") ? GANTRY_FINDING_WRITES : 0;
}

static void note_needs(checker *self, const gantry_ptx_instruction *instruction) {
    gantry_ptx_checked *checked = self->checked;
    checked->unbounded |=
        gantry_ptx_is(instruction->opcode, "mapa") ||
        (gantry_ptx_is(instruction->opcode, "cvta") && gantry_ptx_has_modifier(instruction, ".param"));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        gantry_ptx_token token = instruction->operands[i].token;
        checked->unbounded |= IS_ANY(token, "malloc", "__nv_aligned_device_malloc");
        checked->uses_reserve |= strncmp(token.text, "%reserved_smem", strlen("%reserved_smem")) == 0;
        self->uses_workspace |= gantry_ptx_is(token, "%envreg2");
    }
}

static bool read_address(gantry_ptx_lexer lexer, access *found) {
    while (!gantry_ptx_at_end(&lexer) && !gantry_ptx_at(&lexer, ";") && !gantry_ptx_at(&lexer, "["))
        gantry_ptx_take(&lexer);
    if (!gantry_ptx_accept(&lexer, "[")) return false;
    found->base = gantry_ptx_take(&lexer);
    found->offset.text = lexer.token.text;
    while (!gantry_ptx_at_end(&lexer) && !gantry_ptx_at(&lexer, "]")) gantry_ptx_take(&lexer);
    found->offset.length = (size_t)(lexer.token.text - found->offset.text);
    return gantry_ptx_at(&lexer, "]");
}

/* ---- The check --------------------------------------------------------------------------------------------------- */

/* Sets %gantry_doubt if the access runs, and ends past `limit` of `bits`-wide %gantry_offset. */
static void write_comparison(gantry_buffer *out, const access *it, int bits, const char *limit) {
    gantry_buffer_format(out, "and.b%d %%gantry_limit, %s, -%" PRIu32 "; ", bits, limit, it->bytes);
    gantry_buffer_format(out, "setp.ge%s.u%d %%gantry_doubt, %%gantry_offset, %%gantry_limit%s%.*s;\n",
                         it->guard.length ? ".and" : "", bits, it->guard.length ? ", " : "", TEXT(it->guard));
}

static void write_shared_test(checker *self, const access *it) {
    gantry_buffer *out = self->rewriter.out;
    /* A register may be of either width. */
    bool is_register =
        it->base.kind == GANTRY_PTX_NAME && !gantry_ptx_is_variable(&self->rewriter, &self->variables, it->base);
    gantry_buffer_format(out,
                         ".reg .b32 %%gantry_offset, %%gantry_limit; %s %%gantry_offset, %.*s; "
                         "add.s32 %%gantry_offset, %%gantry_offset, 0%.*s; cvt.u64.u32 %%gantry_at, %%gantry_offset; "
                         "sub.u32 %%gantry_offset, %%gantry_offset, %%gantry_floor; ",
                         is_register ? "cvt.u32.u32" : "mov.u32", TEXT(it->base), TEXT(it->offset));
    write_comparison(out, it, 32, "%gantry_room");
    gantry_buffer_append_text(out, "@!%gantry_doubt cvta.shared.u64 %gantry_at, %gantry_at;\n");
}

static void write_global_test(checker *self, const access *it) {
    gantry_buffer *out = self->rewriter.out;
    gantry_buffer_format(out,
                         ".reg .b64 %%gantry_offset, %%gantry_limit; mov.u64 %%gantry_at, %.*s; "
                         "add.s64 %%gantry_at, %%gantry_at, 0%.*s; ",
                         TEXT(it->base), TEXT(it->offset));
    uint32_t index;
    if (gantry_ptx_origins_find(&self->origins, it->base, &index)) {
        size_t start = offsetof(gantry_ptx_check_argument, likely) + (size_t)index * 2 * sizeof(uint64_t);
        gantry_buffer_format(out,
                             "ld.param.u64 %%gantry_offset, [gantry_check+%zu]; "
                             "ld.param.u64 %%gantry_limit, [gantry_check+%zu]; "
                             "sub.u64 %%gantry_offset, %%gantry_at, %%gantry_offset; ",
                             start, start + sizeof(uint64_t));
    } else {
        gantry_buffer_append_text(out, "mov.u64 %gantry_offset, 0; mov.u64 %gantry_limit, 0; ");
    }
    write_comparison(out, it, 64, "%gantry_limit");
}

/* The instruction itself, at the checked address. A shared one becomes generic, to reach the memory that stands in. */
static void write_access(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer *lexer = &r->lexer;
    while (!gantry_ptx_at(lexer, "[")) {
        bool is_space = IS_ANY(lexer->token, ".shared", ".shared::cta");
        if (is_space) gantry_ptx_insert(r, "");
        gantry_ptx_take(lexer);
        if (is_space) gantry_ptx_drop(r);
    }
    gantry_ptx_insert(r, "[%gantry_at]");
    gantry_ptx_take_block(lexer, "[", "]");
    gantry_ptx_drop(r);
    gantry_ptx_take_rest(lexer);
}

static void write_checked(checker *self, const access *it) {
    gantry_ptx_rewriter *r = &self->rewriter;
    gantry_ptx_insert(r, "{ .reg .pred %gantry_doubt; .reg .b64 %gantry_at; ");
    if (it->space == SHARED)
        write_shared_test(self, it);
    else
        write_global_test(self, it);
    uint32_t bytes = it->used_bytes ? (uint32_t)gantry_min(it->used_bytes, it->bytes) : it->bytes;
    gantry_buffer_format(
        r->out,
        "@%%gantry_doubt call (%%gantry_at), gantry_check_access, (%%gantry_at, %" PRIu64 ", %" PRIu32 ", %s);\n",
        gantry_ptx_sites_take(&self->sites, it->flags), bytes | it->flags << 8 | (uint32_t)it->space << 16, ARGUMENTS);
    write_access(r);
    gantry_ptx_insert(r, "}\n");
}

/* ---- The pass ---------------------------------------------------------------------------------------------------- */

static void rewrite_statement(gantry_ptx_rewriter *r) {
    checker *self = (checker *)r;
    gantry_ptx_lexer at_opcode = r->lexer;
    access it = {.guard = gantry_ptx_take_guard(&at_opcode), .used_bytes = self->used_bytes};
    self->used_bytes = 0;
    gantry_ptx_lexer after = at_opcode;
    gantry_ptx_instruction instruction;
    if (at_opcode.token.kind != GANTRY_PTX_NAME || !gantry_ptx_take_instruction(&after, &(uint32_t){1}, &instruction)) {
        gantry_ptx_take(&r->lexer);
        return;
    }
    if (moves_unseen(&instruction)) {
        r->status =
            GANTRY_FAIL(UNSUPPORTED, "%s uses the instruction %.*s, whose accesses 'full' can't check; use 'guards'",
                        after.source->path, (int)strcspn(instruction.opcode.text, " \t\r\n;"), instruction.opcode.text);
        return;
    }
    note_needs(self, &instruction);

    it.space = space_of(&instruction);
    it.bytes = gantry_ptx_access_bytes(&instruction);
    it.flags = flags_of(instruction.opcode);
    if (gantry_ptx_is(instruction.opcode, "call")) {
        r->lexer = at_opcode;
        gantry_ptx_take(&r->lexer);
        gantry_ptx_rewrite_call(r);
    } else if (it.space != UNCHECKED && read_address(at_opcode, &it) &&
               (it.space != GENERIC || !gantry_ptx_is_variable(r, &self->variables, it.base))) {
        write_checked(self, &it);
    }
    r->lexer = after;
    r->status = gantry_ptx_origins_follow(&self->origins, &instruction);
}

static void rewrite_entry(gantry_ptx_rewriter *r) {
    checker *self = (checker *)r;
    gantry_ptx_take(&r->lexer);
    r->status = gantry_ptx_origins_begin(&self->origins, r->lexer);
    self->sites.line = 0;
    gantry_ptx_extend_list(r, ".param .align 8 .b8 gantry_check[264]");
    gantry_ptx_rewrite_body(r, entry_prologue);
    gantry_ptx_origins_free(&self->origins);
    self->sites.line = 0;
}

static void note_variable(gantry_ptx_rewriter *r, const gantry_ptx_variable *variable) {
    checker *self = (checker *)r;
    gantry_ptx_add_name(r, &self->variables, variable->name);
    if (!gantry_ptx_is(variable->space, ".global") || variable->is_opaque) return;
    if (!variable->bytes || variable->is_external || variable->is_in_body) {
        self->checked->unbounded = true;
        return;
    }
    gantry_buffer_format(&self->own_memory,
                         "mov.u64 %%offset, %.*s; sub.u64 %%offset, %%at, %%offset;\n"
                         "setp.lt.u64 %%inside, %%offset, %" PRIu64 "; add.u64 %%offset, %%offset, %%bytes;\n"
                         "setp.le.and.u64 %%inside, %%offset, %" PRIu64 ", %%inside; or.pred %%any, %%any, %%inside;\n",
                         TEXT(variable->name), variable->bytes, variable->bytes);
}

/* Takes the start of a declaration of scratch, and its alignment. */
static bool accept_scratch(gantry_ptx_lexer *lexer, uint64_t *alignment) {
    gantry_ptx_lexer ahead = *lexer;
    if (!gantry_ptx_accept(&ahead, ".extern") || !gantry_ptx_accept(&ahead, ".shared")) return false;
    if (gantry_ptx_accept(&ahead, ".align")) gantry_ptx_integer(gantry_ptx_take(&ahead), alignment);
    *lexer = ahead;
    return true;
}

static uint64_t find_scratch_alignment(const gantry_source *ptx) {
    uint64_t widest = 16, alignment = 0;
    gantry_ptx_lexer lexer;
    for (gantry_ptx_lexer_begin(&lexer, ptx); !gantry_ptx_at_end(&lexer); gantry_ptx_take(&lexer))
        if (accept_scratch(&lexer, &alignment)) widest = gantry_max(widest, alignment);
    return widest;
}

/* The assembler places each name for the scratch by its own alignment, so all are given the same. */
static bool rewrite_scratch(checker *self) {
    gantry_ptx_rewriter *r = &self->rewriter;
    gantry_ptx_lexer ahead = r->lexer;
    if (!accept_scratch(&ahead, &(uint64_t){0})) return false;
    gantry_ptx_insert(r, "");
    gantry_buffer_format(r->out, SCRATCH_DECLARATION, self->checked->scratch_alignment);
    r->lexer = ahead;
    gantry_ptx_drop(r);
    while (!gantry_ptx_at_end(&r->lexer) && !gantry_ptx_accept(&r->lexer, ";")) {
        gantry_ptx_token token = gantry_ptx_take(&r->lexer);
        if (token.kind == GANTRY_PTX_NAME) gantry_ptx_add_name(r, &self->variables, token);
    }
    return true;
}

/* A portable kernel sets its place in a block that declares those registers, so that it assembles unchecked too. */
static bool drop_own_place(gantry_ptx_rewriter *r) {
    gantry_ptx_lexer ahead = r->lexer;
    if (!gantry_ptx_accept(&ahead, ".reg") || !gantry_ptx_accept(&ahead, ".b64") ||
        !gantry_ptx_at(&ahead, "%gantry_place"))
        return false;
    gantry_ptx_insert(r, "");
    gantry_ptx_take_rest(&r->lexer);
    gantry_ptx_drop(r);
    return true;
}

/* The compiler widens aligned loads, as from three floats to four, and says which bytes the program asked for. That is
 * said of the next instruction, which would now be the check's. */
static bool take_used_bytes(checker *self) {
    static const char start[] = "\"used_bytes_mask ";
    gantry_ptx_rewriter *r = &self->rewriter;
    gantry_ptx_lexer ahead = r->lexer;
    if (!gantry_ptx_accept(&ahead, ".pragma") || strncmp(ahead.token.text, start, strlen(start)) != 0) return false;
    self->used_bytes = 0;
    for (uint64_t mask = strtoull(ahead.token.text + strlen(start), NULL, 0); mask; mask >>= 1) self->used_bytes++;
    gantry_ptx_insert(r, "");
    gantry_ptx_take_rest(&r->lexer);
    gantry_ptx_drop(r);
    return true;
}

static bool rewrite_directive(gantry_ptx_rewriter *r) {
    checker *self = (checker *)r;
    if (gantry_ptx_at(&r->lexer, ".loc")) gantry_ptx_sites_follow(&self->sites, r->lexer);
    return rewrite_scratch(self) || drop_own_place(r) || take_used_bytes(self);
}

gantry_status gantry_ptx_checks_add(const gantry_source *ptx, gantry_buffer *text, gantry_ptx_checked *checked) {
    *checked = (gantry_ptx_checked){.scratch_alignment = find_scratch_alignment(ptx)};
    char declarations[sizeof prototype + 96];
    snprintf(declarations, sizeof declarations, "\n" SCRATCH_DECLARATION " .b8 $gantry_scratch[];\n%s",
             checked->scratch_alignment, prototype);
    const gantry_ptx_pass pass = {.declarations = declarations,
                                  .parameters = EACH_REGISTER(".reg .b64 %gantry_given_"),
                                  .arguments = ARGUMENTS,
                                  .prototype = ".reg .b64 _, .reg .b64 _, .reg .b64 _, .reg .b64 _",
                                  .function_prologue = function_prologue,
                                  .entry = rewrite_entry,
                                  .statement = rewrite_statement,
                                  .variable = note_variable,
                                  .directive = rewrite_directive};
    checker self = {{&pass, .out = text}, .checked = checked};
    gantry_ptx_sites_begin(&self.sites, ptx);
    gantry_status status = gantry_ptx_rewrite(&self.rewriter, ptx);
    gantry_buffer_format(text, "%s%s%s%s%s", is_own_start, self.uses_workspace ? is_in_workspace : "",
                         gantry_buffer_text(&self.own_memory), is_own_end, gantry_embedded_ptx_checks);
    text->failed |= self.own_memory.failed;
    gantry_buffer_free(&self.own_memory);
    return status == GANTRY_OK ? gantry_buffer_check(text) : status;
}
