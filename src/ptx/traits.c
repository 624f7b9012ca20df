/* One pass in the order of the text follows how each register differs between neighbouring items. That is rough, and
 * only steers speed. The one trait that safety rests on, `reads_early`, errs towards yes. */
#include "ptx/traits.h"

#include "base/buffer.h"
#include "base/numbers.h"
#include "model/entry.h"
#include "ptx/instruction.h"

enum {
    FAR = 1 << 16,       /* a step that is large, or not known */
    NEAR_BYTES = 32,     /* neighbours whose addresses are no further apart than this share cache lines */
    TURNS_PER_LOOP = 16, /* a guess */
    MAX_WEIGHED_DEPTH = 3
};

/* What is known of a register, or of a label. */
typedef struct value {
    uint32_t step[2];  /* from an item to the next along dimensions 0 and 1, up to FAR */
    bool in_table;     /* an address in one of the program's own variables, which no launch writes */
    uint32_t loop_end; /* a label's: 1 + its last backward branch, as a number of events */
    uint32_t event;    /* a label's: 1 + its place among the events */
} value;

/* A label or an access to global memory. */
typedef struct event {
    int32_t loops_opened; /* here, less those that closed */
    uint32_t step[2];
    bool is_store;
} event;

typedef struct walk {
    gantry_arena arena;
    gantry_name_index names;
    gantry_buffer values, events;
    bool reads_tables_early, tables_escape;
    gantry_kernel_traits *traits;
} walk;

static event *events_of(const walk *state) {
    return (event *)(void *)state->events.data;
}

static uint32_t count_events(const walk *state) {
    return (uint32_t)(state->events.size / sizeof(event));
}

/* Valid until the next name is added. */
static value *find(const walk *state, gantry_ptx_span name) {
    uint32_t number;
    if (!gantry_name_index_find(&state->names, name.text, name.length, &number)) return NULL;
    return (value *)(void *)state->values.data + number;
}

static gantry_status assign(walk *state, gantry_ptx_span name, value result) {
    value *old = find(state, name);
    if (old) {
        state->tables_escape |= old->in_table != result.in_table;
        *old = result;
        return GANTRY_OK;
    }
    uint32_t number;
    gantry_buffer_append(&state->values, &result, sizeof result);
    GANTRY_TRY(gantry_buffer_check(&state->values));
    return gantry_name_index_add(&state->names, &state->arena, name.text, name.length, &number);
}

static value value_of(const walk *state, const gantry_ptx_term *term) {
    if (!term->is_name) return (value){0};
    const value *known = find(state, term->text);
    if (known) return *known;
    if (gantry_ptx_is(term->text, "%tid"))
        return (value){.step = {gantry_ptx_is(term->component, ".x"), gantry_ptx_is(term->component, ".y")}};
    return (value){.in_table = *term->text.text != '%' && !gantry_ptx_contains(term->text, "_param_")};
}

static value scale(value factor, uint64_t by) {
    value result = {0};
    for (int d = 0; d < 2; d++) result.step[d] = (uint32_t)gantry_min(factor.step[d] * gantry_min(by, FAR), FAR);
    return result;
}

static value add(value a, value b) {
    value result = {.in_table = a.in_table || b.in_table};
    for (int d = 0; d < 2; d++) result.step[d] = (uint32_t)gantry_min(a.step[d] + b.step[d], FAR);
    return result;
}

static value multiply(const walk *state, const gantry_ptx_term *a, const gantry_ptx_term *b, bool shifts) {
    if (!b->is_integer) return scale(add(value_of(state, a), value_of(state, b)), FAR);
    return scale(value_of(state, a), shifts ? (uint64_t)1 << gantry_min(b->value, 32) : b->value);
}

