#include "check/ptx/origins.h"

#include "base/numbers.h"
#include "check/ptx/state.h"

/* An origin is an index and these marks, so that of two the greater is the likelier. Any wide argument may be a
 * pointer, but only a pointer has its space converted. */
enum { INDEX_MASK = GANTRY_PTX_LIKELY_SPANS - 1, FROM_ARGUMENT = 1 << 6, CONVERTED = 1 << 7 };

gantry_status gantry_ptx_origins_begin(gantry_ptx_origins *origins, const gantry_ptx_function *function) {
    gantry_ptx_origins_free(origins);
    uint32_t number;
    for (const gantry_ptx_variable *at = function->parameters; function->is_kernel && at; at = at->next)
        GANTRY_TRY(
            gantry_name_index_add(&origins->parameters, &origins->arena, at->name.text, at->name.length, &number));
    return GANTRY_OK;
}

static uint8_t origin_of(const gantry_ptx_origins *origins, gantry_ptx_span name) {
    uint32_t number;
    bool found = gantry_name_index_find(&origins->registers, name.text, name.length, &number);
    return found ? (uint8_t)origins->origins.data[number] : 0;
}

static gantry_status set_origin(gantry_ptx_origins *origins, gantry_ptx_span name, uint8_t origin) {
    uint32_t number;
    if (!gantry_buffer_reserve(&origins->origins, 1)) return GANTRY_FAIL_MEMORY();
    GANTRY_TRY(gantry_name_index_add(&origins->registers, &origins->arena, name.text, name.length, &number));
    if (number == origins->origins.size) gantry_buffer_extend(&origins->origins, 1);
    origins->origins.data[number] = (char)origin;
    return GANTRY_OK;
}

/* ld.param.u64 result, [parameter+offset], or the same with a vector of results. */
static gantry_status follow_load(gantry_ptx_origins *origins, const gantry_ptx_statement *instruction) {
    const gantry_ptx_operand *results = instruction->operands, *address = gantry_ptx_address_of(instruction);
    if (!address || gantry_ptx_access_bytes(instruction) != results->term_count * sizeof(uint64_t)) return GANTRY_OK;
    gantry_ptx_span name = address->terms[0].text;
    uint32_t parameter;
    if (!gantry_name_index_find(&origins->parameters, name.text, name.length, &parameter)) return GANTRY_OK;
    uint64_t offset = address->term_count > 1 ? address->terms[1].value : 0;
    for (uint32_t i = 0; i < results->term_count; i++, offset += sizeof(uint64_t))
        GANTRY_TRY(set_origin(origins, results->terms[i].text,
                              (uint8_t)(FROM_ARGUMENT | gantry_ptx_likely_index(parameter, offset))));
    return GANTRY_OK;
}

gantry_status gantry_ptx_origins_follow(gantry_ptx_origins *origins, const gantry_ptx_statement *instruction) {
    gantry_ptx_span opcode = instruction->name;
    if (gantry_ptx_is(opcode, "ld") && gantry_ptx_has_modifier(instruction, ".param"))
        return follow_load(origins, instruction);
    bool converts = gantry_ptx_is(opcode, "cvta"), multiplies = gantry_ptx_is(opcode, "mad");
    if (!converts && !multiplies && !GANTRY_PTX_IS_ANY(opcode, "add", "sub", "mov", "selp")) return GANTRY_OK;

    uint8_t origin = 0;
    for (uint32_t i = multiplies ? 3 : 1; i < instruction->term_count; i++)
        origin = (uint8_t)gantry_max(origin, origin_of(origins, instruction->terms[i].text));
    return origin ? set_origin(origins, instruction->terms[0].text, origin | (converts ? CONVERTED : 0)) : GANTRY_OK;
}

bool gantry_ptx_origins_find(const gantry_ptx_origins *origins, gantry_ptx_span name, uint32_t *index) {
    uint8_t origin = origin_of(origins, name);
    *index = origin & INDEX_MASK;
    return origin != 0;
}

void gantry_ptx_origins_free(gantry_ptx_origins *origins) {
    gantry_arena_free(&origins->arena);
    gantry_buffer_free(&origins->origins);
    *origins = (gantry_ptx_origins){0};
}
