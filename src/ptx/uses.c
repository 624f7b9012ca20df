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
#include "base/numbers.h"
#include "base/reach.h"
#include "ptx/facts.h"
#include "ptx/instruction.h"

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

typedef struct call_graph {
    const gantry_ptx_module *module;
    gantry_arena *arena;
    gantry_vertex *functions; /* by their numbers in the module; edges lead to callers */
    gantry_name_index scratch_names;
    uint32_t pointer_marks; /* all that a call through a pointer could reach */
} call_graph;

/* What one body shows. */
typedef struct body {
    call_graph *graph;
    gantry_vertex *function;
    uint32_t marks;
    bool hides_scratch; /* it declares something of the same name */
    bool adds_atomically, has_flip_constant, reads_group_count;
    bool releases_one, takes_remainder;
    gantry_ptx_span short_indices[4]; /* the latest registers to take a y or z index or count */
    uint32_t short_index_count;
    bool extracts_group_type, compares_with_grid_type;
} body;

/* The driver supplies the first four, which touch neither scratch nor the grid. NVIDIA's device runtime and maths
 * library touch neither scratch nor a grid barrier, but may launch other kernels. */
static uint32_t marks_of_undefined(gantry_ptx_span name) {
    if (GANTRY_PTX_IS_ANY(name, "vprintf", "malloc", "free", "__assertfail")) return 0;
    bool is_library = gantry_ptx_starts(name, "__cudaCDP") || gantry_ptx_starts(name, "cudaGraph") ||
                      gantry_ptx_starts(name, "__nv_");
    return is_library ? CALLS_LIBRARY : CALLS_UNDEFINED;
}

static gantry_vertex *find_function(const call_graph *graph, gantry_ptx_span name) {
    uint32_t number;
    bool found = gantry_name_index_find(&graph->module->function_names, name.text, name.length, &number);
    return found ? &graph->functions[number] : NULL;
}

static gantry_status note_call(body *found, gantry_ptx_span name) {
    gantry_vertex *callee = find_function(found->graph, name);
    if (callee) return gantry_vertex_link(found->graph->arena, callee, found->function);
    found->marks |= *name.text == '%' ? CALLS_POINTER : marks_of_undefined(name);
    return GANTRY_OK;
}

static bool is_scratch(const call_graph *graph, gantry_ptx_span name) {
    uint32_t number;
    return gantry_name_index_find(&graph->scratch_names, name.text, name.length, &number);
}

/* With a size, as -rdc gives for a variable of another file, .extern .shared is static memory. Other data from another
 * file may hold pointers to its functions. */
static gantry_status note_variables(body *found, const gantry_ptx_variable *variable) {
    call_graph *graph = found->graph;
    for (uint32_t number; variable; variable = variable->next) {
        gantry_ptx_span name = variable->name;
        if (!variable->is_external)
            found->hides_scratch |= is_scratch(graph, name);
        else if (!gantry_ptx_is(variable->space, ".shared"))
            graph->pointer_marks |= CALLS_UNDEFINED;
        else if (variable->is_unsized)
            GANTRY_TRY(gantry_name_index_add(&graph->scratch_names, graph->arena, name.text, name.length, &number));
    }
    return GANTRY_OK;
}

static bool has_16_bits(const gantry_ptx_statement *instruction) {
    for (uint32_t i = 0; i < instruction->modifier_count; i++)
        if (instruction->modifiers[i].length == 4 && memcmp(instruction->modifiers[i].text + 2, "16", 2) == 0)
            return true;
    return false;
}

static void note_name(body *found, const gantry_ptx_statement *instruction, bool is_short,
                      const gantry_ptx_term *term) {
    enum { KEPT = GANTRY_COUNT_OF(found->short_indices) };
    gantry_ptx_span name = term->text;
    if (is_scratch(found->graph, name)) found->marks |= NAMES_SCRATCH;
    if (gantry_ptx_is(name, "%envreg1") || gantry_ptx_is(name, "%envreg2")) found->marks |= READS_WORKSPACE;
    for (int i = 0; is_short && gantry_ptx_is(instruction->name, "cvt") && i < KEPT; i++)
        if (name.length == found->short_indices[i].length &&
            memcmp(name.text, found->short_indices[i].text, name.length) == 0)
            found->marks |= FIXES_GRID;
    if (!GANTRY_PTX_IS_ANY(name, "%ctaid", "%nctaid", "%clusterid", "%nclusterid")) return;
    found->reads_group_count |= gantry_ptx_is(name, "%nctaid");
    if (is_short || !term->component.length) found->marks |= FIXES_GRID;
    if (!gantry_ptx_is(term->component, ".x"))
        found->short_indices[found->short_index_count++ % KEPT] = instruction->terms[0].text;
}

static bool matches(const gantry_ptx_statement *instruction, const char *opcode, uint64_t last_operand) {
    if (!gantry_ptx_is(instruction->name, opcode) || !instruction->operand_count) return false;
    const gantry_ptx_operand *last = &instruction->operands[instruction->operand_count - 1];
    return last->shape == GANTRY_PTX_SUM && last->term_count == 1 && last->terms->is_integer &&
           last->terms->value == last_operand;
}

