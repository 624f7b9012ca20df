/* Each access becomes a block that works out its address, compares that with one range, and otherwise calls the search
 * in checks.ptx. Accesses are aligned to their size, and so are ranges' starts, so one comparison is exact. */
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
    gantry_buffer own_memory; /* the body of gantry_check_is_own */
    uint32_t used_bytes;      /* of the next instruction, or 0 */
    bool uses_workspace;
} checker;

typedef struct access {
    space space;
    uint32_t bytes, flags;
    uint32_t used_bytes;          /* those that must be in bounds, or 0 for all */
    gantry_ptx_span guard;        /* "p" or "!p"; empty if there is none */
    bool is_name, names_variable; /* its base */
    gantry_ptx_span base;
    gantry_ptx_span offset; /* the rest of the address, such as "+-8" */
} access;

#define TEXT(span) (int)(span).length, (span).text ? (span).text : ""

/* ---- What an instruction does ------------------------------------------------------------------------------------ */

static bool moves_unseen(const gantry_ptx_statement *instruction) {
    gantry_ptx_span opcode = instruction->name;
    if (gantry_ptx_is(opcode, "wmma")) return !gantry_ptx_has_modifier(instruction, ".mma");
    if (GANTRY_PTX_IS_ANY(opcode, "st", "red"))
        return gantry_ptx_has_modifier(instruction, ".async") || gantry_ptx_has_modifier(instruction, ".bulk");
    return GANTRY_PTX_IS_ANY(opcode, "cp", "ldmatrix", "stmatrix", "multimem", "wgmma", "tcgen05");
}

static space space_of(const gantry_ptx_statement *instruction) {
    if (!GANTRY_PTX_IS_ANY(instruction->name, "ld", "ldu", "st", "atom", "red")) return UNCHECKED;
    for (uint32_t i = 0; i < instruction->modifier_count; i++)
        if (GANTRY_PTX_IS_ANY(instruction->modifiers[i], ".shared", ".shared::cta")) return SHARED;
    if (gantry_ptx_has_modifier(instruction, ".global")) return GLOBAL;
    bool is_named = gantry_ptx_has_modifier(instruction, ".shared") || gantry_ptx_has_modifier(instruction, ".local") ||
                    gantry_ptx_has_modifier(instruction, ".const") || gantry_ptx_has_modifier(instruction, ".param");
    return is_named ? UNCHECKED : GENERIC;
}

static uint32_t flags_of(gantry_ptx_span opcode) {
    if (GANTRY_PTX_IS_ANY(opcode, "atom", "red")) return GANTRY_FINDING_WRITES | GANTRY_FINDING_ATOMIC;
    return gantry_ptx_is(opcode, "st") ? GANTRY_FINDING_WRITES : 0;
}

