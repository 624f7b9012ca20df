/* Guesses which of a kernel's arguments an address comes from, in one reading of its instructions. A wrong guess, or
 * none, costs only time. */
#ifndef GANTRY_CHECK_PTX_ORIGINS_H
#define GANTRY_CHECK_PTX_ORIGINS_H

#include "base/buffer.h"
#include "ptx/instruction.h"

/* Zeroed, it knows nothing. */
typedef struct gantry_ptx_origins {
    gantry_arena arena;
    gantry_name_index parameters, registers;
    gantry_buffer origins; /* a byte for each of `registers` */
} gantry_ptx_origins;

/* Starts afresh, for a function. Only a kernel has arguments to come from. */
gantry_status gantry_ptx_origins_begin(gantry_ptx_origins *origins, const gantry_ptx_function *function);

gantry_status gantry_ptx_origins_follow(gantry_ptx_origins *origins, const gantry_ptx_statement *instruction);

/* Gives an index into gantry_ptx_check_argument's `likely`. */
bool gantry_ptx_origins_find(const gantry_ptx_origins *origins, gantry_ptx_span name, uint32_t *index);

/* Leaves it knowing nothing. */
void gantry_ptx_origins_free(gantry_ptx_origins *origins);

#endif
