/* Listing the variables of compiled code. */
#ifndef GANTRY_FORMATS_VARIABLES_H
#define GANTRY_FORMATS_VARIABLES_H

#include "formats/elf/file.h"

/* Gives `variable` its symbol and name, and adds it, unless it is empty, or a compiler's or a library's own. */
gantry_status gantry_program_facts_add_variable(gantry_program_facts *facts, gantry_arena *arena, const char *symbol,
                                                size_t length, gantry_variable_facts variable);

/* Whether an object is a variable that the host can reach. If so, it sets what the format shows beyond the size. */
typedef bool gantry_variable_test(void *context, const gantry_elf_symbol *symbol, const gantry_elf_section *section,
                                  gantry_variable_facts *variable);

/* Adds each of the file's objects that passes the test. */
gantry_status gantry_program_facts_add_elf_variables(gantry_program_facts *facts, gantry_arena *arena,
                                                     const gantry_elf_file *file, gantry_variable_test *test,
                                                     void *context);

#endif
