#include "emit.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <string.h>

#include "base/numbers.h"
#include "link.h"
#include "machine.h"
#include "spir.h"

struct lower_format {
    const char *extension;
    const lower_target *target; /* NULL for IR */
    bool is_text, is_linked;
};

static const lower_format formats[] = {
    {".ll", .is_text = true},
    {".bc", .is_text = false},
    {".ptx", &lower_nvptx, .is_text = true},
    {".spv", &lower_spir, .is_text = false},
    {".o", &lower_amdgpu, .is_linked = false},
    {".hsaco", &lower_amdgpu, .is_linked = true},
    {".co", &lower_amdgpu, .is_linked = true},
};

gantry_status lower_format_find(const char *path, const lower_format **format) {
    const char *extension = strrchr(path, '.');
    for (*format = formats; extension && *format < formats + GANTRY_COUNT_OF(formats); ++*format)
        if (strcmp(extension, (*format)->extension) == 0) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_ARGUMENT, "'%s' must end in .ll, .bc, .ptx, .spv, .o, .hsaco or .co", path);
}

static gantry_status take_bytes(LLVMMemoryBufferRef bytes, gantry_buffer *product) {
    gantry_buffer_append(product, LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes));
    LLVMDisposeMemoryBuffer(bytes);
    return gantry_buffer_check(product);
}

/* The comment that names the module is left out, or lowering a lowered file would change it. */
static gantry_status print(LLVMModuleRef module, gantry_buffer *product) {
    LLVMSetModuleIdentifier(module, "", 0);
    char *text = LLVMPrintModuleToString(module);
    gantry_buffer_append_text(product, text);
    LLVMDisposeMessage(text);
    return gantry_buffer_check(product);
}

/* SPIR-V has no aliases. The C API can remove one only by way of a pass. */
static void drop_aliases(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    if (!LLVMGetFirstGlobalAlias(module)) return;
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMPrivateLinkage);
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, "globaldce", machine, options));
    LLVMDisposePassBuilderOptions(options);
}

static gantry_status generate(LLVMModuleRef module, const lower_format *format, gantry_buffer *product) {
    LLVMTargetMachineRef machine;
    GANTRY_TRY(lower_machine_create(module, format->target, &machine));
    if (format->target == &lower_spir) {
        drop_aliases(module, machine);
        lower_spir_prepare(module);
    }
    char *message = NULL;
    LLVMMemoryBufferRef bytes;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(
        machine, module, format->is_text ? LLVMAssemblyFile : LLVMObjectFile, &message, &bytes);
    gantry_status status = failed ? GANTRY_FAIL(UNSUPPORTED, "LLVM: %s", message) : take_bytes(bytes, product);
    LLVMDisposeMessage(message);
    LLVMDisposeTargetMachine(machine);
    return status;
}

gantry_status lower_emit(LLVMModuleRef module, const lower_target *target, const lower_format *format,
                         gantry_buffer *product) {
    if (!format->target)
        return format->is_text ? print(module, product) : take_bytes(LLVMWriteBitcodeToMemoryBuffer(module), product);
    if (format->target != target)
        return GANTRY_FAIL(UNSUPPORTED, "IR for %s can't become %s; it can become .ll, .bc or %s", target->name,
                           format->extension, target->binaries);
    if (!format->is_linked) return generate(module, format, product);
    gantry_buffer object = {0};
    gantry_status status = generate(module, format, &object);
    if (status == GANTRY_OK) status = lower_link(&object, product);
    gantry_buffer_free(&object);
    return status;
}
