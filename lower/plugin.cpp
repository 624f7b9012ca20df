// The pass for opt: -load-pass-plugin gantry-lower-plugin.so -passes gantry-lower
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "pass.h"

namespace {

struct GantryLower : llvm::PassInfoMixin<GantryLower> {
    static bool isRequired() {
        return true;
    }
    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) {
        if (lower_module(llvm::wrap(&module)) != GANTRY_OK) module.getContext().emitError(gantry_last_error()->message);
        return llvm::PreservedAnalyses::none();
    }
};

bool parse(llvm::StringRef name, llvm::ModulePassManager &passes, llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
    if (name == "gantry-lower") passes.addPass(GantryLower());
    return name == "gantry-lower";
}

} // namespace

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "gantry-lower", GANTRY_LOWER_VERSION,
            [](llvm::PassBuilder &builder) { builder.registerPipelineParsingCallback(parse); }};
}
