/* Feeds a reader damaged copies of a good input. Each copy has an allocation of its own, so a sanitizer sees overruns.
 */
#ifndef TESTS_SUPPORT_DAMAGE_H
#define TESTS_SUPPORT_DAMAGE_H

#include <stdlib.h>
#include <string.h>

#include "model/facts.h"
#include "support/test.h"

typedef gantry_status damage_reader(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

/* What the planner relies on, whatever the input was. */
static inline void damage_check_kernel(const gantry_kernel_facts *kernel) {
    EXPECT(kernel->name && kernel->symbol);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const gantry_parameter_facts *parameter = &kernel->parameters[i];
        EXPECT(parameter->name && (uint64_t)parameter->offset + parameter->size <= kernel->argument_bytes);
    }
    for (int i = 1; i < 3; i++) {
        EXPECT(!kernel->required_group_size[i] == !kernel->required_group_size[0]);
        EXPECT(!kernel->required_cluster_size[i] == !kernel->required_cluster_size[0]);
    }
}

static inline uint64_t damage_random(uint64_t *state) {
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return *state >> 33;
}

/* Whether the reader takes the first `size` bytes with `changes` of them changed. A refusal must be a proper one. */
static inline bool damage_read(damage_reader *read, const char *data, size_t size, int changes, uint64_t seed) {
    char *copy = calloc(size + 1, 1);
    EXPECT(copy);
    memcpy(copy, data, size);
    for (int i = 0; i < changes; i++) {
        /* The input's own bytes are the likeliest to mean something. */
        uint64_t choice = damage_random(&seed);
        char byte = (char)(choice & 1 ? data[damage_random(&seed) % size] : (char)(choice >> 1));
        copy[damage_random(&seed) % size] = byte;
    }
    gantry_arena arena = {0};
    gantry_program_facts facts = {0};
    gantry_status status = read(&(gantry_source){.path = "damaged", .data = copy, .size = size}, &arena, &facts);
    free(copy);
    if (status != GANTRY_OK) EXPECT_ERROR(status, "invalid_program", "damaged");
    for (uint32_t i = 0; status == GANTRY_OK && i < facts.kernel_count; i++) damage_check_kernel(&facts.kernels[i]);
    gantry_arena_free(&arena);
    return status == GANTRY_OK;
}

/* How many of the input's proper prefixes the reader takes. */
static inline size_t damage_truncate(damage_reader *read, const char *data, size_t size) {
    size_t taken = 0;
    for (size_t length = 0; length < size; length++) taken += damage_read(read, data, length, 0, 0);
    return taken;
}

/* How many of `rounds` seeded mutations the reader takes. */
static inline size_t damage_mutate(damage_reader *read, const char *data, size_t size, size_t rounds) {
    size_t taken = 0;
    for (size_t round = 0; round < rounds; round++) taken += damage_read(read, data, size, 1 << round % 5, round);
    return taken;
}

#endif
