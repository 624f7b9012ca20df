#include "base/address_map.h"

#include "base/heap.h"

/* Open addressing with linear probing, at most half full. */
struct gantry_address_slot {
    const void *address;
    uint64_t value;
};

static size_t home_of(const gantry_address_map *map, const void *address) {
    return (size_t)((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

static size_t find_slot(const gantry_address_map *map, const void *address) {
    size_t i = home_of(map, address);
    while (map->slots[i].address && map->slots[i].address != address) i = (i + 1) & (map->capacity - 1);
    return i;
}

static bool grow(gantry_address_map *map) {
    gantry_address_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = gantry_heap_allocate(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].address) larger.slots[find_slot(&larger, map->slots[i].address)] = map->slots[i];
    gantry_heap_free(map->slots);
    *map = larger;
    return true;
}

bool gantry_address_map_insert(gantry_address_map *map, const void *address, uint64_t value) {
    if (map->count >= map->capacity / 2 && !grow(map)) return false;
    map->slots[find_slot(map, address)] = (struct gantry_address_slot){address, value};
    map->count++;
    return true;
}

bool gantry_address_map_remove(gantry_address_map *map, const void *address, uint64_t *value) {
    if (!map->count) return false;
    size_t mask = map->capacity - 1, hole = find_slot(map, address);
    if (!map->slots[hole].address) return false;
    *value = map->slots[hole].value;

    /* Move back each later entry that the hole would cut off from its home. */
    for (size_t i = (hole + 1) & mask; map->slots[i].address; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].address)) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].address = NULL;
    map->count--;
    return true;
}

void gantry_address_map_free(gantry_address_map *map) {
    gantry_heap_free(map->slots);
    *map = (gantry_address_map){0};
}