static void note_access(body *found, const gantry_ptx_statement *instruction) {
#define HAS(modifier) gantry_ptx_has_modifier(instruction, modifier)
    if (HAS(".shared") || HAS(".local") || HAS(".cta") || HAS(".cluster") || HAS(".param")) return;
    if (gantry_ptx_is(instruction->name, "ld")) {
        if (HAS(".acquire") || HAS(".volatile") || HAS(".relaxed") || HAS(".cv")) found->marks |= POLLS;
        return;
    }
    if ((HAS(".add") || HAS(".or")) && matches(instruction, "atom", 0)) found->marks |= POLLS;
    found->adds_atomically |= HAS(".add");
    found->releases_one |= HAS(".add") && HAS(".release") && matches(instruction, "atom", 1);
#undef HAS
}

static gantry_status note_statement(void *context, const gantry_ptx_statement *statement) {
    body *found = context;
    gantry_ptx_span opcode = statement->name;
    if (statement->kind == GANTRY_PTX_LABEL) found->hides_scratch |= is_scratch(found->graph, statement->name);
    if (statement->kind != GANTRY_PTX_INSTRUCTION) return note_variables(found, statement->variables);
    bool is_short = has_16_bits(statement);
    for (uint32_t i = 0; i < statement->term_count; i++) {
        const gantry_ptx_term *term = &statement->terms[i];
        if (term->is_name) note_name(found, statement, is_short, term);
        uint32_t bits = (uint32_t)(term->sign == '-' ? -term->value : term->value);
        found->has_flip_constant |= term->is_integer && (bits == 0x80000000 || bits == 0x80000001);
    }
    if (gantry_ptx_is(opcode, "trap")) found->marks |= TRAPS;
    if (gantry_ptx_is(opcode, "clusterlaunchcontrol")) found->marks |= FIXES_GRID;
    if (gantry_ptx_is(opcode, "ld") || gantry_ptx_is(opcode, "atom")) note_access(found, statement);
    found->takes_remainder |= gantry_ptx_is(opcode, "rem");
    /* thread_group::sync() switches on bits 1 to 7 of any kind of group, where 3 stands for the grid. */
    found->extracts_group_type |=
        matches(statement, "and", 127) || matches(statement, "shr", 25) || matches(statement, "bfe", 7);
    found->compares_with_grid_type |= matches(statement, "setp", 3);
    return gantry_ptx_is(opcode, "call") ? note_call(found, gantry_ptx_call_of(statement).callee->text) : GANTRY_OK;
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

static gantry_status read_function(call_graph *graph, const gantry_ptx_function *function) {
    body found = {graph, .function = find_function(graph, function->name)};
    GANTRY_TRY(note_variables(&found, function->results));
    GANTRY_TRY(note_variables(&found, function->parameters));
    GANTRY_TRY(gantry_ptx_walk(graph->module, function, note_statement, &found));
    if (function->alias.length) GANTRY_TRY(note_call(&found, function->alias));
    bool is_defined = function->body.text || function->alias.length;
    found.function->marks = is_defined ? conclude(&found) : marks_of_undefined(function->name);
    if (!function->is_kernel) graph->pointer_marks |= found.function->marks;
    return GANTRY_OK;
}

static void describe(const call_graph *graph, gantry_kernel_facts *kernel) {
    uint32_t marks = find_function(graph, (gantry_ptx_span){kernel->symbol, strlen(kernel->symbol)})->marks;
    uint32_t possible = marks | (marks & CALLS_POINTER ? graph->pointer_marks : 0);
    kernel->grid = marks & (CALLS_POINTER | CALLS_UNDEFINED | CALLS_LIBRARY) ? GANTRY_GRID_UNSEEN_CALLS
                   : marks & FIXES_GRID                                      ? GANTRY_GRID_COMPILED_IN
                                                                             : GANTRY_GRID_MOVES;
    kernel->uses_scratch =
        gantry_fact_of(marks & NAMES_SCRATCH, possible & (NAMES_SCRATCH | MAY_NAME_SCRATCH | CALLS_UNDEFINED));
    kernel->uses_grid_barrier = gantry_fact_of((marks & GRID_BARRIER) == GRID_BARRIER,
                                               possible & (ARRIVES | MAY_ARRIVE | POLLS | CALLS_UNDEFINED));
}

gantry_status gantry_ptx_uses_find(const gantry_ptx_module *module, gantry_arena *temporary,
                                   gantry_program_facts *facts) {
    uint32_t count = module->function_names.count;
    call_graph graph = {module, temporary, .functions = gantry_arena_allocate(temporary, count, sizeof(gantry_vertex))};
    if (!graph.functions) return GANTRY_FAIL_MEMORY();
    for (const gantry_ptx_statement *at = module->statements; at; at = at->next) {
        GANTRY_TRY(note_variables(&(body){.graph = &graph}, at->variables));
        if (at->kind == GANTRY_PTX_FUNCTION && at->function == gantry_ptx_find_function(module, at->function->name))
            GANTRY_TRY(read_function(&graph, at->function));
    }
    for (uint32_t i = 0; i < count; i++) gantry_vertex_spread(&graph.functions[i]);
    for (uint32_t i = 0; i < facts->kernel_count; i++) describe(&graph, &facts->kernels[i]);
    return GANTRY_OK;
}
