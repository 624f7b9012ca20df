/* Scratch is an .extern .shared array with no size.
 *
 * A grid barrier has no instruction of its own. What grid.sync() leaves, at any optimisation level, is
 *
 *     mov %envreg1, %envreg2    the address of the driver's workspace, which is null unless the launch is cooperative
 *     trap                      if it is null
 *     atom.add                  of 0x80000001 - the number of groups, by one of them: the arrival
 *     ld.acquire                in a loop, until the top bit flips
 *
 * and only all of them together make a yes: is_valid() reads the same registers, as does thread_rank() under -G. A
 * kernel that only polls may have a barrier of its own making, so it is unknown. */
#include "ptx/uses.h"

#include "base/numbers.h"

/* What a function does, itself or through calls. */
enum {
    NAMES_SCRATCH = 1 << 0,
    MAY_NAME_SCRATCH = 1 << 1,
    READS_WORKSPACE = 1 << 2,
    TRAPS = 1 << 3,
    ARRIVES = 1 << 4,
    MAY_ARRIVE = 1 << 5,
    POLLS = 1 << 6,
    CALLS_POINTER = 1 << 7,
    CALLS_UNDEFINED = 1 << 8,
    FIXES_GRID = 1 << 9, /* it reads its place in a way that can't be rewritten, or keeps only 16 bits of it */
    CALLS_LIBRARY = 1 << 10,
    GRID_BARRIER = READS_WORKSPACE | TRAPS | ARRIVES | POLLS
};

typedef struct gantry_ptx_function {
    uint32_t marks;
    uint32_t *callers;
    uint32_t caller_count;
    bool is_defined, is_kernel, is_queued;
} function;

/* What one body shows. */
typedef struct body {
    uint32_t number, marks;
    bool hides_scratch; /* it declares something of the same name */
    bool adds_atomically, has_flip_constant, reads_group_count;
    bool releases_one, takes_remainder;
    gantry_ptx_token short_indices[4]; /* the latest registers to take a y or z index or count */
    uint32_t short_index_count;
    bool extracts_group_type, compares_with_grid_type;
} body;

/* The parts of an instruction that matter here. */
typedef struct instruction {
    gantry_ptx_token opcode;
    bool is_add, is_or, is_release, is_uncached, is_within_cluster, has_16_bits;
    bool ends_with_integer;
    uint64_t last_integer;
} instruction;

/* The driver supplies these, and they touch neither scratch nor the grid. */
static bool is_harmless(gantry_ptx_token name) {
    return gantry_ptx_is(name, "vprintf") || gantry_ptx_is(name, "malloc") || gantry_ptx_is(name, "free") ||
           gantry_ptx_is(name, "__assertfail");
}

/* NVIDIA's device runtime and maths library touch neither scratch nor a grid barrier, but may launch other kernels. */
static uint32_t marks_until_defined(gantry_ptx_token name) {
    static const char *const prefixes[] = {"__cudaCDP", "cudaGraph", "__nv_"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(prefixes); i++)
        if (strncmp(name.text, prefixes[i], strlen(prefixes[i])) == 0) return CALLS_LIBRARY;
    return is_harmless(name) ? 0 : CALLS_UNDEFINED;
}

static gantry_status find_function(gantry_ptx_uses *uses, gantry_ptx_token name, uint32_t *number) {
    uint32_t count = uses->function_names.count;
    GANTRY_TRY(gantry_name_index_add(&uses->function_names, &uses->arena, name.text, name.length, number));
    if (*number < count) return GANTRY_OK;
    uses->functions = gantry_arena_grow(&uses->arena, uses->functions, count, sizeof *uses->functions);
    if (!uses->functions) return GANTRY_FAIL_MEMORY();
    uses->functions[count] = (function){.marks = marks_until_defined(name)};
    return GANTRY_OK;
}

static gantry_status add_call(gantry_ptx_uses *uses, uint32_t caller, uint32_t callee_number) {
    function *callee = &uses->functions[callee_number];
    callee->callers = gantry_arena_grow(&uses->arena, callee->callers, callee->caller_count, sizeof *callee->callers);
    if (!callee->callers) return GANTRY_FAIL_MEMORY();
    callee->callers[callee->caller_count++] = caller;
    return GANTRY_OK;
}

static bool is_scratch(const gantry_ptx_uses *uses, gantry_ptx_token token) {
    uint32_t number;
    return token.kind == GANTRY_PTX_NAME &&
           gantry_name_index_find(&uses->scratch_names, token.text, token.length, &number);
}

