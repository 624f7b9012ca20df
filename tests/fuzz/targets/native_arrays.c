#include "formats/text/arrays.h"
#include "fuzz/harness.h"

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena;
    *facts = (gantry_program_facts){0};
    gantry_kernel_facts kernel = {.name = "k"};
    gantry_native_tokens tokens = {0};
    gantry_status status = gantry_native_tokens_add(&tokens, source->data, source->size);
    if (status == GANTRY_OK)
        status = gantry_native_arrays_read(&tokens, &(gantry_program_facts){&kernel, .kernel_count = 1});
    gantry_native_tokens_free(&tokens);
    return status;
}
