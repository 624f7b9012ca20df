/* SPIR has no unsized local array: scratch is a kernel's parameter, which each call hands down. */
#ifndef LOWER_SPIR_H
#define LOWER_SPIR_H

#include "reach.h"

/* Gives the parameter to each function that reaches the placeholder. It updates the nodes' functions. */
gantry_status lower_spir_pass_scratch(lower_reach *reach, gantry_arena *arena);

/* Readies a lowered module for LLVM's SPIR-V back end, and for nothing else. */
void lower_spir_prepare(LLVMModuleRef module);

#endif
