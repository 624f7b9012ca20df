/* The three kinds of device that IR can be for. */
#ifndef LOWER_TARGET_H
#define LOWER_TARGET_H

#include "base/error.h"
#include "ir.h"

typedef struct lower_target {
    const char *name;
    const char *triple_prefix, *default_triple;
    unsigned kernel_convention;
    unsigned generic_space, marker_space;
    const char *binaries;             /* the extensions of its outputs, for messages */
    const char *example_architecture; /* NULL if it has no architectures */
} lower_target;

extern const lower_target lower_nvptx, lower_spir, lower_amdgpu;

/* From the triple, or without one from the kernels' convention. Fails with "unsupported" for any other target. */
gantry_status lower_target_find(LLVMModuleRef module, const lower_target **target);

#endif
