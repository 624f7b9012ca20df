/* A fuzzer is one function, which this calls with each input. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "model/artifact.h"

/* `facts` starts zeroed. On success they must be fit for the planner; a failure must blame the input. */
gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

/* Moves an artifact's facts, with their arena, in place of any earlier ones, and frees the rest. Returns `status`. */
static inline gantry_status fuzz_take_facts(gantry_status status, gantry_artifact *artifact, gantry_arena *arena,
                                            gantry_program_facts *facts) {
    gantry_arena_free(arena);
    *arena = artifact->arena;
    *facts = artifact->facts;
    artifact->arena = (gantry_arena){0};
    gantry_artifact_free(artifact);
    return status;
}

#endif
