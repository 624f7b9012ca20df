/* Writing out the functions that a program needs, from the texts that define them: library/, and a dialect's
 * primitives.
 *
 * Such a text holds only comments and functions, in any order, and a directive only within a function. A name may end
 * in placeholders, which make one definition serve many functions:
 *
 *     _T, _I, _F    the suffix of any type, of an integer type, or of a floating one; as in gantry_add_I
 *     _OP           before one of those: add, min, max, and, or, or xor
 *
 * In the definition, T is then that type and W the unsigned one of its size, and _T, _W and _OP in any name are filled
 * in. A definition that qualifies a pointer with SPACE takes both global memory and scratch.
 *
 * The first definition that suits a name is the one, and a dialect's come first, so they replace the library's. */
#ifndef GANTRY_LANGUAGE_LIBRARY_H
#define GANTRY_LANGUAGE_LIBRARY_H

#include <stdint.h>

#include "base/buffer.h"
#include "language/dialect.h"

/* Appends each function that `program`, `support` or the dialect's entry points name. Each follows those that it names
 * in turn. */
gantry_status gantry_library_write(const gantry_dialect *dialect, uint32_t sub_group_size, const char *program,
                                   const char *support, gantry_buffer *unit);

#endif
