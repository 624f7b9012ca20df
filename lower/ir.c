#include "ir.h"

#include <string.h>

/* Valid IR has no empty block. */
static LLVMValueRef first_in(LLVMBasicBlockRef block) {
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef lower_first_instruction(LLVMValueRef function) {
    return first_in(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef lower_next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_in(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef lower_function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

const char *lower_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool lower_name_starts(LLVMValueRef value, const char *prefix) {
    return strncmp(lower_name(value), prefix, strlen(prefix)) == 0;
}

/* LLVM's readers turn the "kernel" entries of nvvm.annotations into ptx_kernel. */
bool lower_is_kernel(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return !LLVMIsDeclaration(function) &&
           (convention == LLVMPTXKernelCallConv || convention == LLVMSPIRKERNELCallConv ||
            convention == LLVMAMDGPUKERNELCallConv);
}

bool lower_is_local_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == LOWER_LOCAL_SPACE;
}

bool lower_is_call(LLVMValueRef value) {
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value) || LLVMIsACallBrInst(value);
}

static bool is_other_name(LLVMValueRef value) {
    return LLVMIsAGlobalAlias(value) || (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMAddrSpaceCast);
}

LLVMValueRef lower_callee(LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    while (is_other_name(callee)) callee = LLVMGetOperand(callee, 0);
    return callee;
}

static bool is_callee(LLVMUseRef use) {
    LLVMValueRef user = LLVMGetUser(use);
    return lower_is_call(user) && LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1) == use;
}

/* `is_function` holds while the value is only another name for the function. */
static bool escapes(LLVMValueRef value, bool is_function) {
    LOWER_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)) {
            if (!is_function || !is_callee(use)) return true;
        } else if (LLVMIsAGlobalObject(user)) {
            if (!lower_name_starts(user, "llvm.")) return true;
        } else if (escapes(user, is_function && is_other_name(user))) {
            return true;
        }
    }
    return false;
}

bool lower_is_address_taken(LLVMValueRef function) {
    return escapes(function, true);
}

const char *lower_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, index, key, (unsigned)strlen(key));
    if (!attribute) return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length ? value : "";
}

LLVMAttributeRef lower_make_attribute(LLVMValueRef function, const char *key, const char *value) {
    return LLVMCreateStringAttribute(LLVMGetValueContext(function), key, (unsigned)strlen(key), value,
                                     (unsigned)strlen(value));
}
