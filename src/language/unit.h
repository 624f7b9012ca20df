/* Making a portable program's translation unit.
 *
 * The whole unit is given
 *
 *     GANTRY_SUB_GROUP_SIZE_       the device's
 *     GANTRY_LANES_VARY_           1 if some kernel is given another, else 0
 *     GANTRY_USES_*_               each of those bits
 *     GANTRY_CHECKS_ACCESSES_      1 under GANTRY_CHECK_FULL, else 0
 *     GANTRY_SCRATCH_OFFSET_       the bytes of red zone before the scratch; see language/guarded.h
 *
 * and each copy of the compiler's entry text is given, for the kernel `void k(gantry_item, float a, float *x)`,
 *
 *     GANTRY_ENTRY_KERNEL          gantry_call_k; see output/output.h, which also names the parameters' types
 *     GANTRY_ENTRY_NAME(kind)      gantry_<kind>_k, the symbol of one entry point
 *     GANTRY_ENTRY_IS_RANGE        1, or 0 for a group kernel
 *     GANTRY_ENTRY_IS_SPLIT        1 if it has a gantry_split_k, else 0; see flow/flow.h
 *     GANTRY_ENTRY_USES            its GANTRY_USES_* bits
 *     GANTRY_ENTRY_MAX_ITEMS       the most items in a group, or 0 if it doesn't say
 *     GANTRY_ENTRY_GROUP_SIZE      the one that it requires, as 32, 8, 1; or 0, 0, 0
 *     GANTRY_ENTRY_LANES           the sub-group size that it requires and is given, or 0
 *     GANTRY_ENTRY_ARGUMENT_BYTES  the size of its arguments and the launch header
 *     GANTRY_ENTRY_LOCAL_BYTES     that of its GANTRY_LOCAL variables
 *     GANTRY_ENTRY_PARAMETERS      , A gantry_0, B gantry_1
 *     GANTRY_ENTRY_ARGUMENTS       , gantry_0, gantry_1
 *     GANTRY_ENTRY_EACH(P, V)      V(0, A) P(1, B)
 *     GANTRY_ENTRY_UNPACK(bytes)   , *(const A *)((bytes) + 0), *(const B *)((bytes) + 8)
 *
 * The unit asserts that the compiler agrees with the reader on each parameter's size. */
#ifndef GANTRY_LANGUAGE_UNIT_H
#define GANTRY_LANGUAGE_UNIT_H

#include "base/buffer.h"
#include "language/dialect.h"
#include "model/facts.h"

gantry_status gantry_unit_generate(const gantry_dialect *dialect, uint32_t sub_group_size, gantry_check check,
                                   const gantry_buffer *program, const gantry_program_facts *facts,
                                   gantry_buffer *unit);

#endif
