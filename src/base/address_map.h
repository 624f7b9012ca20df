/* A hash table from addresses to numbers. A zeroed map is empty. It takes no lock. */
#ifndef GANTRY_BASE_ADDRESS_MAP_H
#define GANTRY_BASE_ADDRESS_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gantry_address_map {
    struct gantry_address_slot *slots;
    size_t count, capacity;
} gantry_address_map;

/* `address` is neither NULL nor in the map. Returns false if memory runs out. */
bool gantry_address_map_insert(gantry_address_map *map, const void *address, uint64_t value);

/* Returns false if the address isn't there. */
bool gantry_address_map_remove(gantry_address_map *map, const void *address, uint64_t *value);

void gantry_address_map_free(gantry_address_map *map);

#endif
