/* A local variable that held the pointer would need no new signatures, but all of a group's items would race to store
 * it, and its bytes would count against the scratch that a launch can have. */
#include "spir.h"

#include <llvm-c/Target.h>

#include <string.h>

#include "signature.h"

/* Once a pointer can lead to the placeholder, all calls through pointers and all their targets must agree. */
static gantry_status extend_functions(lower_reach *reach, gantry_arena *arena, bool through_pointers) {
    for (lower_node *node = reach->nodes; node < reach->pointer; node++) {
        if (!(node->vertex.marks & LOWER_REACHES_PLACEHOLDER) && !(through_pointers && node->is_pointer_target))
            continue;
        const char *name = lower_name(node->function);
        if (strcmp(name, LOWER_PLACEHOLDER) == 0 || lower_scratch_parameter(node->function)) continue;
        if (LLVMIsDeclaration(node->function))
            return GANTRY_FAIL(UNSUPPORTED,
                               "calls through pointers must pass scratch, but may call '%s', which has no body to "
                               "take it; link the modules first",
                               name);
        GANTRY_TRY(lower_extend_function(arena, &node->function));
    }
    return GANTRY_OK;
}

static bool lacks_scratch(LLVMValueRef call, bool through_pointers) {
    LLVMValueRef callee = lower_callee(call);
    if (lower_passes_scratch(call) || LLVMIsAInlineAsm(callee)) return false;
    if (!LLVMIsAFunction(callee)) return through_pointers;
    return lower_scratch_parameter(callee) && LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee);
}

/* A caller with no scratch of its own calls only functions that ignore theirs. */
static gantry_status extend_calls(LLVMValueRef caller, gantry_arena *arena, bool through_pointers) {
    LLVMValueRef scratch = lower_scratch_parameter(caller);
    if (!scratch) scratch = LLVMConstNull(LLVMPointerTypeInContext(LLVMGetValueContext(caller), LOWER_LOCAL_SPACE));
    for (LLVMValueRef at = lower_first_instruction(caller), next; at; at = next) {
        next = lower_next_instruction(at);
        if (lower_is_call(at) && lacks_scratch(at, through_pointers)) GANTRY_TRY(lower_extend_call(arena, at, scratch));
    }
    return GANTRY_OK;
}

gantry_status lower_spir_pass_scratch(lower_reach *reach, gantry_arena *arena) {
    bool through_pointers = reach->pointer->vertex.marks & LOWER_REACHES_PLACEHOLDER;
    GANTRY_TRY(extend_functions(reach, arena, through_pointers));
    for (lower_node *node = reach->nodes; node < reach->pointer; node++)
        GANTRY_TRY(extend_calls(node->function, arena, through_pointers));
    return GANTRY_OK;
}

/* The back end guesses what a pointer points to from its uses, unless an attribute says; `byref` leaves no other trace
 * in SPIR-V. */
static void set_pointee(LLVMValueRef function, LLVMTypeRef type) {
    unsigned kind = LLVMGetEnumAttributeKindForName("byref", strlen("byref"));
    LLVMAddAttributeAtIndex(function, LLVMCountParams(function),
                            LLVMCreateTypeAttribute(LLVMGetTypeContext(type), kind, type));
}

/* Intel's driver aligns a local argument for what it points to, so a kernel's scratch must point to 16 bytes. The
 * round trip through an integer keeps the back end from spreading that type, which it doesn't always do validly. */
static void align_scratch(LLVMValueRef kernel, LLVMValueRef scratch) {
    LLVMContextRef context = LLVMGetValueContext(kernel);
    set_pointee(kernel, LLVMVectorType(LLVMInt32TypeInContext(context), 4));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderBefore(builder, lower_first_instruction(kernel));
    LLVMTypeRef integer =
        LLVMIntPtrTypeForASInContext(context, LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel)), LOWER_LOCAL_SPACE);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, scratch, integer, "");
    LLVMReplaceAllUsesWith(scratch, LLVMBuildIntToPtr(builder, address, LLVMTypeOf(scratch), ""));
    LLVMSetOperand(address, 0, scratch);
    LLVMDisposeBuilder(builder);
}

void lower_spir_prepare(LLVMModuleRef module) {
    LOWER_EACH_FUNCTION(function, module) {
        LLVMValueRef scratch = lower_scratch_parameter(function);
        if (scratch && lower_is_kernel(function))
            align_scratch(function, scratch);
        else if (scratch)
            set_pointee(function, LLVMInt8TypeInContext(LLVMGetModuleContext(module)));
    }
}