static void note_needs(checker *self, const gantry_ptx_statement *instruction) {
    gantry_ptx_checked *checked = self->checked;
    checked->unbounded |= gantry_ptx_is(instruction->name, "mapa") ||
                          (gantry_ptx_is(instruction->name, "cvta") && gantry_ptx_has_modifier(instruction, ".param"));
    for (uint32_t i = 0; i < instruction->term_count; i++) {
        gantry_ptx_span name = instruction->terms[i].text;
        checked->unbounded |= GANTRY_PTX_IS_ANY(name, "malloc", "__nv_aligned_device_malloc");
        checked->uses_reserve |= gantry_ptx_starts(name, "%reserved_smem");
        self->uses_workspace |= gantry_ptx_is(name, "%envreg2");
    }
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
    bool is_register = it->is_name && !it->names_variable;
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
static void write_access(gantry_ptx_rewriter *rewriter, const gantry_ptx_statement *instruction) {
    for (uint32_t i = 0; i < instruction->modifier_count; i++)
        if (GANTRY_PTX_IS_ANY(instruction->modifiers[i], ".shared", ".shared::cta"))
            gantry_ptx_replace(rewriter, instruction->modifiers[i], "");
    gantry_ptx_replace(rewriter, gantry_ptx_address_of(instruction)->text, "%gantry_at");
}

static void write_checked(checker *self, const gantry_ptx_statement *instruction, const access *it) {
    gantry_ptx_rewriter *r = &self->rewriter;
    gantry_ptx_insert(r, instruction->text.text, "{ .reg .pred %gantry_doubt; .reg .b64 %gantry_at; ");
    if (it->space == SHARED)
        write_shared_test(self, it);
    else
        write_global_test(self, it);
    uint32_t bytes = it->used_bytes ? (uint32_t)gantry_min(it->used_bytes, it->bytes) : it->bytes;
    gantry_buffer_format(
        r->out,
        "@%%gantry_doubt call (%%gantry_at), gantry_check_access, (%%gantry_at, %" PRIu64 ", %" PRIu32 ", %s);\n",
        gantry_ptx_sites_take(&self->sites, it->flags), bytes | it->flags << 8 | (uint32_t)it->space << 16, ARGUMENTS);
    write_access(r, instruction);
    gantry_ptx_insert(r, gantry_ptx_end(instruction->text), " }");
}

/* ---- The pass ---------------------------------------------------------------------------------------------------- */

static bool is_memory(const gantry_ptx_variable *variable) {
    return variable && !GANTRY_PTX_IS_ANY(variable->space, ".reg", ".param");
}

static gantry_status rewrite_instruction(checker *self, const gantry_ptx_statement *instruction) {
    access it = {.space = space_of(instruction), .used_bytes = self->used_bytes, .guard = instruction->guard};
    self->used_bytes = 0;
    const gantry_ptx_operand *address = gantry_ptx_address_of(instruction);
    const char *opcode = instruction->name.text;
    if (moves_unseen(instruction) || (it.space != UNCHECKED && !address))
        return GANTRY_FAIL(UNSUPPORTED, "%s uses the instruction %.*s, whose accesses 'full' can't check; use 'guards'",
                           self->rewriter.module->source->path, (int)strcspn(opcode, " \t\r\n;"), opcode);
    note_needs(self, instruction);
    if (it.space != UNCHECKED) {
        it.bytes = gantry_ptx_access_bytes(instruction);
        it.flags = flags_of(instruction->name);
        it.base = address->terms[0].text;
        it.offset = gantry_ptx_between(gantry_ptx_end(it.base), gantry_ptx_end(address->text));
        it.is_name = address->terms[0].is_name;
        it.names_variable = is_memory(gantry_ptx_find_variable(instruction->scope, address->terms[0].text));
        if (it.space != GENERIC || !it.names_variable) write_checked(self, instruction, &it);
    }
    return gantry_ptx_origins_follow(&self->origins, instruction);
}

/* Constants count too, since a variant for large grids reads them as global memory. */
static void note_variable(checker *self, const gantry_ptx_variable *variable, bool is_in_body) {
    if (!gantry_ptx_is_data(variable)) return;
    bool is_constant = gantry_ptx_is(variable->space, ".const");
    uint64_t bytes = gantry_saturating_multiply(variable->elements, gantry_ptx_size_factor(variable->type));
    if (!bytes || variable->is_external || is_in_body) {
        self->checked->unbounded |= !is_constant;
        return;
    }
    gantry_buffer_format(&self->own_memory,
                         "mov.u64 %%offset, %.*s;%s sub.u64 %%offset, %%at, %%offset;\n"
                         "setp.lt.u64 %%inside, %%offset, %" PRIu64 "; add.u64 %%offset, %%offset, %%bytes;\n"
                         "setp.le.and.u64 %%inside, %%offset, %" PRIu64 ", %%inside; or.pred %%any, %%any, %%inside;\n",
                         TEXT(variable->name), is_constant ? " cvta.const.u64 %offset, %offset;" : "", bytes, bytes);
}

static bool is_scratch(const gantry_ptx_variable *variable) {
    return variable && variable->is_external && gantry_ptx_is(variable->space, ".shared");
}

static gantry_status widen_alignment(void *widest, const gantry_ptx_statement *statement) {
    if (is_scratch(statement->variables))
        *(uint64_t *)widest = gantry_max(*(uint64_t *)widest, statement->variables->alignment);
    return GANTRY_OK;
}

/* The assembler places each name for the scratch by its own alignment, so all are given the same. A portable kernel
 * sets its place in a block that declares those registers, so that it assembles unchecked too. */
static void rewrite_declaration(checker *self, const gantry_ptx_statement *declaration) {
    gantry_ptx_rewriter *rewriter = &self->rewriter;
    const gantry_ptx_variable *first = declaration->variables;
    if (gantry_ptx_is(first->name, "%gantry_place")) {
        gantry_ptx_replace(rewriter, declaration->text, "");
    } else if (is_scratch(first)) {
        gantry_ptx_span after_space = {gantry_ptx_end(first->space), 0};
        gantry_ptx_replace(rewriter, first->alignment ? first->alignment_text : after_space,
                           first->alignment ? "" : " ");
        gantry_buffer_format(rewriter->out, ".align %" PRIu64, self->checked->scratch_alignment);
    }
    for (const gantry_ptx_variable *variable = first; variable; variable = variable->next)
        note_variable(self, variable, declaration->scope != rewriter->module->scope);
}

/* The compiler widens aligned loads, as from three floats to four, and says which bytes the program asked for. That is
 * said of the next instruction, which would now be the check's. */
static void take_used_bytes(checker *self, const gantry_ptx_statement *pragma) {
    static const char start[] = "\"used_bytes_mask ";
    if (!pragma->term_count || !gantry_ptx_starts(pragma->terms->text, start)) return;
    self->used_bytes = 0;
    for (uint64_t mask = strtoull(pragma->terms->text.text + strlen(start), NULL, 0); mask; mask >>= 1)
        self->used_bytes++;
    gantry_ptx_replace(&self->rewriter, pragma->text, "");
}

static gantry_status rewrite_statement(gantry_ptx_rewriter *rewriter, const gantry_ptx_statement *statement) {
    checker *self = (checker *)rewriter;
    if (statement->kind == GANTRY_PTX_INSTRUCTION) return rewrite_instruction(self, statement);
    gantry_ptx_sites_follow(&self->sites, statement);
    if (statement->kind == GANTRY_PTX_FUNCTION) return gantry_ptx_origins_begin(&self->origins, statement->function);
    if (statement->kind == GANTRY_PTX_DECLARATION) rewrite_declaration(self, statement);
    if (gantry_ptx_is(statement->name, ".pragma")) take_used_bytes(self, statement);
    return GANTRY_OK;
}

gantry_status gantry_ptx_checks_add(const gantry_ptx_module *module, gantry_buffer *text, gantry_ptx_checked *checked) {
    *checked = (gantry_ptx_checked){.scratch_alignment = 16};
    for (const gantry_ptx_statement *at = module->statements; at; at = at->next) {
        widen_alignment(&checked->scratch_alignment, at);
        if (at->kind == GANTRY_PTX_FUNCTION)
            GANTRY_TRY(gantry_ptx_walk(module, at->function, widen_alignment, &checked->scratch_alignment));
    }
    char declarations[sizeof prototype + 96];
    snprintf(declarations, sizeof declarations, "\n.extern .shared .align %" PRIu64 " .b8 $gantry_scratch[];\n%s",
             checked->scratch_alignment, prototype);
    const gantry_ptx_pass pass = {.declarations = declarations,
                                  .kernel_parameter = ".param .align 8 .b8 gantry_check[264]",
                                  .parameters = EACH_REGISTER(".reg .b64 %gantry_given_"),
                                  .arguments = ARGUMENTS,
                                  .prototype = ".reg .b64 _, .reg .b64 _, .reg .b64 _, .reg .b64 _",
                                  .kernel_prologue = entry_prologue,
                                  .function_prologue = function_prologue,
                                  .visit = rewrite_statement};
    checker self = {{&pass, module, .out = text}, .checked = checked};
    gantry_ptx_sites_begin(&self.sites, module);
    gantry_status status = gantry_ptx_rewrite(&self.rewriter);
    gantry_ptx_origins_free(&self.origins);
    gantry_buffer_format(text, "%s%s%s%s%s", is_own_start, self.uses_workspace ? is_in_workspace : "",
                         gantry_buffer_text(&self.own_memory), is_own_end, gantry_embedded_ptx_checks);
    text->failed |= self.own_memory.failed;
    gantry_buffer_free(&self.own_memory);
    return status == GANTRY_OK ? gantry_buffer_check(text) : status;
}
