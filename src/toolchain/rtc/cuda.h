#ifndef GANTRY_TOOLCHAIN_RTC_CUDA_H
#define GANTRY_TOOLCHAIN_RTC_CUDA_H

#include "toolchain/compiler.h"

extern const gantry_compiler gantry_cuda_compiler;

#endif
