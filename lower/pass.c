#include "pass.h"

#include <string.h>

#include "base/buffer.h"
#include "base/numbers.h"
#include "formats/marker.h"
#include "signature.h"
#include "spir.h"

enum { ARRAY_ALIGNMENT = 128, MAX_ALIGNMENT = 1 << 16 };

static gantry_status check_call(LLVMValueRef placeholder, LLVMUseRef use, const lower_target *target) {
    LLVMValueRef call = LLVMGetUser(use);
    if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != placeholder)
        return GANTRY_FAIL(INVALID_PROGRAM, LOWER_PLACEHOLDER " is used other than by a plain call");
    LLVMTypeRef type = LLVMTypeOf(call);
    bool is_generic =
        LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == target->generic_space;
    if (is_generic || lower_is_local_pointer(type)) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_PROGRAM, "in '%s', " LOWER_PLACEHOLDER " must return ptr addrspace(3)",
                       lower_name(lower_function_of(call)));
}

static gantry_status check_placeholder(LLVMValueRef placeholder, const lower_target *target) {
    if (!LLVMIsDeclaration(placeholder))
        return GANTRY_FAIL(INVALID_PROGRAM, LOWER_PLACEHOLDER " has a body; it must only be declared");
    LOWER_EACH_USE(use, placeholder) GANTRY_TRY(check_call(placeholder, use, target));
    if (!lower_is_address_taken(placeholder)) return GANTRY_OK;
    return GANTRY_FAIL(INVALID_PROGRAM, LOWER_PLACEHOLDER " is passed as an argument");
}

/* The placeholder once took an alignment, and compilers may still pass one. */
static gantry_status align_array(LLVMValueRef array, LLVMValueRef call) {
    LLVMValueRef argument = LLVMGetNumArgOperands(call) ? LLVMIsAConstantInt(LLVMGetOperand(call, 0)) : NULL;
    uint64_t asked = 0;
    if (argument && LLVMGetIntTypeWidth(LLVMTypeOf(argument)) <= 64) asked = LLVMConstIntGetZExtValue(argument);
    if (asked & (asked - 1) || asked > MAX_ALIGNMENT)
        return GANTRY_FAIL(INVALID_PROGRAM, "in '%s', the alignment of scratch must be a power of 2, up to %d",
                           lower_name(lower_function_of(call)), MAX_ALIGNMENT);
    LLVMSetAlignment(array, (unsigned)gantry_max(gantry_max(asked, ARRAY_ALIGNMENT), LLVMGetAlignment(array)));
    return GANTRY_OK;
}

static gantry_status find_array(LLVMModuleRef module, LLVMValueRef call, LLVMValueRef *array) {
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), 0);
    *array = LLVMGetNamedGlobal(module, LOWER_ARRAY);
    if (!*array) *array = LLVMAddGlobalInAddressSpace(module, type, LOWER_ARRAY, LOWER_LOCAL_SPACE);
    if (strcmp(lower_name(*array), LOWER_ARRAY) != 0 || LLVMGlobalGetValueType(*array) != type ||
        !lower_is_local_pointer(LLVMTypeOf(*array)) || !LLVMIsDeclaration(*array))
        return GANTRY_FAIL(INVALID_PROGRAM, LOWER_ARRAY " exists, but is not an external addrspace(3) [0 x i8]");
    return align_array(*array, call);
}

static gantry_status replace_placeholder(LLVMModuleRef module, LLVMValueRef placeholder, const lower_target *target) {
    for (LLVMUseRef use; (use = LLVMGetFirstUse(placeholder));) {
        LLVMValueRef call = LLVMGetUser(use), scratch;
        if (target == &lower_spir)
            scratch = lower_scratch_parameter(lower_function_of(call));
        else
            GANTRY_TRY(find_array(module, call, &scratch));
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
        LLVMPositionBuilderBefore(builder, call);
        LLVMReplaceAllUsesWith(call, LLVMBuildPointerCast(builder, scratch, LLVMTypeOf(call), ""));
        LLVMDisposeBuilder(builder);
        LLVMInstructionEraseFromParent(call);
    }
    LLVMDeleteFunction(placeholder);
    return GANTRY_OK;
}

