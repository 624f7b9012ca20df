#include "machine.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* PTX runs on all later architectures, and this is the oldest that CUDA 13 takes. */
#define DEFAULT_PTX_ARCHITECTURE "sm_75"

static const char *own_attribute(LLVMValueRef function, const char *key) {
    const char *value = LLVMIsDeclaration(function) ? NULL : lower_attribute(function, LOWER_FUNCTION_INDEX, key);
    return value ? value : "";
}

static const char *first_attribute(LLVMModuleRef module, const char *key) {
    LOWER_EACH_FUNCTION(function, module) {
        if (*own_attribute(function, key)) return own_attribute(function, key);
    }
    return "";
}

static gantry_status check_agreement(LLVMModuleRef module, const char *architecture) {
    LOWER_EACH_FUNCTION(function, module) {
        const char *own = own_attribute(function, "target-cpu");
        if (*own && strcmp(own, architecture) != 0)
            return GANTRY_FAIL(INVALID_PROGRAM, "'%s' was compiled for %s, not %s", lower_name(function), own,
                               architecture);
    }
    return GANTRY_OK;
}

/* The code generator knows SPIR by the name of SPIR-V. */
static const char *triple_of(LLVMModuleRef module, const lower_target *target) {
    const char *triple = LLVMGetTarget(module);
    if (strncmp(triple, "spir-", strlen("spir-")) == 0 || strcmp(triple, "spir") == 0) return "spirv32-unknown-unknown";
    return !*triple || strncmp(triple, "spir64", strlen("spir64")) == 0 ? target->default_triple : triple;
}

/* Given an architecture that it doesn't know, LLVM only prints a warning, and makes code for some other. */
static gantry_status create(const char *triple, const char *architecture, const char *features, bool *warned,
                            LLVMTargetMachineRef *machine) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    LLVMTargetRef generator;
    if (LLVMGetTargetFromTriple(triple, &generator, NULL))
        return GANTRY_FAIL(UNSUPPORTED, "this LLVM has no code generator for %s", triple);

    int warnings = memfd_create("warnings", MFD_CLOEXEC), errors = dup(STDERR_FILENO);
    if (warnings < 0 || errors < 0 || dup2(warnings, STDERR_FILENO) < 0)
        return GANTRY_FAIL(SYSTEM_ERROR, "cannot collect LLVM's warnings: %s", strerror(errno));
    *machine = LLVMCreateTargetMachine(generator, triple, architecture, features, LLVMCodeGenLevelDefault, LLVMRelocPIC,
                                       LLVMCodeModelDefault);
    *warned = lseek(warnings, 0, SEEK_END) > 0;
    dup2(errors, STDERR_FILENO);
    close(errors);
    close(warnings);
    return GANTRY_OK;
}

static gantry_status check_known(LLVMModuleRef module, const lower_target *target, const char *architecture) {
    LLVMTargetMachineRef machine;
    bool warned;
    GANTRY_TRY(create(triple_of(module, target), architecture, "", &warned, &machine));
    LLVMDisposeTargetMachine(machine);
    if (!warned) return GANTRY_OK;
    return GANTRY_FAIL(UNSUPPORTED, "LLVM knows no %s architecture '%s'; they have names like %s", target->name,
                       architecture, target->example_architecture);
}

gantry_status lower_set_architecture(LLVMModuleRef module, const lower_target *target, const char *architecture) {
    if (!target->example_architecture)
        return GANTRY_FAIL(INVALID_ARGUMENT, "IR for %s takes no --architecture", target->name);
    GANTRY_TRY(check_known(module, target, architecture));
    GANTRY_TRY(check_agreement(module, architecture));
    LOWER_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function))
            LLVMAddAttributeAtIndex(function, LOWER_FUNCTION_INDEX,
                                    lower_make_attribute(function, "target-cpu", architecture));
    }
    return GANTRY_OK;
}

static gantry_status find_architecture(LLVMModuleRef module, const lower_target *target, const char **architecture) {
    *architecture = target->example_architecture ? first_attribute(module, "target-cpu") : "";
    if (**architecture) {
        GANTRY_TRY(check_known(module, target, *architecture));
        return check_agreement(module, *architecture);
    }
    if (target == &lower_nvptx) *architecture = DEFAULT_PTX_ARCHITECTURE;
    if (target != &lower_amdgpu) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "the IR names no architecture; give one, such as --architecture %s",
                       target->example_architecture);
}

gantry_status lower_machine_create(LLVMModuleRef module, const lower_target *target, LLVMTargetMachineRef *machine) {
    const char *architecture;
    bool warned;
    GANTRY_TRY(find_architecture(module, target, &architecture));
    /* The version of PTX is a feature of functions in the IR, but of the machine to the code generator. */
    const char *features = target == &lower_nvptx ? first_attribute(module, "target-features") : "";
    GANTRY_TRY(create(triple_of(module, target), architecture, features, &warned, machine));

    char *triple = LLVMGetTargetMachineTriple(*machine);
    LLVMSetTarget(module, triple);
    LLVMDisposeMessage(triple);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(*machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    return GANTRY_OK;
}
