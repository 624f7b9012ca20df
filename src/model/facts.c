#include "model/facts.h"
#include "model/launch_header.h"

void gantry_kernel_facts_find_scratch(gantry_kernel_facts *facts) {
    uint32_t locals = 0, last = 0;
    for (uint32_t i = 0; i < facts->parameter_count; i++)
        if (facts->parameters[i].type == GANTRY_TYPE_LOCAL) locals++, last = i;
    facts->takes_local_pointers = locals || facts->hides_scratch_parameter;
    facts->scratch_parameter = facts->hides_scratch_parameter ? facts->parameter_count + 1 : locals == 1 ? last + 1 : 0;
    facts->uses_scratch = facts->scratch_parameter ? GANTRY_FACT_YES : GANTRY_FACT_NO;
}

uint32_t gantry_collectives_local_bytes(uint32_t uses) {
    uint32_t bytes = uses & GANTRY_USES_GRID_REDUCTION ? GANTRY_GRID_REDUCTION_LOCAL_BYTES : 0;
    if (uses & (GANTRY_USES_GROUP_REDUCTION | GANTRY_USES_RANGE_REDUCTION)) bytes += GANTRY_GROUP_REDUCTION_LOCAL_BYTES;
    return bytes;
}