/* Finds the kernel's marker with this prefix, or NULL. It is made first if there is a target to make it for. */
static gantry_status get_marker(LLVMValueRef kernel, const char *prefix, const lower_target *target,
                                LLVMValueRef *marker) {
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    gantry_buffer name = {0};
    gantry_buffer_format(&name, "%s%s", prefix, lower_name(kernel));
    gantry_status status = gantry_buffer_check(&name);
    *marker = status == GANTRY_OK ? LLVMGetNamedGlobal(module, name.data) : NULL;
    if (status == GANTRY_OK && target && !*marker) {
        LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
        *marker = LLVMAddGlobalInAddressSpace(module, byte, name.data, target->marker_space);
        LLVMSetInitializer(*marker, LLVMConstInt(byte, 1, false));
        LLVMSetGlobalConstant(*marker, true);
        /* No optimiser drops it, and two modules with the same template kernel still link. */
        LLVMSetLinkage(*marker, LLVMWeakODRLinkage);
    }
    gantry_buffer_free(&name);
    return status;
}

static gantry_status set_marker(LLVMValueRef kernel, const char *prefix, const lower_target *target, bool is_true) {
    LLVMValueRef marker;
    GANTRY_TRY(get_marker(kernel, prefix, is_true ? target : NULL, &marker));
    if (is_true || !marker) return GANTRY_OK;
    if (LLVMGetFirstUse(marker))
        return GANTRY_FAIL(INVALID_PROGRAM, "the marker %s is no longer true, but is in use", lower_name(marker));
    LLVMDeleteGlobal(marker);
    return GANTRY_OK;
}

gantry_status lower_read_marker(LLVMValueRef kernel, gantry_fact *uses_scratch) {
    LLVMValueRef yes, no;
    GANTRY_TRY(get_marker(kernel, GANTRY_MARKER_YES, NULL, &yes));
    GANTRY_TRY(get_marker(kernel, GANTRY_MARKER_NO, NULL, &no));
    *uses_scratch = yes ? GANTRY_FACT_YES : no ? GANTRY_FACT_NO : GANTRY_FACT_UNKNOWN;
    return GANTRY_OK;
}

/* Whether a kernel's own local pointers are scratch is for the binary's reader to say. */
static gantry_fact judge(const lower_node *kernel) {
    if (kernel->vertex.marks & (LOWER_REACHES_PLACEHOLDER | LOWER_REACHES_OWN_SCRATCH)) return GANTRY_FACT_YES;
    for (LLVMValueRef at = LLVMGetFirstParam(kernel->function); at; at = LLVMGetNextParam(at))
        if (lower_is_local_pointer(LLVMTypeOf(at))) return GANTRY_FACT_UNKNOWN;
    return kernel->vertex.marks & LOWER_REACHES_UNSEEN ? GANTRY_FACT_UNKNOWN : GANTRY_FACT_NO;
}

static gantry_status describe_kernel(const lower_node *node, const lower_target *target) {
    LLVMValueRef kernel = node->function;
    if (!*lower_name(kernel)) return GANTRY_FAIL(INVALID_PROGRAM, "a kernel has no name");
    if (node->vertex.marks & LOWER_REACHES_PLACEHOLDER && !lower_attribute(kernel, LOWER_FUNCTION_INDEX, LOWER_STAMP))
        LLVMAddAttributeAtIndex(kernel, LOWER_FUNCTION_INDEX, lower_make_attribute(kernel, LOWER_STAMP, ""));
    gantry_fact fact = judge(node);
    GANTRY_TRY(set_marker(kernel, GANTRY_MARKER_YES, target, fact == GANTRY_FACT_YES));
    return set_marker(kernel, GANTRY_MARKER_NO, target, fact == GANTRY_FACT_NO);
}

static gantry_status lower_in_arena(LLVMModuleRef module, gantry_arena *arena) {
    const lower_target *target;
    lower_reach reach;
    GANTRY_TRY(lower_target_find(module, &target));
    LLVMValueRef placeholder = LLVMGetNamedFunction(module, LOWER_PLACEHOLDER);
    if (placeholder) GANTRY_TRY(check_placeholder(placeholder, target));
    GANTRY_TRY(lower_reach_find(module, target, arena, &reach));
    if (target == &lower_spir) GANTRY_TRY(lower_spir_pass_scratch(&reach, arena));
    for (const lower_node *node = reach.nodes; node < reach.pointer; node++)
        if (lower_is_kernel(node->function)) GANTRY_TRY(describe_kernel(node, target));
    return placeholder ? replace_placeholder(module, placeholder, target) : GANTRY_OK;
}

gantry_status lower_module(LLVMModuleRef module) {
    gantry_arena arena = {0};
    gantry_status status = lower_in_arena(module, &arena);
    gantry_arena_free(&arena);
    return status;
}
