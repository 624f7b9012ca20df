/* Small questions about LLVM IR, and the names that lowering shares with SYCL compilers. */
#ifndef LOWER_IR_H
#define LOWER_IR_H

#include <llvm-c/Core.h>

#include <stdbool.h>

#define LOWER_PLACEHOLDER "__sycl_dynamicLocalMemoryPlaceholder"
#define LOWER_ARRAY LOWER_PLACEHOLDER "_GV"
#define LOWER_STAMP "sycl-work-group-scratch"
#define LOWER_PARAMETER "sycl-implicit-local-arg"

enum { LOWER_LOCAL_SPACE = 3 }; /* on all three targets */

#define LOWER_EACH_FUNCTION(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define LOWER_EACH_USE(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

/* A function's instructions, through all its blocks. Each gives NULL at the end. */
LLVMValueRef lower_first_instruction(LLVMValueRef function);
LLVMValueRef lower_next_instruction(LLVMValueRef instruction);
LLVMValueRef lower_function_of(LLVMValueRef instruction);

/* Empty if the value has none. */
const char *lower_name(LLVMValueRef value);
bool lower_name_starts(LLVMValueRef value, const char *prefix);

/* Whether it is a kernel's definition, in any of the three conventions. */
bool lower_is_kernel(LLVMValueRef function);
bool lower_is_local_pointer(LLVMTypeRef type);
bool lower_is_call(LLVMValueRef value);

/* What a call calls, through aliases and casts: a function, inline assembly, or some other pointer. */
LLVMValueRef lower_callee(LLVMValueRef call);

/* Whether a pointer could hold the function's address. Lists such as llvm.used don't count. */
bool lower_is_address_taken(LLVMValueRef function);

/* A function's or parameter's string attribute, or NULL. It lasts as long as the context. */
const char *lower_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *key);
LLVMAttributeRef lower_make_attribute(LLVMValueRef function, const char *key, const char *value);

#define LOWER_FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

#endif