/* With a size, as -rdc gives for a variable of another file, .extern .shared is static memory. */
gantry_status gantry_ptx_uses_read_extern(gantry_ptx_uses *uses, gantry_ptx_lexer *lexer) {
    if (!gantry_ptx_accept(lexer, ".shared")) {
        uses->imports_data |= gantry_ptx_at(lexer, ".global") || gantry_ptx_at(lexer, ".const");
        return GANTRY_OK;
    }
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE || lexer->token.kind == GANTRY_PTX_NUMBER) gantry_ptx_take(lexer);
    do {
        if (lexer->token.kind != GANTRY_PTX_NAME) return GANTRY_PTX_EXPECTED(lexer, "a variable's name");
        gantry_ptx_token name = gantry_ptx_take(lexer);
        bool has_size = true;
        while (gantry_ptx_accept(lexer, "[")) {
            has_size &= !gantry_ptx_at(lexer, "]") && !gantry_ptx_at(lexer, "0");
            if (lexer->token.kind == GANTRY_PTX_NUMBER) gantry_ptx_take(lexer);
            gantry_ptx_accept(lexer, "]");
        }
        uint32_t number;
        if (!has_size)
            GANTRY_TRY(gantry_name_index_add(&uses->scratch_names, &uses->arena, name.text, name.length, &number));
    } while (gantry_ptx_accept(lexer, ","));
    return GANTRY_OK;
}

static bool at_statement_end(const gantry_ptx_lexer *lexer) {
    return gantry_ptx_at_end(lexer) || gantry_ptx_at(lexer, ";");
}

static void take_modifiers(gantry_ptx_lexer *lexer, instruction *current) {
    while (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
        gantry_ptx_token modifier = gantry_ptx_take(lexer);
        current->is_add |= gantry_ptx_is(modifier, ".add");
        current->has_16_bits |= modifier.length == 4 && memcmp(modifier.text + 2, "16", 2) == 0;
        current->is_release |= gantry_ptx_is(modifier, ".release");
        current->is_or |= gantry_ptx_is(modifier, ".or");
        current->is_uncached |= gantry_ptx_is(modifier, ".acquire") || gantry_ptx_is(modifier, ".volatile") ||
                                gantry_ptx_is(modifier, ".relaxed") || gantry_ptx_is(modifier, ".cv");
        current->is_within_cluster |= strncmp(modifier.text, ".shared", strlen(".shared")) == 0 ||
                                      gantry_ptx_is(modifier, ".local") || gantry_ptx_is(modifier, ".cta") ||
                                      gantry_ptx_is(modifier, ".cluster");
    }
}

/* `token` has just been taken, and `result` is the instruction's first operand. */
static void note_index(const gantry_ptx_lexer *lexer, gantry_ptx_token token, gantry_ptx_token result,
                       const instruction *current, body *found) {
    enum { KEPT = sizeof found->short_indices / sizeof token };
    for (int i = 0; current->has_16_bits && gantry_ptx_is(current->opcode, "cvt") && i < KEPT; i++)
        if (token.length && token.length == found->short_indices[i].length &&
            memcmp(token.text, found->short_indices[i].text, token.length) == 0)
            found->marks |= FIXES_GRID;
    if (!gantry_ptx_is(token, "%ctaid") && !gantry_ptx_is(token, "%nctaid") && !gantry_ptx_is(token, "%clusterid") &&
        !gantry_ptx_is(token, "%nclusterid"))
        return;
    if (current->has_16_bits || lexer->token.kind != GANTRY_PTX_DIRECTIVE) found->marks |= FIXES_GRID;
    if (!gantry_ptx_at(lexer, ".x")) found->short_indices[found->short_index_count++ % KEPT] = result;
}

static void take_operands(const gantry_ptx_uses *uses, gantry_ptx_lexer *lexer, body *found, instruction *current) {
    gantry_ptx_token result = lexer->token;
    for (bool negative = false; !at_statement_end(lexer);) {
        gantry_ptx_token token = gantry_ptx_take(lexer);
        if (is_scratch(uses, token)) found->marks |= NAMES_SCRATCH;
        if (gantry_ptx_is(token, "%envreg1") || gantry_ptx_is(token, "%envreg2")) found->marks |= READS_WORKSPACE;
        note_index(lexer, token, result, current, found);
        found->reads_group_count |= gantry_ptx_is(token, "%nctaid");

        current->ends_with_integer = gantry_ptx_integer(token, &current->last_integer);
        if (current->ends_with_integer) {
            uint32_t bits = (uint32_t)(negative ? -current->last_integer : current->last_integer);
            found->has_flip_constant |= bits == 0x80000000 || bits == 0x80000001;
        }
        negative = gantry_ptx_is(token, "-");
    }
}

