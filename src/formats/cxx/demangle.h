/* The names and parameters of C++ kernels, from their symbols in the Itanium ABI's mangling. */
#ifndef GANTRY_FORMATS_CXX_DEMANGLE_H
#define GANTRY_FORMATS_CXX_DEMANGLE_H

#include "model/facts.h"

/* Copies `symbol` to the kernel, and sets its name to what a user would write, without parameters and anonymous
 * namespaces: "blas::scale<const float*, 4>". Template arguments may be built-in and named types, pointers, references,
 * packs, integers, enumerators and bools. With any other, or if it isn't mangled, the symbol is the name. */
gantry_status gantry_kernel_facts_set_symbol(gantry_kernel_facts *kernel, gantry_arena *arena, const char *symbol,
                                             size_t length);

/* The same for a variable. */
gantry_status gantry_variable_facts_set_symbol(gantry_variable_facts *variable, gantry_arena *arena, const char *symbol,
                                               size_t length);

/* Adds the types that the kernel's symbol shows to its parameters. A symbol that can't be read to its end shows none.
 */
gantry_status gantry_kernel_facts_read_symbol_types(gantry_kernel_facts *kernel, gantry_arena *arena);

#endif
