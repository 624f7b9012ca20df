/* Finding the kernels of a loaded program that was compiled from CUDA source. */
#ifndef GANTRY_BACKEND_CPU_CUDA_KERNELS_H
#define GANTRY_BACKEND_CPU_CUDA_KERNELS_H

#include "backend/backend.h"
#include "backend/cpu/module.h"

/* Gives a function for each of the artifact's kernels, in their order, with all but its frame's size. `services` is
 * where the loaded program has them. The caller frees `functions` either way. */
gantry_status gantry_cpu_cuda_find_kernels(const gantry_artifact *artifact, const gantry_cpu_services *services,
                                           gantry_cpu_function **functions);

#endif
