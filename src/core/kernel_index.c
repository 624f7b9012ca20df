#include "core/kernel_index.h"

#include <string.h>

typedef struct gantry_kernel_table kernel_table;

static const gantry_namesakes no_kernels = {GANTRY_NO_KERNEL, GANTRY_NO_KERNEL};

char *gantry_kernel_name_squeeze(gantry_arena *arena, const char *name) {
    char *squeezed = gantry_arena_allocate(arena, strlen(name) + 1, 1);
    for (char *end = squeezed; end && *name; name++)
        if (*name != ' ') *end++ = *name;
    return squeezed;
}

static gantry_namesakes find(const kernel_table *table, const char *key) {
    uint32_t number;
    return gantry_name_index_find(&table->keys, key, strlen(key), &number) ? table->kernels[number] : no_kernels;
}

static gantry_status add(kernel_table *table, gantry_arena *arena, const char *key, uint32_t kernel) {
    uint32_t number, known = table->keys.count;
    GANTRY_TRY(gantry_name_index_add(&table->keys, arena, key, strlen(key), &number));
    gantry_namesakes *namesakes = &table->kernels[number];
    if (number == known)
        *namesakes = (gantry_namesakes){kernel, GANTRY_NO_KERNEL};
    else if (namesakes->second == GANTRY_NO_KERNEL)
        namesakes->second = kernel;
    return GANTRY_OK;
}

gantry_status gantry_kernel_index_make(const gantry_program_facts *facts, gantry_arena *arena,
                                       gantry_kernel_index *index) {
    index->symbols.kernels = gantry_arena_allocate(arena, facts->kernel_count, sizeof(gantry_namesakes));
    index->names.kernels = gantry_arena_allocate(arena, facts->kernel_count, sizeof(gantry_namesakes));
    index->overloaded = gantry_arena_allocate(arena, facts->kernel_count, sizeof *index->overloaded);
    if (!index->symbols.kernels || !index->names.kernels || !index->overloaded) return GANTRY_FAIL_MEMORY();

    for (uint32_t i = 0; i < facts->kernel_count; i++) {
        const char *name = gantry_kernel_name_squeeze(arena, facts->kernels[i].name);
        if (!name) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(add(&index->symbols, arena, facts->kernels[i].symbol, i));
        GANTRY_TRY(add(&index->names, arena, name, i));
        int64_t first = find(&index->names, name).first;
        if (first != i) index->overloaded[first] = index->overloaded[i] = true;
    }
    return GANTRY_OK;
}

int64_t gantry_kernel_index_find_symbol(const gantry_kernel_index *index, const char *symbol) {
    return find(&index->symbols, symbol).first;
}

gantry_namesakes gantry_kernel_index_find_name(const gantry_kernel_index *index, const char *name) {
    return find(&index->names, name);
}
