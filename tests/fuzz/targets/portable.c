#include <sys/stat.h>

#include "fuzz/harness.h"
#include "language/portable.h"

static bool is_reading;

/* The reader finds no header, so an input does the same on every machine. libFuzzer's own calls pass here too. */
__typeof__(stat) __real_stat, __wrap_stat;
int __wrap_stat(const char *path, struct stat *status) {
    return is_reading ? -1 : __real_stat(path, status);
}

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    static const gantry_dialect dialects[] = {
        {.target_macro = "GANTRY_TARGET_CUDA"},
        {.target_macro = "GANTRY_TARGET_CPU",
         .context_uses = GANTRY_USES_LOCAL_VARIABLES,
         .ends_launches = true,
         .splits = true},
        {.target_macro = "GANTRY_TARGET_OPENCL", .context_uses = UINT32_MAX, .has_address_spaces = true}};
    gantry_artifact artifact = {0};
    gantry_buffer text = {0};
    is_reading = true;
    gantry_status status = gantry_portable_read(
        &(gantry_portable_request){source, .dialect = &dialects[source->size % 3], .sub_group_size = 32}, &artifact,
        &text);
    is_reading = false;
    *arena = artifact.arena;
    *facts = artifact.facts;
    gantry_buffer_free(&artifact.parts[GANTRY_PART_STORAGE]);
    gantry_buffer_free(&text);
    return status;
}
