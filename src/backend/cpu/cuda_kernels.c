#include "backend/cpu/cuda_kernels.h"

#include <string.h>

#include "base/heap.h"
#include "base/name_index.h"
#include "toolchain/host/cuda/object.h"

/* A kernel may be static, which hides it from dlsym, so all are looked up in the library's full table of symbols. */
typedef struct symbol_table {
    gantry_elf_file file;
    gantry_name_index names;
    uint64_t *values; /* by the number of the name */
} symbol_table;

static gantry_status read_table(const gantry_source *library, gantry_arena *arena, symbol_table *table) {
    GANTRY_TRY(gantry_elf_open(library, arena, &table->file));
    table->values = gantry_arena_allocate(arena, table->file.symbol_count, sizeof *table->values);
    if (!table->values) return GANTRY_FAIL_MEMORY();
    for (uint32_t i = 0, number; i < table->file.symbol_count; i++) {
        const gantry_elf_symbol *symbol = &table->file.symbols[i];
        if (!symbol->section) continue;
        GANTRY_TRY(gantry_name_index_add(&table->names, arena, symbol->name, strlen(symbol->name), &number));
        table->values[number] = symbol->entry.st_value;
    }
    return GANTRY_OK;
}

static gantry_status find_value(const symbol_table *table, const char *name, uint64_t *value) {
    uint32_t number;
    if (!gantry_name_index_find(&table->names, name, strlen(name), &number))
        return GANTRY_FAIL(INVALID_PROGRAM, "the code compiled for %s lacks the symbol %s; don't strip it",
                           table->file.source->path, name);
    *value = table->values[number];
    return GANTRY_OK;
}

static gantry_status find_all(const gantry_artifact *artifact, const gantry_cpu_services *services, gantry_arena *arena,
                              gantry_cpu_function *functions) {
    const gantry_source library = gantry_artifact_part(artifact, GANTRY_PART_CODE);
    symbol_table table = {0};
    uint64_t anchor, shared_bytes, code, signature;
    GANTRY_TRY(read_table(&library, arena, &table));
    GANTRY_TRY(find_value(&table, "gantry_cpu_library_", &anchor));
    GANTRY_TRY(find_value(&table, GANTRY_CPU_CUDA_SCRATCH, &shared_bytes));

    uintptr_t base = (uintptr_t)services - anchor;
    for (uint32_t i = 0; i < artifact->facts.kernel_count; i++) {
        const gantry_kernel_facts *facts = &artifact->facts.kernels[i];
        GANTRY_TRY(find_value(&table, facts->symbol, &code));
        GANTRY_TRY(find_value(&table, facts->entry_symbol ? facts->entry_symbol : "", &signature));
        functions[i] = (gantry_cpu_function){.entry = (const gantry_cpu_entry *)(base + signature),
                                             .facts = facts,
                                             .kernel = (void (*)(void))(base + code),
                                             .shared_bytes = (uint32_t)shared_bytes};
    }
    return GANTRY_OK;
}

gantry_status gantry_cpu_cuda_find_kernels(const gantry_artifact *artifact, const gantry_cpu_services *services,
                                           gantry_cpu_function **functions) {
    *functions = gantry_heap_allocate(artifact->facts.kernel_count + 1, sizeof **functions);
    if (!*functions) return GANTRY_FAIL_MEMORY();
    gantry_arena arena = {0};
    gantry_status status = find_all(artifact, services, &arena, *functions);
    gantry_arena_free(&arena);
    return status;
}
