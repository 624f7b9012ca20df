/* What passes ask about an instruction. */
#ifndef GANTRY_PTX_INSTRUCTION_H
#define GANTRY_PTX_INSTRUCTION_H

#include "ptx/module.h"

/* call (results), callee, (arguments), targets. All but the callee may be NULL. */
typedef struct gantry_ptx_call {
    const gantry_ptx_operand *results, *arguments;
    const gantry_ptx_term *callee;  /* a function or a register */
    const gantry_ptx_term *targets; /* for a register: a prototype, or a list of functions */
} gantry_ptx_call;

gantry_ptx_call gantry_ptx_call_of(const gantry_ptx_statement *instruction);

/* The first address among its operands, or NULL. It has a term. */
const gantry_ptx_operand *gantry_ptx_address_of(const gantry_ptx_statement *instruction);

/* ".shared" also stands for .shared::cta and its like. */
bool gantry_ptx_has_modifier(const gantry_ptx_statement *instruction, const char *modifier);

/* A type's bytes, a vector's length, or 1 for any other modifier. */
uint32_t gantry_ptx_size_factor(gantry_ptx_span modifier);

/* What a load, a store or an atomic moves. */
uint32_t gantry_ptx_access_bytes(const gantry_ptx_statement *instruction);

#endif
