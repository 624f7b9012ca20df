/* A fuzzer is one function, which this calls with each input. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "model/facts.h"

/* `facts` starts zeroed. On success they must be fit for the planner; a failure must blame the input. */
gantry_status fuzz_read(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts);

#endif
