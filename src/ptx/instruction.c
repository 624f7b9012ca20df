#include "ptx/instruction.h"

#include <stdlib.h>

static const gantry_ptx_operand *take_operand(const gantry_ptx_statement *instruction, uint32_t *index,
                                              gantry_ptx_shape shape) {
    bool is_next = *index < instruction->operand_count && instruction->operands[*index].shape == shape;
    return is_next ? &instruction->operands[(*index)++] : NULL;
}

static const gantry_ptx_term *take_name(const gantry_ptx_statement *instruction, uint32_t *index) {
    const gantry_ptx_operand *operand = take_operand(instruction, index, GANTRY_PTX_SUM);
    return operand && operand->term_count && operand->terms->is_name ? operand->terms : NULL;
}

gantry_ptx_call gantry_ptx_call_of(const gantry_ptx_statement *instruction) {
    uint32_t index = 0;
    gantry_ptx_call call = {.results = take_operand(instruction, &index, GANTRY_PTX_LIST)};
    call.callee = take_name(instruction, &index);
    call.arguments = take_operand(instruction, &index, GANTRY_PTX_LIST);
    call.targets = take_name(instruction, &index);
    return call;
}

const gantry_ptx_operand *gantry_ptx_address_of(const gantry_ptx_statement *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].shape == GANTRY_PTX_ADDRESS && instruction->operands[i].term_count)
            return &instruction->operands[i];
    return NULL;
}

bool gantry_ptx_has_modifier(const gantry_ptx_statement *instruction, const char *modifier) {
    size_t length = strlen(modifier);
    for (uint32_t i = 0; i < instruction->modifier_count; i++) {
        gantry_ptx_span own = instruction->modifiers[i];
        if (own.length >= length && memcmp(own.text, modifier, length) == 0 &&
            (own.length == length || own.text[length] == ':'))
            return true;
    }
    return false;
}

uint32_t gantry_ptx_size_factor(gantry_ptx_span modifier) {
    if (gantry_ptx_is(modifier, ".bf16")) return 2;
    if (gantry_ptx_is(modifier, ".f16x2") || gantry_ptx_is(modifier, ".bf16x2")) return 4;
    if (modifier.length < 3 || modifier.length > 5 || !strchr("vbsuf", modifier.text[1])) return 1;
    uint32_t number = (uint32_t)strtoul(modifier.text + 2, NULL, 10);
    if (!number || number > 128) return 1;
    return modifier.text[1] == 'v' ? number : (number + 7) / 8;
}

uint32_t gantry_ptx_access_bytes(const gantry_ptx_statement *instruction) {
    uint32_t bytes = 1;
    for (uint32_t i = 0; i < instruction->modifier_count && bytes <= 128; i++)
        bytes *= gantry_ptx_size_factor(instruction->modifiers[i]);
    return bytes;
}