static value evaluate(const walk *state, const gantry_ptx_statement *instruction) {
    const gantry_ptx_term *terms = instruction->terms;
    gantry_ptx_span opcode = instruction->name;
    bool shifts = gantry_ptx_is(opcode, "shl");
    if (instruction->term_count == 3 && (shifts || gantry_ptx_is(opcode, "mul")))
        return multiply(state, &terms[1], &terms[2], shifts);
    if (instruction->term_count == 4 && (gantry_ptx_is(opcode, "mad") || gantry_ptx_is(opcode, "fma")))
        return add(multiply(state, &terms[1], &terms[2], false), value_of(state, &terms[3]));

    value result = {0};
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const gantry_ptx_operand *operand = &instruction->operands[i];
        for (uint32_t j = 0; j < operand->term_count; j++) {
            value source = value_of(state, &operand->terms[j]);
            result = add(result, operand->shape == GANTRY_PTX_ADDRESS ? scale(source, FAR) : source);
        }
    }
    result.in_table &= gantry_ptx_is(opcode, "add") || gantry_ptx_is(opcode, "mov") || gantry_ptx_is(opcode, "cvta");
    return result;
}

static bool is_unordered(const gantry_ptx_statement *instruction) {
    return gantry_ptx_has_modifier(instruction, ".nc") || gantry_ptx_is(instruction->name, "ldu");
}

static void note_access(walk *state, const gantry_ptx_statement *instruction, const gantry_ptx_term *address) {
    static const char *const other_spaces[] = {".param", ".shared", ".local", ".const"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(other_spaces); i++)
        if (gantry_ptx_has_modifier(instruction, other_spaces[i])) return;
    value place = value_of(state, address);
    if (is_unordered(instruction)) *(place.in_table ? &state->reads_tables_early : &state->traits->reads_early) = true;
    if (place.in_table || (!place.step[0] && !place.step[1])) return;

    state->traits->widest_access =
        (uint32_t)gantry_max(state->traits->widest_access, gantry_ptx_access_bytes(instruction));
    event access = {0, {place.step[0], place.step[1]}, !gantry_ptx_is(instruction->name, "ld")};
    gantry_buffer_append(&state->events, &access, sizeof access);
}

/* A branch back to a label makes a loop of all between them, and a later one to the same label lengthens that loop. */
static gantry_status note_branch(walk *state, gantry_ptx_span target) {
    value *label = find(state, target);
    if (!label || !label->event) return GANTRY_OK;
    gantry_buffer_append(&state->events, &(event){.loops_opened = -1}, sizeof(event));
    GANTRY_TRY(gantry_buffer_check(&state->events));
    events_of(state)[(label->loop_end ? label->loop_end : label->event) - 1].loops_opened++;
    label->loop_end = count_events(state);
    return GANTRY_OK;
}

static gantry_status follow(void *context, const gantry_ptx_statement *instruction) {
    walk *state = context;
    if (instruction->kind == GANTRY_PTX_LABEL) {
        gantry_buffer_append(&state->events, &(event){0}, sizeof(event));
        return assign(state, instruction->name, (value){.event = count_events(state)});
    }
    if (instruction->kind != GANTRY_PTX_INSTRUCTION) return GANTRY_OK;
    state->traits->instructions++;
    state->traits->calls |= gantry_ptx_is(instruction->name, "call");
    state->traits->has_barrier |=
        (gantry_ptx_is(instruction->name, "bar") || gantry_ptx_is(instruction->name, "barrier")) &&
        !gantry_ptx_has_modifier(instruction, ".warp");
    if (instruction->term_count == 0) return GANTRY_OK;
    if (gantry_ptx_is(instruction->name, "bra")) return note_branch(state, instruction->terms[0].text);

    const gantry_ptx_operand *first = instruction->operands, *address = gantry_ptx_address_of(instruction);
    if (address) note_access(state, instruction, address->terms);
    if (address == first) return GANTRY_OK;
    value result = evaluate(state, instruction);
    for (uint32_t i = 0; i < first->term_count; i++)
        if (first->terms[i].is_name) GANTRY_TRY(assign(state, first->terms[i].text, result));
    return GANTRY_OK;
}

static void weigh_accesses(const walk *state) {
    gantry_kernel_traits *traits = state->traits;
    int32_t depth = 0;
    for (uint32_t i = 0; i < count_events(state); i++) {
        const event *at = &events_of(state)[i];
        depth += at->loops_opened;
        traits->loops |= depth > 0;
        uint64_t weight = 1;
        for (int32_t level = 0; level < depth && level < MAX_WEIGHED_DEPTH; level++) weight *= TURNS_PER_LOOP;
        bool is_far[2] = {at->step[0] > NEAR_BYTES, at->step[1] > NEAR_BYTES};
        if (is_far[0] == is_far[1]) continue;
        uint32_t *count = &(at->is_store ? traits->strided_stores : traits->strided_loads)[is_far[1]];
        *count = gantry_saturate_32(*count + weight);
    }
}

