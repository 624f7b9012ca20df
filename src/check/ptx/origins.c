#include "check/ptx/origins.h"

#include "base/numbers.h"
#include "check/ptx/state.h"

/* An origin is an index and these marks, so that of two the greater is the likelier. Any wide argument may be a
 * pointer, but only a pointer has its space converted. */
enum { INDEX_MASK = GANTRY_PTX_LIKELY_SPANS - 1, FROM_ARGUMENT = 1 << 6, CONVERTED = 1 << 7 };

gantry_status gantry_ptx_origins_begin(gantry_ptx_origins *origins, gantry_ptx_lexer lexer) {
    gantry_ptx_origins_free(origins);
    if (!gantry_ptx_accept(&lexer, "(")) return GANTRY_OK;
    while (!gantry_ptx_at_end(&lexer) && !gantry_ptx_at(&lexer, ")")) {
        gantry_ptx_token token = gantry_ptx_take(&lexer);
        uint32_t number;
        if (token.kind == GANTRY_PTX_NAME)
            GANTRY_TRY(gantry_name_index_add(&origins->parameters, &origins->arena, token.text, token.length, &number));
    }
    return GANTRY_OK;
}

static uint8_t origin_of(const gantry_ptx_origins *origins, gantry_ptx_token name) {
    uint32_t number;
    bool found = gantry_name_index_find(&origins->registers, name.text, name.length, &number);
    return found ? (uint8_t)origins->origins.data[number] : 0;
}

static gantry_status set_origin(gantry_ptx_origins *origins, gantry_ptx_token name, uint8_t origin) {
    uint32_t number;
    if (!gantry_buffer_reserve(&origins->origins, 1)) return GANTRY_FAIL_MEMORY();
    GANTRY_TRY(gantry_name_index_add(&origins->registers, &origins->arena, name.text, name.length, &number));
    if (number == origins->origins.size) gantry_buffer_extend(&origins->origins, 1);
    origins->origins.data[number] = (char)origin;
    return GANTRY_OK;
}

/* ld.param.u64 result, [parameter+offset], or the same with a vector of results. */
static gantry_status follow_load(gantry_ptx_origins *origins, const gantry_ptx_instruction *instruction) {
    const gantry_ptx_operand *operands = instruction->operands;
    uint32_t results = 0, parameter;
    while (results < instruction->operand_count && !operands[results].in_address) results++;
    if (results == instruction->operand_count || gantry_ptx_access_bytes(instruction) != results * sizeof(uint64_t))
        return GANTRY_OK;
    gantry_ptx_token name = operands[results].token;
    if (!gantry_name_index_find(&origins->parameters, name.text, name.length, &parameter)) return GANTRY_OK;
    uint64_t offset = 0;
    if (results + 1 < instruction->operand_count) gantry_ptx_integer(operands[results + 1].token, &offset);
    for (uint32_t i = 0; i < results; i++, offset += sizeof(uint64_t))
        GANTRY_TRY(set_origin(origins, operands[i].token,
                              (uint8_t)(FROM_ARGUMENT | gantry_ptx_likely_index(parameter, offset))));
    return GANTRY_OK;
}

gantry_status gantry_ptx_origins_follow(gantry_ptx_origins *origins, const gantry_ptx_instruction *instruction) {
    gantry_ptx_token opcode = instruction->opcode;
    if (gantry_ptx_is(opcode, "ld") && gantry_ptx_has_modifier(instruction, ".param"))
        return follow_load(origins, instruction);
    bool converts = gantry_ptx_is(opcode, "cvta"), multiplies = gantry_ptx_is(opcode, "mad");
    if (!converts && !multiplies && !gantry_ptx_is(opcode, "add") && !gantry_ptx_is(opcode, "sub") &&
        !gantry_ptx_is(opcode, "mov") && !gantry_ptx_is(opcode, "selp"))
        return GANTRY_OK;

    uint8_t origin = 0;
    for (uint32_t i = multiplies ? 3 : 1; i < instruction->operand_count; i++)
        origin = (uint8_t)gantry_max(origin, origin_of(origins, instruction->operands[i].token));
    return origin ? set_origin(origins, instruction->operands[0].token, origin | (converts ? CONVERTED : 0))
                  : GANTRY_OK;
}

bool gantry_ptx_origins_find(const gantry_ptx_origins *origins, gantry_ptx_token name, uint32_t *index) {
    uint8_t origin = origin_of(origins, name);
    *index = origin & INDEX_MASK;
    return origin != 0;
}

void gantry_ptx_origins_free(gantry_ptx_origins *origins) {
    gantry_arena_free(&origins->arena);
    gantry_buffer_free(&origins->origins);
    *origins = (gantry_ptx_origins){0};
}
