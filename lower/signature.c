#include "signature.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>

#include <string.h>

#include "base/numbers.h"

/* Attributes are numbered from the function's own, -1, through the result's, 0, to the last parameter's. */
static LLVMAttributeIndex index_of_parameter(unsigned position) {
    return position + 1;
}

LLVMValueRef lower_scratch_parameter(LLVMValueRef function) {
    unsigned count = LLVMCountParams(function);
    if (count == 0 || !lower_attribute(function, index_of_parameter(count - 1), LOWER_PARAMETER)) return NULL;
    return lower_is_local_pointer(LLVMTypeOf(LLVMGetLastParam(function))) ? LLVMGetLastParam(function) : NULL;
}

bool lower_passes_scratch(LLVMValueRef call) {
    unsigned count = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
    return count && LLVMGetCallSiteStringAttribute(call, index_of_parameter(count - 1), LOWER_PARAMETER,
                                                   (unsigned)strlen(LOWER_PARAMETER));
}

static gantry_status extend_type(gantry_arena *arena, LLVMTypeRef *type) {
    unsigned count = LLVMCountParamTypes(*type);
    LLVMTypeRef *parameters = gantry_arena_allocate(arena, count + 1, sizeof *parameters);
    if (!parameters) return GANTRY_FAIL_MEMORY();
    LLVMGetParamTypes(*type, parameters);
    parameters[count] = LLVMPointerTypeInContext(LLVMGetTypeContext(*type), LOWER_LOCAL_SPACE);
    *type = LLVMFunctionType(LLVMGetReturnType(*type), parameters, count + 1, LLVMIsFunctionVarArg(*type));
    return GANTRY_OK;
}

/* Both are functions, or both calls. `added` is the new parameter's position. It is not `noalias`, which would let
 * loads and stores move across barriers. */
static gantry_status copy_attributes(gantry_arena *arena, LLVMValueRef from, LLVMValueRef to, unsigned added) {
    bool is_call = lower_is_call(from);
    void (*add)(LLVMValueRef, LLVMAttributeIndex, LLVMAttributeRef) =
        is_call ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex;
    LLVMAttributeIndex end = index_of_parameter(is_call ? LLVMGetNumArgOperands(from) : added);
    for (LLVMAttributeIndex index = LOWER_FUNCTION_INDEX; index != end; index++) {
        unsigned count = (is_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(from, index);
        LLVMAttributeRef *attributes = gantry_arena_allocate(arena, count + 1, sizeof *attributes);
        if (!attributes) return GANTRY_FAIL_MEMORY();
        (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(from, index, attributes);
        bool moves = index != LOWER_FUNCTION_INDEX && index >= index_of_parameter(added);
        for (unsigned i = 0; i < count; i++) add(to, index + moves, attributes[i]);
    }
    add(to, index_of_parameter(added), lower_make_attribute(to, LOWER_PARAMETER, ""));
    return GANTRY_OK;
}

static void move_name(LLVMValueRef from, LLVMValueRef to, const char *name) {
    LLVMSetValueName2(from, "", 0);
    LLVMSetValueName2(to, name, strlen(name));
}

static gantry_status replace_value(gantry_arena *arena, LLVMValueRef from, LLVMValueRef to) {
    const char *name = gantry_arena_copy(arena, lower_name(from), strlen(lower_name(from)));
    if (!name) return GANTRY_FAIL_MEMORY();
    LLVMReplaceAllUsesWith(from, to);
    if (*name) move_name(from, to, name);
    return GANTRY_OK;
}

/* The lists that have an entry for each of a kernel's parameters, and the new parameter's entry: text or a number. */
static const struct {
    const char *kind, *text;
    unsigned bits;
    int number;
} parameter_lists[] = {
    {"kernel_arg_addr_space", NULL, 32, LOWER_LOCAL_SPACE},
    {"kernel_arg_access_qual", "none", 0, 0},
    {"kernel_arg_type", "void*", 0, 0},
    {"kernel_arg_base_type", "void*", 0, 0},
    {"kernel_arg_type_qual", "", 0, 0},
    {"kernel_arg_name", "scratch", 0, 0},
    {"kernel_arg_buffer_location", NULL, 32, -1},
    {"kernel_arg_runtime_aligned", NULL, 1, 0},
    {"kernel_arg_exclusive_ptr", NULL, 1, 0},
    {"kernel_arg_accessor_ptr", NULL, 1, 0},
    {"spirv.ParameterDecorations", NULL, 0, 0}, /* an empty list */
};

static LLVMMetadataRef make_entry(LLVMContextRef context, size_t row) {
    const char *text = parameter_lists[row].text;
    if (text) return LLVMMDStringInContext2(context, text, strlen(text));
    if (parameter_lists[row].bits == 0) return LLVMMDNodeInContext2(context, NULL, 0);
    LLVMTypeRef type = LLVMIntTypeInContext(context, parameter_lists[row].bits);
    return LLVMValueAsMetadata(LLVMConstInt(type, (unsigned long long)parameter_lists[row].number, true));
}

static gantry_status extend_list(gantry_arena *arena, LLVMContextRef context, unsigned kind, LLVMMetadataRef *list) {
    for (size_t row = 0; row < GANTRY_COUNT_OF(parameter_lists); row++) {
        const char *name = parameter_lists[row].kind;
        if (kind != LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name))) continue;
        LLVMValueRef node = LLVMMetadataAsValue(context, *list);
        unsigned count = LLVMGetMDNodeNumOperands(node);
        LLVMValueRef *values = gantry_arena_allocate(arena, count + 1, sizeof *values);
        LLVMMetadataRef *entries = gantry_arena_allocate(arena, count + 1, sizeof *entries);
        if (!values || !entries) return GANTRY_FAIL_MEMORY();
        LLVMGetMDNodeOperands(node, values);
        for (unsigned i = 0; i < count; i++) entries[i] = values[i] ? LLVMValueAsMetadata(values[i]) : NULL;
        entries[count] = make_entry(context, row);
        *list = LLVMMDNodeInContext2(context, entries, count + 1);
    }
    return GANTRY_OK;
}

