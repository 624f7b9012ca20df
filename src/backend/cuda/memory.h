/* What the back end's other files need of its memory. */
#ifndef GANTRY_BACKEND_CUDA_MEMORY_H
#define GANTRY_BACKEND_CUDA_MEMORY_H

#include "backend/cuda/objects.h"

/* A fill is made of these, in order. A set is of one row, or else of a column of words. */
typedef struct gantry_cuda_fill_steps {
    CUresult (*set)(void *taker, const CUDA_MEMSET_NODE_PARAMS *set);
    CUresult (*copy)(void *taker, CUdeviceptr destination, CUdeviceptr source, uint64_t bytes);
} gantry_cuda_fill_steps;

/* Gives each step of the fill to `take`, until one fails. */
CUresult gantry_cuda_each_fill_step(CUdeviceptr destination, const void *pattern, uint32_t pattern_bytes,
                                    uint64_t bytes, const gantry_cuda_fill_steps *take, void *taker);

#endif
