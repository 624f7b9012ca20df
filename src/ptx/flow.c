/* One pass in the order of the text follows how each register differs between neighbouring items. That is rough, and
 * only steers speed. The one trait that safety rests on, `reads_early`, errs towards yes. */
#include "ptx/flow.h"

#include "base/buffer.h"
#include "base/name_index.h"
#include "base/numbers.h"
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
static value *find(const walk *state, gantry_ptx_token name) {
    uint32_t number;
    if (!gantry_name_index_find(&state->names, name.text, name.length, &number)) return NULL;
    return (value *)(void *)state->values.data + number;
}

static gantry_status assign(walk *state, gantry_ptx_token name, value result) {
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

static value value_of(const walk *state, gantry_ptx_token token) {
    if (token.kind != GANTRY_PTX_NAME) return (value){0};
    const value *known = find(state, token);
    if (known) return *known;
    return (value){.step = {gantry_ptx_is(token, "%tid.x"), gantry_ptx_is(token, "%tid.y")},
                   .in_table = *token.text != '%' && !memmem(token.text, token.length, "_param_", strlen("_param_"))};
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

static value multiply(const walk *state, gantry_ptx_token a, gantry_ptx_token b, bool shifts) {
    uint64_t constant;
    if (!gantry_ptx_integer(b, &constant)) return scale(add(value_of(state, a), value_of(state, b)), FAR);
    return scale(value_of(state, a), shifts ? (uint64_t)1 << gantry_min(constant, 32) : constant);
}

static value evaluate(const walk *state, const gantry_ptx_instruction *instruction) {
    const gantry_ptx_operand *operands = instruction->operands;
    gantry_ptx_token opcode = instruction->opcode;
    bool shifts = gantry_ptx_is(opcode, "shl");
    if (instruction->operand_count == 3 && (shifts || gantry_ptx_is(opcode, "mul")))
        return multiply(state, operands[1].token, operands[2].token, shifts);
    if (instruction->operand_count == 4 && (gantry_ptx_is(opcode, "mad") || gantry_ptx_is(opcode, "fma")))
        return add(multiply(state, operands[1].token, operands[2].token, false), value_of(state, operands[3].token));

    value result = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].position == 0) continue;
        value source = value_of(state, operands[i].token);
        result = add(result, operands[i].in_address ? scale(source, FAR) : source);
    }
    result.in_table &= gantry_ptx_is(opcode, "add") || gantry_ptx_is(opcode, "mov") || gantry_ptx_is(opcode, "cvta");
    return result;
}

static void note_access(walk *state, const gantry_ptx_instruction *instruction, gantry_ptx_token address) {
    static const char *const other_spaces[] = {".param", ".shared", ".local", ".const"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(other_spaces); i++)
        if (gantry_ptx_has_modifier(instruction, other_spaces[i])) return;
    value place = value_of(state, address);
    bool is_unordered = gantry_ptx_has_modifier(instruction, ".nc") || gantry_ptx_is(instruction->opcode, "ldu");
    state->reads_tables_early |= is_unordered && place.in_table;
    state->traits->reads_early |= is_unordered && !place.in_table;
    if (place.in_table || (!place.step[0] && !place.step[1])) return;

    state->traits->widest_access =
        (uint32_t)gantry_max(state->traits->widest_access, gantry_ptx_access_bytes(instruction));
    event access = {0, {place.step[0], place.step[1]}, !gantry_ptx_is(instruction->opcode, "ld")};
    gantry_buffer_append(&state->events, &access, sizeof access);
}

/* A branch back to a label makes a loop of all between them, and a later one to the same label lengthens that loop. */
static gantry_status note_branch(walk *state, gantry_ptx_token target) {
    value *label = find(state, target);
    if (!label || !label->event) return GANTRY_OK;
    gantry_buffer_append(&state->events, &(event){.loops_opened = -1}, sizeof(event));
    GANTRY_TRY(gantry_buffer_check(&state->events));
    events_of(state)[(label->loop_end ? label->loop_end : label->event) - 1].loops_opened++;
    label->loop_end = count_events(state);
    return GANTRY_OK;
}

static gantry_status follow(walk *state, const gantry_ptx_instruction *instruction) {
    const gantry_ptx_operand *operands = instruction->operands;
    if (instruction->is_label) {
        gantry_buffer_append(&state->events, &(event){0}, sizeof(event));
        return assign(state, instruction->opcode, (value){.event = count_events(state)});
    }
    state->traits->instructions++;
    state->traits->calls |= gantry_ptx_is(instruction->opcode, "call");
    state->traits->has_barrier |=
        (gantry_ptx_is(instruction->opcode, "bar") || gantry_ptx_is(instruction->opcode, "barrier")) &&
        !gantry_ptx_has_modifier(instruction, ".warp");
    if (instruction->operand_count == 0) return GANTRY_OK;
    if (gantry_ptx_is(instruction->opcode, "bra")) return note_branch(state, operands[0].token);

    uint32_t address = 0;
    while (address < instruction->operand_count && !operands[address].in_address) address++;
    if (address < instruction->operand_count) note_access(state, instruction, operands[address].token);
    value result = evaluate(state, instruction);
    for (uint32_t i = 0; i < address && operands[i].position == 0; i++)
        if (operands[i].token.kind == GANTRY_PTX_NAME) GANTRY_TRY(assign(state, operands[i].token, result));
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

gantry_status gantry_ptx_flow_read(gantry_ptx_lexer *lexer, gantry_kernel_traits *traits) {
    while (!gantry_ptx_at_end(lexer) && !gantry_ptx_at(lexer, ";") && !gantry_ptx_at(lexer, "{"))
        gantry_ptx_take(lexer);
    if (!gantry_ptx_accept(lexer, "{")) return GANTRY_OK;
    walk state = {.traits = traits};
    gantry_status status = GANTRY_OK;
    gantry_ptx_instruction instruction;
    for (uint32_t depth = 1; status == GANTRY_OK && gantry_ptx_take_instruction(lexer, &depth, &instruction);)
        status = follow(&state, &instruction);
    if (status == GANTRY_OK) status = gantry_buffer_check(&state.events);
    if (status == GANTRY_OK) weigh_accesses(&state);
    traits->known = true;
    traits->reads_early |= state.reads_tables_early && state.tables_escape;
    gantry_buffer_free(&state.events);
    gantry_buffer_free(&state.values);
    gantry_arena_free(&state.arena);
    return status;
}
