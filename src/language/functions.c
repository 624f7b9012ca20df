#include "language/functions.h"

#include <string.h>

#include "base/numbers.h"
#include "model/facts.h"

#define GANTRY_OMITS_DECLARATIONS_
#include <gantry/kernel.h>

/* The table's last column. */
enum {
    NOTHING = 0,
    SCRATCH = GANTRY_USES_SCRATCH,
    SUB_GROUP = GANTRY_USES_SUB_GROUP,
    OWN_BARRIER = GANTRY_USES_OWN_BARRIER | GANTRY_USES_GROUP_BARRIER,
    GROUP_REDUCTION = GANTRY_USES_GROUP_REDUCTION | GANTRY_USES_GROUP_BARRIER,
    GRID_BARRIER = GANTRY_USES_GRID_BARRIER | GANTRY_USES_GROUP_BARRIER,
    GRID_REDUCTION = GANTRY_USES_GRID_REDUCTION | GRID_BARRIER | GROUP_REDUCTION,
    ATOMICS = GANTRY_USES_ATOMICS
};

#define GANTRY_ROW_(result, name, parameters, needs) {#name, needs},
static const gantry_function_row rows[] = {GANTRY_EVERY_FUNCTION_};

const gantry_function_row *gantry_functions_find(const char *name, size_t length) {
    if (strncmp(name, "gantry_", strlen("gantry_")) != 0) return NULL;
    for (const gantry_function_row *row = rows; row < rows + GANTRY_COUNT_OF(rows); row++)
        if (strncmp(row->name, name, length) == 0 && !row->name[length]) return row;
    return NULL;
}
