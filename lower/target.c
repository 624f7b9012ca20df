#include "target.h"

#include <string.h>

#include "base/numbers.h"

const lower_target lower_nvptx = {.name = "NVPTX",
                                  .triple_prefix = "nvptx",
                                  .default_triple = "nvptx64-nvidia-cuda",
                                  .kernel_convention = LLVMPTXKernelCallConv,
                                  .marker_space = 1,
                                  .binaries = ".ptx",
                                  .example_architecture = "sm_90"};

/* OpenCL 1.2 allows a program's variables in constant memory alone. */
const lower_target lower_spir = {.name = "SPIR",
                                 .triple_prefix = "spir",
                                 .default_triple = "spirv64-unknown-unknown",
                                 .kernel_convention = LLVMSPIRKERNELCallConv,
                                 .generic_space = 4,
                                 .marker_space = 2,
                                 .binaries = ".spv"};

const lower_target lower_amdgpu = {.name = "AMDGPU",
                                   .triple_prefix = "amdgcn",
                                   .default_triple = "amdgcn-amd-amdhsa",
                                   .kernel_convention = LLVMAMDGPUKERNELCallConv,
                                   .marker_space = 4,
                                   .binaries = ".o, .hsaco or .co",
                                   .example_architecture = "gfx942"};

static bool is_for(LLVMModuleRef module, const lower_target *target) {
    const char *triple = LLVMGetTarget(module);
    if (*triple) return strncmp(triple, target->triple_prefix, strlen(target->triple_prefix)) == 0;
    LOWER_EACH_FUNCTION(function, module) {
        if (lower_is_kernel(function)) return LLVMGetFunctionCallConv(function) == target->kernel_convention;
    }
    return false;
}

gantry_status lower_target_find(LLVMModuleRef module, const lower_target **target) {
    static const lower_target *const targets[] = {&lower_nvptx, &lower_spir, &lower_amdgpu};
    for (size_t i = 0; i < GANTRY_COUNT_OF(targets); i++) {
        *target = targets[i];
        if (is_for(module, *target)) return GANTRY_OK;
    }
    const char *triple = LLVMGetTarget(module);
    if (!*triple) return GANTRY_FAIL(INVALID_PROGRAM, "the IR has neither a target triple nor a kernel");
    return GANTRY_FAIL(UNSUPPORTED, "the IR is for %s; lowering takes IR for nvptx64, spir64, spirv64 or amdgcn",
                       triple);
}
