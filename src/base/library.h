/* Opening a vendor's library at run time, and finding its symbols from a list. */
#ifndef GANTRY_BASE_LIBRARY_H
#define GANTRY_BASE_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/* One function pointer in a table of them. */
typedef struct gantry_symbol {
    const char *name;
    size_t offset;
    bool required;
} gantry_symbol;

/* Opens a library for good, keeping its symbols out of the process's own. NULL, with the loader's message in
 * `problem`, if it can't. */
void *gantry_library_open(const char *name, char *problem, size_t problem_size);

/* The library if the process has it already, else NULL. */
void *gantry_library_find_loaded(const char *name);

/* The file that an open library came from, or NULL. */
const char *gantry_library_path(void *library);

/* Fills `table`, with NULL for each missing symbol. Returns the first required one that is missing, or NULL. */
const char *gantry_library_resolve(void *library, const gantry_symbol *symbols, size_t count, void *table);

/* A vendor lists its symbols as X(REQUIRED or OPTIONAL, result, name, (parameters)). These make a table's fields and,
 * where `symbol_table` names the table's type, the list that fills it. */
#define GANTRY_SYMBOL_FIELD(need, result, name, parameters) result(*name) parameters;
#define GANTRY_SYMBOL_ENTRY(need, result, name, parameters) {#name, offsetof(symbol_table, name), GANTRY_SYMBOL_##need},
enum { GANTRY_SYMBOL_OPTIONAL, GANTRY_SYMBOL_REQUIRED };

#endif
