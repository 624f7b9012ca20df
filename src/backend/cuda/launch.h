/* Turning a plan into the driver's launches, for queues and graphs alike. */
#ifndef GANTRY_BACKEND_CUDA_LAUNCH_H
#define GANTRY_BACKEND_CUDA_LAUNCH_H

#include "backend/cuda/objects.h"

typedef CUresult gantry_cuda_pass_taker(void *taker, const CUlaunchConfig *config, CUfunction entry, void **arguments);

/* Gives each pass of the launch to `take`, until one fails. */
CUresult gantry_cuda_each_pass(const gantry_cuda_function *function, const gantry_launch_plan *plan,
                               const gantry_arg *args, CUstream stream, uint64_t grid_state,
                               gantry_cuda_pass_taker *take, void *taker);

#endif