static bool matches(const instruction *current, const char *opcode, uint64_t last_operand) {
    return current->ends_with_integer && current->last_integer == last_operand &&
           gantry_ptx_is(current->opcode, opcode);
}

static void note_instruction(body *found, const instruction *current) {
    if (gantry_ptx_is(current->opcode, "trap")) found->marks |= TRAPS;
    if (gantry_ptx_is(current->opcode, "clusterlaunchcontrol")) found->marks |= FIXES_GRID;
    if (!current->is_within_cluster) {
        bool only_reads = (current->is_add || current->is_or) && matches(current, "atom", 0);
        if (only_reads || (current->is_uncached && gantry_ptx_is(current->opcode, "ld"))) found->marks |= POLLS;
        found->adds_atomically |= current->is_add && gantry_ptx_is(current->opcode, "atom");
        found->releases_one |= current->is_add && current->is_release && matches(current, "atom", 1);
    }
    found->takes_remainder |= gantry_ptx_is(current->opcode, "rem");
    /* thread_group::sync() switches on bits 1 to 7 of any kind of group, where 3 stands for the grid. */
    found->extracts_group_type |=
        matches(current, "and", 127) || matches(current, "shr", 25) || matches(current, "bfe", 7);
    found->compares_with_grid_type |= matches(current, "setp", 3);
}

/* call (results), callee, (arguments). The callee may be a register. */
static gantry_status take_callee(gantry_ptx_uses *uses, gantry_ptx_lexer *lexer, body *found) {
    if (gantry_ptx_accept(lexer, "(")) {
        while (!at_statement_end(lexer) && !gantry_ptx_accept(lexer, ")")) gantry_ptx_take(lexer);
        gantry_ptx_accept(lexer, ",");
    }
    if (lexer->token.kind != GANTRY_PTX_NAME) return GANTRY_PTX_EXPECTED(lexer, "a function to call");
    gantry_ptx_token name = gantry_ptx_take(lexer);
    uint32_t callee;
    if (name.text[0] == '%' && !gantry_name_index_find(&uses->function_names, name.text, name.length, &callee)) {
        found->marks |= CALLS_POINTER;
        return GANTRY_OK;
    }
    GANTRY_TRY(find_function(uses, name, &callee));
    return add_call(uses, found->number, callee);
}

/* .loc and .file have no semicolon. Taking any directive for a declaration would swallow the next instruction. */
static bool take_position(gantry_ptx_lexer *lexer) {
    if (!gantry_ptx_accept(lexer, ".loc") && !gantry_ptx_accept(lexer, ".file")) return false;
    for (;;) {
        if (gantry_ptx_accept(lexer, "function_name") || lexer->token.kind == GANTRY_PTX_NUMBER ||
            lexer->token.kind == GANTRY_PTX_STRING)
            gantry_ptx_take(lexer);
        else if (!gantry_ptx_accept(lexer, ",") && !gantry_ptx_accept(lexer, "+") &&
                 !gantry_ptx_accept(lexer, "inlined_at"))
            return true;
    }
}

static gantry_status take_statement(gantry_ptx_uses *uses, gantry_ptx_lexer *lexer, body *found) {
    if (take_position(lexer)) return GANTRY_OK;
    if (gantry_ptx_accept(lexer, ".extern")) GANTRY_TRY(gantry_ptx_uses_read_extern(uses, lexer));
    if (lexer->token.kind == GANTRY_PTX_DIRECTIVE) {
        while (!at_statement_end(lexer)) found->hides_scratch |= is_scratch(uses, gantry_ptx_take(lexer));
        return GANTRY_OK;
    }
    if (gantry_ptx_accept(lexer, "@")) {
        gantry_ptx_accept(lexer, "!");
        gantry_ptx_take(lexer);
    }
    instruction current = {.opcode = gantry_ptx_take(lexer)};
    if (current.opcode.kind != GANTRY_PTX_NAME) return GANTRY_OK;
    if (gantry_ptx_accept(lexer, ":")) {
        found->hides_scratch |= is_scratch(uses, current.opcode);
        return GANTRY_OK;
    }
    take_modifiers(lexer, &current);
    if (gantry_ptx_is(current.opcode, "call")) GANTRY_TRY(take_callee(uses, lexer, found));
    take_operands(uses, lexer, found, &current);
    note_instruction(found, &current);
    return GANTRY_OK;
}

static uint32_t conclude(const body *found) {
    uint32_t marks = found->marks;
    if (found->hides_scratch && marks & NAMES_SCRATCH) marks ^= NAMES_SCRATCH | MAY_NAME_SCRATCH;
    if (found->adds_atomically && found->has_flip_constant && found->reads_group_count)
        marks |= found->extracts_group_type && found->compares_with_grid_type ? MAY_ARRIVE : ARRIVES;
    /* DPC++'s root groups count arrivals, and wait for a multiple of their number. */
    if (found->releases_one && found->takes_remainder && found->reads_group_count) marks |= ARRIVES;
    return marks;
}