static gantry_status copy_function_metadata(gantry_arena *arena, LLVMValueRef from, LLVMValueRef to) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    gantry_status status = GANTRY_OK;
    for (unsigned i = 0; status == GANTRY_OK && i < count; i++) {
        unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        status = extend_list(arena, LLVMGetValueContext(to), kind, &node);
        LLVMGlobalAddMetadata(to, kind, node);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return status;
}

static void copy_properties(LLVMValueRef from, LLVMValueRef to) {
    LLVMSetFunctionCallConv(to, LLVMGetFunctionCallConv(from));
    LLVMSetLinkage(to, LLVMGetLinkage(from));
    LLVMSetVisibility(to, LLVMGetVisibility(from));
    LLVMSetUnnamedAddress(to, LLVMGetUnnamedAddress(from));
    LLVMSetAlignment(to, LLVMGetAlignment(from));
    LLVMSetComdat(to, LLVMGetComdat(from));
    if (LLVMGetSection(from)) LLVMSetSection(to, LLVMGetSection(from));
    if (LLVMHasPersonalityFn(from)) LLVMSetPersonalityFn(to, LLVMGetPersonalityFn(from));
}

gantry_status lower_extend_function(gantry_arena *arena, LLVMValueRef *function) {
    LLVMValueRef old = *function;
    LLVMTypeRef type = LLVMGlobalGetValueType(old);
    GANTRY_TRY(extend_type(arena, &type));
    LLVMValueRef extended = LLVMAddFunction(LLVMGetGlobalParent(old), "", type);
    if (LLVMTypeOf(extended) != LLVMTypeOf(old)) {
        LLVMDeleteFunction(extended);
        return GANTRY_FAIL(UNSUPPORTED, "'%s' is not in the data layout's address space for functions",
                           lower_name(old));
    }
    unsigned count = LLVMCountParams(old);
    copy_properties(old, extended);
    GANTRY_TRY(copy_attributes(arena, old, extended, count));
    GANTRY_TRY(copy_function_metadata(arena, old, extended));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(extended, block);
    }
    for (unsigned i = 0; i < count; i++)
        GANTRY_TRY(replace_value(arena, LLVMGetParam(old, i), LLVMGetParam(extended, i)));
    LLVMSetValueName2(LLVMGetLastParam(extended), "scratch", strlen("scratch"));
    GANTRY_TRY(replace_value(arena, old, extended));
    LLVMDeleteFunction(old);
    *function = extended;
    return GANTRY_OK;
}

static void copy_call_properties(LLVMValueRef from, LLVMValueRef to) {
    LLVMSetInstructionCallConv(to, LLVMGetInstructionCallConv(from));
    LLVMSetTailCallKind(to, LLVMGetTailCallKind(from));
    LLVMInstructionSetDebugLoc(to, LLVMInstructionGetDebugLoc(from));
    if (LLVMCanValueUseFastMathFlags(from)) LLVMSetFastMathFlags(to, LLVMGetFastMathFlags(from));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                        LLVMMetadataAsValue(LLVMGetValueContext(to), LLVMValueMetadataEntriesGetMetadata(entries, i)));
    LLVMDisposeValueMetadataEntries(entries);
}

gantry_status lower_extend_call(gantry_arena *arena, LLVMValueRef call, LLVMValueRef scratch) {
    if (!LLVMIsACallInst(call))
        return GANTRY_FAIL(UNSUPPORTED, "'%s' reaches scratch through an invoke, but SPIR has no exceptions",
                           lower_name(lower_function_of(call)));
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    unsigned fixed = LLVMCountParamTypes(type), count = LLVMGetNumArgOperands(call);
    unsigned bundle_count = LLVMGetNumOperandBundles(call);
    GANTRY_TRY(extend_type(arena, &type));
    LLVMValueRef *arguments = gantry_arena_allocate(arena, count + 1, sizeof *arguments);
    LLVMOperandBundleRef *bundles = gantry_arena_allocate(arena, bundle_count + 1, sizeof *bundles);
    if (!arguments || !bundles) return GANTRY_FAIL_MEMORY();
    for (unsigned i = 0; i < count; i++) arguments[i + (i >= fixed)] = LLVMGetOperand(call, i);
    arguments[fixed] = scratch;
    for (unsigned i = 0; i < bundle_count; i++) bundles[i] = LLVMGetOperandBundleAtIndex(call, i);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(call));
    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef extended = LLVMBuildCallWithOperandBundles(builder, type, lower_callee(call), arguments, count + 1,
                                                            bundles, bundle_count, "");
    LLVMDisposeBuilder(builder);
    for (unsigned i = 0; i < bundle_count; i++) LLVMDisposeOperandBundle(bundles[i]);

    copy_call_properties(call, extended);
    GANTRY_TRY(copy_attributes(arena, call, extended, fixed));
    GANTRY_TRY(replace_value(arena, call, extended));
    LLVMInstructionEraseFromParent(call);
    return GANTRY_OK;
}
