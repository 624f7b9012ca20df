/* The language's functions: those in the table of <gantry/kernel.h>, and those that it takes from the C library. */
#ifndef GANTRY_LANGUAGE_FUNCTIONS_H
#define GANTRY_LANGUAGE_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The types that T may be. */
typedef enum gantry_function_types {
    GANTRY_FOR_ONE,
    GANTRY_FOR_EACH,
    GANTRY_FOR_INTEGERS,
    GANTRY_FOR_REALS
} gantry_function_types;

/* The library defines it as gantry_STEM, or with T's suffix as gantry_STEM_f32. */
typedef struct gantry_function_row {
    const char *stem;
    const char *result, *parameters; /* "T" and "(gantry_group_item item, T value)" */
    gantry_function_types types;
    uint32_t uses;  /* GANTRY_USES_* */
    bool is_native; /* every device has it under C's name, so the library doesn't */
} gantry_function_row;

typedef struct gantry_function_name {
    const gantry_function_row *row;
    const char *type; /* T, where the name says it; else NULL */
    bool is_c;        /* the name is the C library's or a compiler's */
} gantry_function_name;

bool gantry_functions_find(const char *name, gantry_function_name *found);

/* The language's name for what a vendor calls `name`, or NULL. */
const char *gantry_functions_suggest(const char *name);

bool gantry_function_takes_group(const gantry_function_row *row);

/* Gives NULL past the last. */
const gantry_function_row *gantry_functions_get(size_t index);

#endif
