#include "formats/cxx/demangle.h"
#include "fuzz/harness.h"

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    facts->kernels = gantry_arena_allocate(arena, 1, sizeof *facts->kernels);
    if (!facts->kernels) return GANTRY_FAIL_MEMORY();
    facts->kernel_count = 1;
    GANTRY_TRY(gantry_kernel_facts_set_symbol(facts->kernels, arena, source->data, source->size));

    gantry_parameter_facts pointers[] = {{.size = 8}, {.size = 8}, {.size = 8}};
    gantry_kernel_facts typed = facts->kernels[0];
    typed.parameters = pointers;
    typed.parameter_count = sizeof pointers / sizeof *pointers;
    return gantry_kernel_facts_read_symbol_types(&typed, arena);
}
