/* Functions: their parameters, their barriers, and the functions and local variables that they use. */
#include "base/numbers.h"
#include "formats/spirv/module.h"

enum {
    OP_EXT_INST = 12,
    OP_SPEC_CONSTANT_OP = 52,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_CONTROL_BARRIER = 224,
    OP_LABEL = 248,
    OP_UNTYPED_VARIABLE = 4418
};

enum { SCOPE_DEVICE = 1, SCOPE_GROUP = 2, LAST = 0xffff };

/* Where instructions may name a variable. Other operands may be literals, which look like ids. */
static const struct {
    uint16_t first_opcode, last_opcode, first_word, last_word;
    uint32_t flags;
} address_operands[] = {
    {57, 57, 4, LAST, 0},                         /* a call */
    {61, 61, 3, 3, 0},                            /* a load */
    {62, 64, 1, 2, 0},                            /* a store, copies */
    {65, 70, 3, 3, 0},                            /* access chains */
    {80, 80, 3, LAST, 0},                         /* making a composite */
    {82, 83, 3, 3, 0},                            /* inserting in one, a copy */
    {117, 124, 3, 3, 0},                          /* casts */
    {169, 169, 4, 5, 0},                          /* a selection */
    {227, 227, 3, 3, GANTRY_SPIRV_MAY_WAIT},      /* atomics */
    {228, 228, 1, 1, GANTRY_SPIRV_MAY_WAIT},      /* an atomic store */
    {229, 242, 3, 3, GANTRY_SPIRV_MAY_WAIT},      /* atomics */
    {245, 245, 3, LAST, 0},                       /* a phi */
    {254, 254, 1, 1, 0},                          /* a return */
    {259, 259, 4, 5, 0},                          /* a group's copy */
    {318, 318, 3, 3, GANTRY_SPIRV_MAY_WAIT},      /* setting a flag */
    {4419, 4424, 4, 4, 0},                        /* untyped access chains */
    {5575, 5575, 3, 3, 0},                        /* a block read */
    {5576, 5576, 1, 1, 0},                        /* a block write */
    {5601, 5601, 4, LAST, GANTRY_SPIRV_MAY_WAIT}, /* a call through a pointer */
    {5611, 5611, 4, LAST, GANTRY_SPIRV_MAY_WAIT}, /* inline assembly */
    {5614, 5615, 3, 3, GANTRY_SPIRV_MAY_WAIT},    /* floating-point atomics */
    {6035, 6035, 3, 3, GANTRY_SPIRV_MAY_WAIT},
};

static gantry_status link_addresses(gantry_spirv_module *module, gantry_spirv_entity *user, gantry_spirv_instruction at,
                                    uint32_t first, uint32_t last) {
    for (uint32_t word = first; word <= last && word < at.count; word++) {
        gantry_spirv_entity *used = gantry_spirv_find(module, at.words[word]);
        if (used && (used->kind == GANTRY_SPIRV_LOCAL_VARIABLE || used->kind == GANTRY_SPIRV_EXPRESSION))
            GANTRY_TRY(gantry_vertex_link(module->arena, &user->vertex, &used->vertex));
    }
    return GANTRY_OK;
}

static gantry_status count_private(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *type;
    GANTRY_TRY(gantry_spirv_type_at(module, at, at.opcode == OP_UNTYPED_VARIABLE ? 4 : 1, &type));
    if (at.opcode != OP_UNTYPED_VARIABLE) type = type->of;
    if (type) module->function->size = gantry_saturating_add(module->function->size, type->size);
    return GANTRY_OK;
}

/* A compiler takes a constant's value for granted. */
static gantry_status note_exported(gantry_spirv_module *module, gantry_spirv_instruction at) {
    const gantry_spirv_entity *own = gantry_spirv_find(module, at.words[2]);
    if (!own || !own->exported_as) return GANTRY_OK;
    gantry_spirv_entity *type;
    GANTRY_TRY(gantry_spirv_type_at(module, at, at.opcode == OP_UNTYPED_VARIABLE ? 4 : 1, &type));
    if (at.opcode != OP_UNTYPED_VARIABLE) type = type->of;
    bool is_constant = at.words[3] == GANTRY_SPIRV_CONSTANT_MEMORY || own->flags & GANTRY_SPIRV_NO_WRITE;
    gantry_variable_facts variable = {.symbol = own->exported_as,
                                      .bytes = type ? type->size : 0,
                                      .is_constant = is_constant,
                                      .is_fixed = is_constant};
    return GANTRY_ARENA_APPEND(module->arena, module->variables, module->variable_count, variable);
}