gantry_status gantry_ptx_uses_read_body(gantry_ptx_uses *uses, gantry_ptx_token name, bool is_kernel,
                                        gantry_ptx_lexer header, gantry_ptx_lexer *lexer) {
    body found = {0};
    GANTRY_TRY(find_function(uses, name, &found.number));
    if (uses->functions[found.number].is_defined) return GANTRY_PTX_EXPECTED(lexer, "one body for each function");
    while (header.token.text < lexer->token.text) found.hides_scratch |= is_scratch(uses, gantry_ptx_take(&header));

    size_t depth = 0;
    do {
        if (gantry_ptx_at_end(lexer)) return GANTRY_PTX_EXPECTED(lexer, "'}'");
        if (gantry_ptx_accept(lexer, "{"))
            depth++;
        else if (gantry_ptx_accept(lexer, "}"))
            depth--;
        else
            GANTRY_TRY(take_statement(uses, lexer, &found));
    } while (depth > 0);

    function *defined = &uses->functions[found.number];
    defined->marks = conclude(&found);
    defined->is_defined = true;
    defined->is_kernel = is_kernel;
    return GANTRY_OK;
}

gantry_status gantry_ptx_uses_declare(gantry_ptx_uses *uses, gantry_ptx_token name) {
    uint32_t number;
    return find_function(uses, name, &number);
}

gantry_status gantry_ptx_uses_alias(gantry_ptx_uses *uses, gantry_ptx_token alias, gantry_ptx_token target) {
    uint32_t caller, callee;
    GANTRY_TRY(find_function(uses, alias, &caller));
    GANTRY_TRY(find_function(uses, target, &callee));
    if (!uses->functions[caller].is_defined) uses->functions[caller].marks = 0;
    return add_call(uses, caller, callee);
}

/* A function is queued again only when it gains a mark, and there are few marks. */
gantry_status gantry_ptx_uses_resolve(gantry_ptx_uses *uses) {
    uint32_t queued = uses->function_names.count;
    uint32_t *queue = gantry_arena_allocate(&uses->arena, queued, sizeof *queue);
    if (!queue) return GANTRY_FAIL_MEMORY();
    uses->pointer_marks = uses->imports_data ? CALLS_UNDEFINED : 0;
    for (uint32_t i = 0; i < queued; i++) {
        if (!uses->functions[i].is_kernel) uses->pointer_marks |= uses->functions[i].marks;
        uses->functions[i].is_queued = true;
        queue[i] = i;
    }
    while (queued > 0) {
        function *callee = &uses->functions[queue[--queued]];
        callee->is_queued = false;
        for (uint32_t i = 0; i < callee->caller_count; i++) {
            function *caller = &uses->functions[callee->callers[i]];
            if ((callee->marks & ~caller->marks) == 0) continue;
            caller->marks |= callee->marks;
            if (!caller->is_queued) queue[queued++] = callee->callers[i];
            caller->is_queued = true;
        }
    }
    return GANTRY_OK;
}

static gantry_fact judge(bool certain, bool possible) {
    return certain ? GANTRY_FACT_YES : possible ? GANTRY_FACT_UNKNOWN : GANTRY_FACT_NO;
}

void gantry_ptx_uses_describe(const gantry_ptx_uses *uses, gantry_kernel_facts *kernel) {
    uint32_t number;
    if (!gantry_name_index_find(&uses->function_names, kernel->symbol, strlen(kernel->symbol), &number)) return;
    uint32_t marks = uses->functions[number].marks;
    uint32_t possible = marks | (marks & CALLS_POINTER ? uses->pointer_marks : 0);
    kernel->grid = marks & (CALLS_POINTER | CALLS_UNDEFINED | CALLS_LIBRARY) ? GANTRY_GRID_UNSEEN_CALLS
                   : marks & FIXES_GRID                                      ? GANTRY_GRID_COMPILED_IN
                                                                             : GANTRY_GRID_MOVES;
    kernel->uses_scratch =
        judge(marks & NAMES_SCRATCH, possible & (NAMES_SCRATCH | MAY_NAME_SCRATCH | CALLS_UNDEFINED));
    kernel->uses_grid_barrier =
        judge((marks & GRID_BARRIER) == GRID_BARRIER, possible & (ARRIVES | MAY_ARRIVE | POLLS | CALLS_UNDEFINED));
}

void gantry_ptx_uses_free(gantry_ptx_uses *uses) {
    gantry_arena_free(&uses->arena);
}
