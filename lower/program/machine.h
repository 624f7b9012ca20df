/* Choosing the architecture, and making LLVM's code generator for it. */
#ifndef LOWER_PROGRAM_MACHINE_H
#define LOWER_PROGRAM_MACHINE_H

#include <llvm-c/TargetMachine.h>

#include "target.h"

/* Names the architecture on each function that names none. Fails if one names another, or if LLVM doesn't know it. */
gantry_status lower_set_architecture(LLVMModuleRef module, const lower_target *target, const char *architecture);

/* For the architecture that the module's functions name. It also completes the module's triple and data layout. */
gantry_status lower_machine_create(LLVMModuleRef module, const lower_target *target, LLVMTargetMachineRef *machine);

#endif
