/* PTX in which each global and shared access is checked first, and a bad one is sent to harmless memory. Every kernel
 * gains a gantry_ptx_check_argument, and the module a kernel, GANTRY_PTX_FLUSH_KERNEL, that takes the state's address
 * and must run in one thread after each launch. */
#ifndef GANTRY_CHECK_PTX_CHECKS_H
#define GANTRY_CHECK_PTX_CHECKS_H

#include "check/ptx/state.h"
#include "ptx/module.h"

#define GANTRY_PTX_FLUSH_KERNEL "gantry_check_flush"

/* What the launches of a checked module must allow for. */
typedef struct gantry_ptx_checked {
    uint64_t scratch_alignment;
    bool uses_reserve; /* the local memory that the driver keeps before a group's own */
    bool unbounded;    /* it reaches memory that no span describes, such as the device's heap */
} gantry_ptx_checked;

/* Fails with "unsupported" for an instruction whose accesses can't be checked. */
gantry_status gantry_ptx_checks_add(const gantry_ptx_module *module, gantry_buffer *text, gantry_ptx_checked *checked);

#endif