static gantry_status read_variable(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *variable, *pointer;
    GANTRY_TRY(gantry_spirv_need(module, at, 4));
    if (at.words[3] == GANTRY_SPIRV_PRIVATE_MEMORY && module->function) return count_private(module, at);
    if (at.words[3] == GANTRY_SPIRV_CONSTANT_MEMORY || at.words[3] == GANTRY_SPIRV_GLOBAL_MEMORY)
        return note_exported(module, at);
    if (at.words[3] != GANTRY_SPIRV_LOCAL_MEMORY) return GANTRY_OK;
    GANTRY_TRY(gantry_spirv_define(module, at, 2, GANTRY_SPIRV_LOCAL_VARIABLE, &variable));
    if (at.opcode == OP_UNTYPED_VARIABLE) return gantry_spirv_type_at(module, at, 4, &variable->of);
    GANTRY_TRY(gantry_spirv_type_at(module, at, 1, &pointer));
    variable->of = pointer->of;
    return variable->of ? GANTRY_OK : GANTRY_SPIRV_DAMAGED(module, "a variable's type is no pointer");
}

static gantry_status read_expression(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *expression;
    GANTRY_TRY(gantry_spirv_define(module, at, 2, GANTRY_SPIRV_EXPRESSION, &expression));
    return link_addresses(module, expression, at, 4, LAST);
}

static gantry_status read_parameter(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *parameter;
    GANTRY_TRY(gantry_spirv_define(module, at, 2, GANTRY_SPIRV_PARAMETER, &parameter));
    GANTRY_TRY(gantry_spirv_type_at(module, at, 1, &parameter->of));
    module->function->parameter_count++;
    gantry_spirv_link *link = gantry_arena_allocate(module->arena, 1, sizeof *link);
    if (!link) return GANTRY_FAIL_MEMORY();
    *link = (gantry_spirv_link){parameter, module->function->parameters};
    module->function->parameters = link;
    return GANTRY_OK;
}

static gantry_status read_barrier(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *scope;
    GANTRY_TRY(gantry_spirv_mention(module, at, 1, &scope));
    if (scope->kind != GANTRY_SPIRV_CONSTANT)
        module->function->flags |= GANTRY_SPIRV_MAY_WAIT;
    else if (scope->size <= SCOPE_GROUP)
        module->function->flags |=
            GANTRY_SPIRV_GROUP_BARRIER | (scope->size <= SCOPE_DEVICE ? GANTRY_SPIRV_GRID_BARRIER : 0);
    return GANTRY_OK;
}

/* Debug information names variables without using them. The vector loads and the rounding stores end in a literal. */
static gantry_status read_library_call(gantry_spirv_module *module, gantry_spirv_instruction at) {
    GANTRY_TRY(gantry_spirv_need(module, at, 5));
    const gantry_spirv_entity *library = gantry_spirv_find(module, at.words[3]);
    if (!library || library->kind != GANTRY_SPIRV_OPENCL_LIBRARY) return GANTRY_OK;
    uint32_t called = at.words[4];
    bool literal = called == 171 || called == 174 || called == 176 || called == 178 || called == 179 || called == 181;
    return link_addresses(module, module->function, at, 5, at.count - 1 - literal);
}

static gantry_status read_body(gantry_spirv_module *module, gantry_spirv_instruction at) {
    gantry_spirv_entity *function = module->function, *callee;
    GANTRY_TRY(gantry_spirv_follow_pointers(module, at));
    switch (at.opcode) {
    case OP_FUNCTION: return GANTRY_SPIRV_DAMAGED(module, "a function has no end");
    case OP_FUNCTION_END: module->function = NULL; return GANTRY_OK;
    case OP_FUNCTION_PARAMETER: return read_parameter(module, at);
    case OP_LABEL: function->flags |= GANTRY_SPIRV_BODY; return GANTRY_OK;
    case OP_CONTROL_BARRIER: return read_barrier(module, at);
    case OP_EXT_INST: return read_library_call(module, at);
    case OP_FUNCTION_CALL:
        GANTRY_TRY(gantry_spirv_mention(module, at, 3, &callee));
        GANTRY_TRY(gantry_vertex_link(module->arena, &function->vertex, &callee->vertex));
        break;
    default: break;
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(address_operands); i++) {
        if (at.opcode < address_operands[i].first_opcode || at.opcode > address_operands[i].last_opcode) continue;
        function->flags |= address_operands[i].flags;
        return link_addresses(module, function, at, address_operands[i].first_word, address_operands[i].last_word);
    }
    return GANTRY_OK;
}

gantry_status gantry_spirv_read_code(gantry_spirv_module *module, gantry_spirv_instruction at) {
    if (at.opcode == OP_VARIABLE || at.opcode == OP_UNTYPED_VARIABLE) return read_variable(module, at);
    if (at.opcode == OP_SPEC_CONSTANT_OP) return read_expression(module, at);
    if (module->function) return read_body(module, at);
    if (at.opcode == OP_FUNCTION) return gantry_spirv_define(module, at, 2, GANTRY_SPIRV_FUNCTION, &module->function);
    if (at.opcode == OP_FUNCTION_PARAMETER || at.opcode == OP_FUNCTION_END)
        return GANTRY_SPIRV_DAMAGED(module, "a function has no beginning");
    return GANTRY_OK;
}
