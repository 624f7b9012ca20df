#ifndef GANTRY_TOOLCHAIN_RTC_HIP_H
#define GANTRY_TOOLCHAIN_RTC_HIP_H

#include "toolchain/compiler.h"

extern const gantry_compiler gantry_hip_compiler;

#endif
