/* Numbers distinct names from 0, in the order in which they are first added. A zeroed index is empty. */
#ifndef GANTRY_BASE_NAME_INDEX_H
#define GANTRY_BASE_NAME_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct gantry_name_index {
    struct gantry_name_slot *slots;
    size_t capacity;
    uint32_t count;
} gantry_name_index;

/* A name is any run of bytes. */
bool gantry_name_index_find(const gantry_name_index *index, const void *name, size_t length, uint32_t *number);

/* Gives the name's number, which is the former `count` if the name is new. The index lives in `arena`, and points to
 * the name rather than copying it. */
gantry_status gantry_name_index_add(gantry_name_index *index, gantry_arena *arena, const void *name, size_t length,
                                    uint32_t *number);

#endif
