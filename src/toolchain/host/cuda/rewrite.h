/* From preprocessed CUDA source to C++. Every token stays on its line, so the compiler's messages name the user's. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_REWRITE_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_REWRITE_H

#include "base/buffer.h"
#include "toolchain/host/cuda/declarators.h"

/* Fails with "unsupported" for a part of CUDA that isn't covered. Other faults are left for the compiler to find. It
 * adds the names of the device's variables to `variables`. */
gantry_status gantry_cpu_cuda_rewrite(const gantry_buffer *preprocessed, gantry_buffer *rewritten,
                                      gantry_cpu_cuda_names *variables);

#endif
