/* Refusing atomics on pinned memory, where the device would end the process for one. The arguments have been checked.
 */
#ifndef GANTRY_CORE_PINNED_ATOMICS_H
#define GANTRY_CORE_PINNED_ATOMICS_H

#include "core/kernel.h"

/* For the argument at `index` among `count`. */
gantry_status gantry_pinned_atomics_check_one(const gantry_kernel *kernel, uint32_t count, uint32_t index,
                                              const gantry_arg *arg);

static inline gantry_status gantry_pinned_atomics_check(const gantry_kernel *kernel, const gantry_arg *args,
                                                        uint32_t count) {
    if (__builtin_expect(!kernel->device->facts.lacks_pinned_atomics, true)) return GANTRY_OK;
    for (uint32_t i = 0; i < count; i++) GANTRY_TRY(gantry_pinned_atomics_check_one(kernel, count, i, &args[i]));
    return GANTRY_OK;
}

#endif
