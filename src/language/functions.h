/* The functions of <gantry/kernel.h>, from its table. */
#ifndef GANTRY_LANGUAGE_FUNCTIONS_H
#define GANTRY_LANGUAGE_FUNCTIONS_H

#include <stddef.h>
#include <stdint.h>

typedef struct gantry_function_row {
    const char *name;
    uint32_t uses; /* GANTRY_USES_* */
} gantry_function_row;

/* NULL if the language has no such function. */
const gantry_function_row *gantry_functions_find(const char *name, size_t length);

#endif
