#include "formats/native.h"
#include "fuzz/harness.h"

gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    return gantry_code_object_read(source, arena, facts);
}
