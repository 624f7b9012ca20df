/* The parts of CUDA that don't run on the CPU. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_UNCOVERED_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_UNCOVERED_H

#include "toolchain/host/cuda/tokens.h"

/* Fails with "unsupported", and names the first such part and its line. */
gantry_status gantry_cpu_cuda_refuse_uncovered(const gantry_cpu_tokens *tokens);

#endif
