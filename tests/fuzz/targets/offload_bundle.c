#include "formats/amd/offload_bundle.h"
#include "fuzz/harness.h"

static gantry_status extract_for(const char *device, const gantry_source *source) {
    gantry_buffer code_object = {0};
    gantry_status status = gantry_offload_bundle_extract(source, device, &code_object);
    gantry_buffer_free(&code_object);
    return status;
}

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena, (void)facts;
    GANTRY_TRY(extract_for(NULL, source));
    return extract_for("gfx942:sramecc+:xnack-", source);
}
