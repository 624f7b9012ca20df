/* Which parameters atomics are aimed at. A pointer is followed through offsets, casts, variables and calls; any other
 * way hides it. */
#include "base/numbers.h"
#include "formats/spirv/module.h"

enum { OP_FUNCTION_CALL = 57, OP_LOAD = 61, OP_STORE = 62, OP_ATOMIC_STORE = 228, FIRST_ARGUMENT = 4 };

typedef struct operands {
    uint16_t first_opcode, last_opcode, word;
} operands;

/* Those whose result points into the same memory as this operand. Of a phi's, it is the first. */
static const operands derivations[] = {{65, 67, 3},   {70, 70, 3},   {83, 83, 3},
                                       {121, 124, 3}, {245, 245, 3}, {4419, 4424, 4}};
static const operands atomics[] = {{OP_ATOMIC_STORE, OP_ATOMIC_STORE, 1},
                                   {227, 242, 3},
                                   {318, 318, 3},
                                   {319, 319, 1},
                                   {5614, 5615, 3},
                                   {6035, 6035, 3}};

typedef struct gantry_spirv_call {
    struct gantry_spirv_call *next;
    gantry_spirv_entity *callee;
    uint32_t count;
    gantry_spirv_entity *origins[]; /* of its arguments */
} call;

static gantry_spirv_entity *entity_at(const gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word) {
    return word < at.count ? gantry_spirv_find(module, at.words[word]) : NULL;
}

static gantry_spirv_entity *origin_at(const gantry_spirv_module *module, gantry_spirv_instruction at, uint32_t word) {
    gantry_spirv_entity *entity = entity_at(module, at, word);
    return !entity || entity->kind == GANTRY_SPIRV_PARAMETER ? entity : entity->origin;
}

static gantry_spirv_entity *origin_among(const gantry_spirv_module *module, gantry_spirv_instruction at,
                                         const operands *table, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (at.opcode >= table[i].first_opcode && at.opcode <= table[i].last_opcode)
            return origin_at(module, at, table[i].word);
    return NULL;
}

static gantry_status keep_call(gantry_spirv_module *module, gantry_spirv_instruction at) {
    GANTRY_TRY(gantry_spirv_need(module, at, FIRST_ARGUMENT));
    uint32_t count = at.count - FIRST_ARGUMENT;
    call *kept = gantry_arena_allocate(module->arena, 1, sizeof *kept + count * sizeof(gantry_spirv_entity *));
    if (!kept) return GANTRY_FAIL_MEMORY();
    kept->count = count;
    for (uint32_t i = 0; i < count; i++) kept->origins[i] = origin_at(module, at, FIRST_ARGUMENT + i);
    kept->next = module->calls;
    module->calls = kept;
    return gantry_spirv_mention(module, at, 3, &kept->callee);
}

static gantry_status follow_store(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *origin = origin_at(module, at, 2), *variable = entity_at(module, at, 1);
    if (origin) GANTRY_TRY(gantry_spirv_mention(module, at, 1, &variable));
    if (variable) variable->held = origin;
    return GANTRY_OK;
}

gantry_status gantry_spirv_follow_pointers(gantry_spirv_module *module, gantry_spirv_instruction at) {
    if (at.opcode == OP_FUNCTION_CALL) return keep_call(module, at);
    if (at.opcode == OP_STORE) return follow_store(module, at);
    gantry_spirv_entity *target = origin_among(module, at, atomics, GANTRY_COUNT_OF(atomics)), *result;
    if (target) target->vertex.marks |= GANTRY_SPIRV_ATOMIC_TARGET;

    const gantry_spirv_entity *variable = at.opcode == OP_LOAD ? entity_at(module, at, 3) : NULL;
    gantry_spirv_entity *origin =
        variable ? variable->held : origin_among(module, at, derivations, GANTRY_COUNT_OF(derivations));
    if (!origin) return GANTRY_OK;
    GANTRY_TRY(gantry_spirv_mention(module, at, 2, &result));
    result->origin = origin;
    return GANTRY_OK;
}

/* Lists with each parameter those that are passed for it. */
static gantry_status link_arguments(gantry_spirv_module *module, const call *made) {
    uint32_t index = made->count;
    if (index != made->callee->parameter_count) return GANTRY_OK;
    for (const gantry_spirv_link *parameter = made->callee->parameters; parameter; parameter = parameter->next)
        if (made->origins[--index])
            GANTRY_TRY(gantry_vertex_link(module->arena, &parameter->entity->vertex, &made->origins[index]->vertex));
    return GANTRY_OK;
}

gantry_status gantry_spirv_find_atomic_targets(gantry_spirv_module *module) {
    for (const call *made = module->calls; made; made = made->next) GANTRY_TRY(link_arguments(module, made));
    for (uint32_t i = 0; i < module->ids.count; i++) gantry_vertex_spread(&module->entities[i]->vertex);
    return GANTRY_OK;
}
