#include "base/address_map.h"

#include <stdbool.h>
#include <stdlib.h>

#include "support/test.h"

enum { COUNT = 4096, STRIDE = 64 };

static char space[COUNT * STRIDE];
static gantry_address_range ranges[COUNT];

/* Measures the tree itself, and fails where it leans. */
static int balanced_height(const gantry_address_range *tree) {
    if (!tree) return 0;
    int lower = balanced_height(tree->children[0]), upper = balanced_height(tree->children[1]);
    EXPECT(abs(lower - upper) < 2);
    return 1 + (lower > upper ? lower : upper);
}

static void insert(gantry_address_map *map, size_t i) {
    ranges[i] = (gantry_address_range){.start = &space[i * STRIDE], .bytes = 1 + i % STRIDE};
    gantry_address_map_insert(map, &ranges[i]);
}

TEST(finds_exactly_the_bytes_of_listed_ranges) {
    gantry_address_map map = {0};
    bool listed[COUNT] = {0};
    uint64_t random = 1;
    for (int round = 0; round < 8; round++) {
        for (int step = 0; step < COUNT; step++) {
            random = random * UINT64_C(6364136223846793005) + 1;
            size_t i = (random >> 33) % COUNT;
            listed[i] ? gantry_address_map_remove(&map, &ranges[i]) : insert(&map, i);
            listed[i] = !listed[i];
        }
        EXPECT(balanced_height(map.root) > 0);
        for (size_t byte = 0; byte < sizeof space; byte++) {
            size_t i = byte / STRIDE;
            bool inside = listed[i] && byte % STRIDE < ranges[i].bytes;
            EXPECT(gantry_address_map_find(&map, &space[byte]) == (inside ? &ranges[i] : NULL));
        }
    }
}

TEST(stays_shallow_when_addresses_come_in_order) {
    gantry_address_map map = {0};
    for (size_t i = 0; i < COUNT; i++) insert(&map, i);
    EXPECT_EQUAL(balanced_height(map.root), 13);
    for (size_t i = 0; i < COUNT; i++) gantry_address_map_remove(&map, &ranges[i]);
    EXPECT(!map.root);
}

TEST(removes_the_right_one_of_ranges_with_one_start) {
    gantry_address_map map = {0};
    for (size_t i = 0; i < 20; i++) {
        ranges[i] = (gantry_address_range){.start = space, .bytes = 1};
        gantry_address_map_insert(&map, &ranges[i]);
    }
    for (size_t i = 0; i < 20; i++)
        if (i != 7) gantry_address_map_remove(&map, &ranges[i]);
    EXPECT(gantry_address_map_find(&map, space) == &ranges[7]);
    EXPECT_EQUAL(balanced_height(map.root), 1);
}