gantry_status gantry_ptx_traits_find(const gantry_ptx_module *module, const gantry_ptx_function *function,
                                     gantry_kernel_traits *traits) {
    walk state = {.traits = traits};
    gantry_status status = gantry_ptx_walk(module, function, follow, &state);
    if (status == GANTRY_OK) status = gantry_buffer_check(&state.events);
    if (status == GANTRY_OK) weigh_accesses(&state);
    traits->known = true;
    traits->reads_early |= state.reads_tables_early && state.tables_escape;
    gantry_buffer_free(&state.events);
    gantry_buffer_free(&state.values);
    gantry_arena_free(&state.arena);
    return status;
}

/* ---- Portable kernels -------------------------------------------------------------------------------------------- */

/* What any entry point or callee may have. */
typedef struct signs {
    bool has_unordered_load, calls, awaits;
} signs;

static gantry_status note_signs(void *context, const gantry_ptx_statement *statement) {
    signs *found = context;
    if (statement->kind != GANTRY_PTX_INSTRUCTION) return GANTRY_OK;
    found->has_unordered_load |= is_unordered(statement);
    found->calls |= gantry_ptx_is(statement->name, "call");
    found->awaits |= gantry_ptx_is(statement->name, "griddepcontrol") && gantry_ptx_has_modifier(statement, ".wait");
    return GANTRY_OK;
}

/* All its entry points are searched for early reads and the wait. Its other traits are those of the direct one. */
static gantry_status read_kernel(const gantry_ptx_module *module, bool callees_read_early, gantry_buffer *symbol,
                                 gantry_kernel_facts *kernel) {
    bool reads_early = false, awaits = true, has_entry = false;
    for (gantry_entry entry = 0; entry < GANTRY_ENTRY_COUNT; entry++) {
        gantry_buffer_truncate(symbol, 0);
        gantry_buffer_format(symbol, "gantry_%s_%s", gantry_entry_name(entry), kernel->symbol);
        GANTRY_TRY(gantry_buffer_check(symbol));
        const gantry_ptx_function *function =
            gantry_ptx_find_function(module, (gantry_ptx_span){symbol->data, symbol->size});
        if (!function) continue;
        signs found = {0};
        gantry_kernel_traits traits = {0};
        bool is_wanted = kernel->kind == GANTRY_KERNEL_RANGE && entry == GANTRY_ENTRY_DIRECT;
        GANTRY_TRY(gantry_ptx_walk(module, function, note_signs, &found));
        if (is_wanted || found.has_unordered_load) GANTRY_TRY(gantry_ptx_traits_find(module, function, &traits));
        if (is_wanted) kernel->traits = traits;
        reads_early |= traits.reads_early || (found.calls && callees_read_early);
        awaits &= found.awaits;
        has_entry = true;
    }
    kernel->traits.reads_early = reads_early;
    kernel->traits.awaits_predecessor = awaits && has_entry;
    return GANTRY_OK;
}

gantry_status gantry_ptx_traits_read(const gantry_source *ptx, gantry_program_facts *facts) {
    if (!gantry_ptx_is_module(ptx)) return GANTRY_OK;
    gantry_arena arena = {0};
    gantry_buffer symbol = {0};
    gantry_ptx_module module;
    signs of_callees = {0};
    gantry_status status = gantry_ptx_parse(ptx, &arena, &module);
    for (uint32_t i = 0; status == GANTRY_OK && i < module.function_names.count; i++)
        if (!module.functions[i]->is_kernel)
            status = gantry_ptx_walk(&module, module.functions[i], note_signs, &of_callees);
    for (uint32_t i = 0; status == GANTRY_OK && i < facts->kernel_count; i++)
        status = read_kernel(&module, of_callees.has_unordered_load, &symbol, &facts->kernels[i]);
    gantry_buffer_free(&symbol);
    gantry_arena_free(&arena);
    return status;
}
