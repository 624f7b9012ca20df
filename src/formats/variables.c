#include "formats/variables.h"

#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "formats/cxx/demangle.h"

/* Not literals, tables, markers and guards, nor the empty objects that NVIDIA's C++ headers declare by the dozen, nor
 * the constexpr members of class templates, which NVRTC keeps and which may be past the demangler. */
static bool is_users(const char *name) {
    static const char *const starts[] = {
        "__cudart_", "__unnamed_", "__const_", "__gantry_", "__hip_", "__oc",    "_ZGV",
        "_ZT",       "_ZN",        "std::",    "cuda::",    "cub::",  "thrust::"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(starts); i++)
        if (gantry_starts_with(name, starts[i])) return false;
    return *name && *name != '$' && !strchr(name, '.') && !strstr(name, ">::");
}

gantry_status gantry_program_facts_add_variable(gantry_program_facts *facts, gantry_arena *arena, const char *symbol,
                                                size_t length, gantry_variable_facts variable) {
    GANTRY_TRY(gantry_variable_facts_set_symbol(&variable, arena, symbol, length));
    if (!variable.bytes || !is_users(variable.name)) return GANTRY_OK;
    return GANTRY_ARENA_APPEND(arena, facts->variables, facts->variable_count, variable);
}

gantry_status gantry_program_facts_add_elf_variables(gantry_program_facts *facts, gantry_arena *arena,
                                                     const gantry_elf_file *file, gantry_variable_test *test,
                                                     void *context) {
    /* A damaged file can name the same bytes over and over, and must not cost more for it. */
    size_t spent = 0;
    for (uint32_t i = 0; i < file->symbol_count; i++) {
        const gantry_elf_symbol *symbol = &file->symbols[i];
        gantry_variable_facts variable = {.bytes = symbol->entry.st_size};
        if (!symbol->section || !test(context, symbol, &file->sections[symbol->section], &variable)) continue;
        size_t length = strlen(symbol->name);
        if ((spent += length) > file->source->size) return GANTRY_ELF_DAMAGED(file, "its parts overlap");
        GANTRY_TRY(gantry_program_facts_add_variable(facts, arena, symbol->name, length, variable));
    }
    return GANTRY_OK;
}
