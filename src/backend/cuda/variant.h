#ifndef GANTRY_BACKEND_CUDA_VARIANT_H
#define GANTRY_BACKEND_CUDA_VARIANT_H

#include "backend/cuda/objects.h"

gantry_status gantry_cuda_variant_prepare(gantry_cuda_function *function, const gantry_launch_plan *plan);

static inline bool gantry_cuda_runs_variant(const gantry_cuda_function *function, const gantry_launch_plan *plan) {
    return plan->entry == GANTRY_ENTRY_FOLDED && function->facts->kind == GANTRY_KERNEL_NATIVE;
}

/* Makes sure that the function has the plan's entry point. */
static inline gantry_status gantry_cuda_entry_prepare(gantry_cuda_function *function, const gantry_launch_plan *plan) {
    return gantry_cuda_runs_variant(function, plan) ? gantry_cuda_variant_prepare(function, plan) : GANTRY_OK;
}

#endif
