/* The lowering pass. docs/lowering.md says what it does to a module. */
#ifndef LOWER_PASS_H
#define LOWER_PASS_H

#include <gantry.h>
#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The module must be valid IR. After a failure, which gantry_last_error describes, it is fit only to be disposed of. */
gantry_status lower_module(LLVMModuleRef module);

/* What a lowered module's markers say of one of its kernels. */
gantry_status lower_read_marker(LLVMValueRef kernel, gantry_fact *uses_scratch);

#ifdef __cplusplus
}
#endif

#endif
