/* Telling the variables that CUDA source declares from its functions, which have the same keywords. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_DECLARATORS_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_DECLARATORS_H

#include "base/name_index.h"
#include "toolchain/host/cuda/tokens.h"

/* The names, without their namespaces, that were declared __constant__, and those that were only __device__. Starts
 * zeroed, but for the arena. */
typedef struct gantry_cpu_cuda_names {
    gantry_arena *arena;
    gantry_name_index constant, device;
} gantry_cpu_cuda_names;

/* One variable of a declaration. Zeroed where there is none. */
typedef struct gantry_cpu_declarator {
    const gantry_cpu_token *name;
    const gantry_cpu_token *end; /* where its initialiser starts, or the comma or semicolon */
} gantry_cpu_declarator;

/* The first that follows a keyword such as __device__. A function, a lambda and a __shared__ variable have none. */
gantry_cpu_declarator gantry_cpu_declarator_first(const gantry_cpu_token *keyword);
gantry_cpu_declarator gantry_cpu_declarator_next(gantry_cpu_declarator declarator);

#endif
