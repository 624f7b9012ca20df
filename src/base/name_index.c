#include "base/name_index.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

typedef struct gantry_name_slot {
    const void *name; /* NULL in a free slot */
    size_t length;
    uint32_t hash, number;
} name_slot;

/* FNV-1a, folded because its low bits alone mix poorly. */
static uint32_t hash_name(const unsigned char *name, size_t length) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++) hash = (hash ^ name[i]) * 0x100000001b3;
    return (uint32_t)(hash ^ hash >> 32);
}

/* The slot that holds the name, or the free one where it belongs. */
static name_slot *probe(const gantry_name_index *index, const void *name, size_t length, uint32_t hash) {
    for (size_t i = hash;; i++) {
        name_slot *slot = &index->slots[i & (index->capacity - 1)];
        if (!slot->name) return slot;
        if (slot->hash == hash && slot->length == length && memcmp(slot->name, name, length) == 0) return slot;
    }
}

static gantry_status grow(gantry_name_index *index, gantry_arena *arena) {
    gantry_name_index larger = {.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY,
                                .count = index->count};
    larger.slots = gantry_arena_allocate(arena, larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return GANTRY_FAIL_MEMORY();
    for (size_t i = 0; i < index->capacity; i++) {
        const name_slot *slot = &index->slots[i];
        if (slot->name) *probe(&larger, slot->name, slot->length, slot->hash) = *slot;
    }
    *index = larger;
    return GANTRY_OK;
}

bool gantry_name_index_find(const gantry_name_index *index, const void *name, size_t length, uint32_t *number) {
    if (index->count == 0) return false;
    const name_slot *slot = probe(index, name, length, hash_name(name, length));
    *number = slot->number;
    return slot->name != NULL;
}

gantry_status gantry_name_index_add(gantry_name_index *index, gantry_arena *arena, const void *name, size_t length,
                                    uint32_t *number) {
    if (index->count >= index->capacity / 2) GANTRY_TRY(grow(index, arena));
    uint32_t hash = hash_name(name, length);
    name_slot *slot = probe(index, name, length, hash);
    if (!slot->name) *slot = (name_slot){name, length, hash, index->count++};
    *number = slot->number;
    return GANTRY_OK;
}
