#ifndef GANTRY_BACKEND_HIP_COMPILER_H
#define GANTRY_BACKEND_HIP_COMPILER_H

#include "compile/compiler.h"

extern const gantry_compiler gantry_hip_compiler;

#endif
