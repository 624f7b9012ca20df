/* Under GANTRY_CHECK_GUARDS, a portable kernel that uses scratch is built inside a wrapper, which keeps red zones round
 * that scratch. To a back end the wrapper is the kernel. It needs GANTRY_GUARDED_LOCAL_BYTES more scratch than the
 * caller asked for, and one more argument: the address of a zeroed gantry_finding for any damage, or NULL. */
#ifndef GANTRY_LANGUAGE_GUARDED_H
#define GANTRY_LANGUAGE_GUARDED_H

#include "model/facts.h"

#include "model/findings.h"

enum {
    GANTRY_GUARDED_LOCAL_BYTES = 2 * GANTRY_SCRATCH_ZONE_BYTES,
    GANTRY_GUARDED_ARGUMENT_BYTES = 16 /* at most, with padding */
};

static inline bool gantry_is_guarded(gantry_check check, const gantry_kernel_facts *kernel) {
    return check == GANTRY_CHECK_GUARDS && kernel->kind == GANTRY_KERNEL_GROUP && kernel->uses & GANTRY_USES_SCRATCH;
}

/* The wrapper's facts, in one block for gantry_heap_free; NULL if memory runs out. They point into the kernel's. */
gantry_kernel_facts *gantry_guarded_facts(const gantry_kernel_facts *kernel);

#endif
