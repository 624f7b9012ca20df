#ifndef GANTRY_BACKEND_CUDA_COMPILER_H
#define GANTRY_BACKEND_CUDA_COMPILER_H

#include "compile/compiler.h"

extern const gantry_compiler gantry_cuda_compiler;

#endif
