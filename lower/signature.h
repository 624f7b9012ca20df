/* Giving a function, or a call, one more parameter: the local pointer that carries scratch on SPIR. It comes last, but
 * before any variable arguments. LLVM can't change a type in place, so each of these replaces what it is given. */
#ifndef LOWER_SIGNATURE_H
#define LOWER_SIGNATURE_H

#include "base/arena.h"
#include "base/error.h"
#include "ir.h"

/* The function's scratch parameter, or NULL. */
LLVMValueRef lower_scratch_parameter(LLVMValueRef function);
bool lower_passes_scratch(LLVMValueRef call);

/* Moves the definition to the module's end. Its calls are left with their old arguments. */
gantry_status lower_extend_function(gantry_arena *arena, LLVMValueRef *function);
gantry_status lower_extend_call(gantry_arena *arena, LLVMValueRef call, LLVMValueRef scratch);

#endif
