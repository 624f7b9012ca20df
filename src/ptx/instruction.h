/* A PTX function's body as a run of labels and instructions. Nothing is checked, and declarations are passed over. */
#ifndef GANTRY_PTX_INSTRUCTION_H
#define GANTRY_PTX_INSTRUCTION_H

#include "ptx/lexer.h"

enum { GANTRY_PTX_MAX_MODIFIERS = 10, GANTRY_PTX_MAX_OPERANDS = 16 };

typedef struct gantry_ptx_operand {
    gantry_ptx_token token; /* a name, with its component as in %tid.x, or a number */
    uint8_t position;       /* among the commas; a vector's elements and an address's parts share one */
    bool in_address;
} gantry_ptx_operand;

/* Modifiers and operands past the limits are left out. */
typedef struct gantry_ptx_instruction {
    gantry_ptx_token opcode; /* or the label */
    bool is_label;
    uint32_t modifier_count, operand_count;
    gantry_ptx_token modifiers[GANTRY_PTX_MAX_MODIFIERS];
    gantry_ptx_operand operands[GANTRY_PTX_MAX_OPERANDS];
} gantry_ptx_instruction;

/* `depth` counts the open braces, and is 1 just inside the body. False at its end. */
bool gantry_ptx_take_instruction(gantry_ptx_lexer *lexer, uint32_t *depth, gantry_ptx_instruction *instruction);

bool gantry_ptx_has_modifier(const gantry_ptx_instruction *instruction, const char *modifier);

/* A type's bytes, a vector's length, or 1 for any other modifier. */
uint32_t gantry_ptx_size_factor(gantry_ptx_token modifier);

/* What a load, a store or an atomic moves. */
uint32_t gantry_ptx_access_bytes(const gantry_ptx_instruction *instruction);

#endif
