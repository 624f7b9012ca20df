#include "language/guarded.h"

#include "base/heap.h"
#include "base/numbers.h"

gantry_kernel_facts *gantry_guarded_facts(const gantry_kernel_facts *kernel) {
    uint32_t count = kernel->parameter_count,
             offset = (uint32_t)gantry_round_up(kernel->argument_bytes, sizeof(void *));
    gantry_kernel_facts *wrapper = gantry_heap_allocate(1, sizeof *wrapper + (count + 1) * sizeof *wrapper->parameters);
    if (!wrapper) return NULL;
    *wrapper = *kernel;
    wrapper->parameters = (gantry_parameter_facts *)(wrapper + 1);
    for (uint32_t i = 0; i < count; i++) wrapper->parameters[i] = kernel->parameters[i];
    wrapper->parameters[count] =
        (gantry_parameter_facts){.name = "", .size = sizeof(void *), .offset = offset, .type = GANTRY_TYPE_POINTER};
    wrapper->parameter_count = count + 1;
    wrapper->argument_bytes = offset + (uint32_t)sizeof(void *);
    wrapper->uses |= GANTRY_USES_GROUP_BARRIER;
    return wrapper;
}
