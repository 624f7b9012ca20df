#include "facts/demangle.h"
#include "fuzz/harness.h"

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    facts->kernels = gantry_arena_allocate(arena, 1, sizeof *facts->kernels);
    if (!facts->kernels) return GANTRY_FAIL_MEMORY();
    facts->kernel_count = 1;
    return gantry_kernel_facts_set_symbol(facts->kernels, arena, source->data, source->size);
}
