#include "formats/fatbin/fatbin.h"
#include "fuzz/harness.h"

static gantry_status read_for(uint32_t architecture, const gantry_source *source, gantry_arena *arena,
                              gantry_program_facts *facts) {
    gantry_buffer cubin = {0}, ptx = {0};
    gantry_status status = gantry_fatbin_read(source, architecture, arena, &cubin, &ptx, facts);
    gantry_buffer_free(&cubin);
    gantry_buffer_free(&ptx);
    return status;
}

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    GANTRY_TRY(read_for(0, source, arena, facts));
    return read_for(86, source, arena, facts);
}
