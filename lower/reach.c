#include "reach.h"

#include <string.h>

#include "base/numbers.h"

static lower_node *node_of(const lower_reach *reach, LLVMValueRef function) {
    uint32_t number;
    return gantry_name_index_find(&reach->numbers, &function, sizeof function, &number) ? &reach->nodes[number]
                                                                                        : reach->pointer;
}

static gantry_status number_functions(LLVMModuleRef module, gantry_arena *arena, lower_reach *reach) {
    LOWER_EACH_FUNCTION(function, module) reach->function_count++;
    reach->nodes = gantry_arena_allocate(arena, reach->function_count + 1, sizeof *reach->nodes);
    if (!reach->nodes) return GANTRY_FAIL_MEMORY();
    reach->pointer = &reach->nodes[reach->function_count];
    LOWER_EACH_FUNCTION(function, module) {
        uint32_t number = reach->numbers.count;
        reach->nodes[number].function = function;
        GANTRY_TRY(
            gantry_name_index_add(&reach->numbers, arena, &reach->nodes[number].function, sizeof function, &number));
    }
    return GANTRY_OK;
}

/* What the compiler, its libraries or the driver supply. On AMD, scratch starts where the static memory ends. */
static bool is_harmless(LLVMValueRef declared) {
    static const char *const prefixes[] = {"llvm.", "__nv_", "__nvvm_", "__ocml_", "__ockl_"};
    static const char *const names[] = {"vprintf", "printf", "malloc", "free", "__assertfail"};
    if (lower_name_starts(declared, "llvm.amdgcn.groupstaticsize")) return false;
    for (size_t i = 0; i < GANTRY_COUNT_OF(prefixes); i++)
        if (lower_name_starts(declared, prefixes[i])) return true;
    for (size_t i = 0; i < GANTRY_COUNT_OF(names); i++)
        if (strcmp(lower_name(declared), names[i]) == 0) return true;
    return false;
}

static uint32_t own_marks(LLVMValueRef function) {
    if (strcmp(lower_name(function), LOWER_PLACEHOLDER) == 0) return LOWER_REACHES_PLACEHOLDER;
    if (LLVMIsDeclaration(function)) return is_harmless(function) ? 0 : LOWER_REACHES_UNSEEN;
    if (lower_is_kernel(function) && lower_attribute(function, LOWER_FUNCTION_INDEX, LOWER_STAMP))
        return LOWER_REACHES_PLACEHOLDER;
    LLVMLinkage linkage = LLVMGetLinkage(function);
    bool is_replaceable = linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage;
    return is_replaceable ? LOWER_REACHES_UNSEEN : 0;
}

/* Assembly reaches scratch only by naming local memory or calling something. */
static bool is_plain_assembly(LLVMValueRef assembly) {
    static const char *const words[] = {"shared", "call", "s_swappc", "s_setpc", "ds_"};
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
    for (size_t i = 0; i < GANTRY_COUNT_OF(words); i++)
        if (memmem(text, length, words[i], strlen(words[i]))) return false;
    return true;
}

static gantry_status read_function(lower_reach *reach, gantry_arena *arena, lower_node *node) {
    node->vertex.marks |= own_marks(node->function);
    /* A kernel's address is good only for launching it. */
    node->is_pointer_target = !lower_is_kernel(node->function) && lower_is_address_taken(node->function);
    if (node->is_pointer_target) GANTRY_TRY(gantry_vertex_link(arena, &node->vertex, &reach->pointer->vertex));

    for (LLVMValueRef at = lower_first_instruction(node->function); at; at = lower_next_instruction(at)) {
        if (!lower_is_call(at)) continue;
        LLVMValueRef callee = lower_callee(at);
        if (!LLVMIsAInlineAsm(callee))
            GANTRY_TRY(gantry_vertex_link(arena, &node_of(reach, callee)->vertex, &node->vertex));
        else if (!is_plain_assembly(callee))
            node->vertex.marks |= LOWER_REACHES_UNSEEN;
    }
    return GANTRY_OK;
}

/* Returns whether the value is also in some variable's first value, where anything could find it. */
static bool mark_users(lower_reach *reach, LLVMValueRef value, uint32_t mark) {
    bool is_stored = false;
    LOWER_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            node_of(reach, lower_function_of(user))->vertex.marks |= mark;
        else if (LLVMIsAGlobalObject(user))
            is_stored |= !lower_name_starts(user, "llvm.");
        else
            is_stored |= mark_users(reach, user, mark);
    }
    return is_stored;
}

static bool is_scratch_array(LLVMValueRef variable) {
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    return lower_is_local_pointer(LLVMTypeOf(variable)) && LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
           LLVMGetArrayLength2(type) == 0;
}

static void read_variables(LLVMModuleRef module, lower_reach *reach) {
    bool is_stored = false;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable)) {
        bool is_ours = strcmp(lower_name(variable), LOWER_ARRAY) == 0;
        if (is_scratch_array(variable))
            is_stored |= mark_users(reach, variable, is_ours ? LOWER_REACHES_PLACEHOLDER : LOWER_REACHES_OWN_SCRATCH);
        else if (LLVMIsDeclaration(variable)) /* it may hold another module's functions */
            reach->pointer->vertex.marks |= LOWER_REACHES_UNSEEN;
    }
    for (uint32_t i = 0; is_stored && i < reach->function_count; i++)
        reach->nodes[i].vertex.marks |= LOWER_REACHES_UNSEEN;
}

gantry_status lower_reach_find(LLVMModuleRef module, const lower_target *target, gantry_arena *arena,
                               lower_reach *reach) {
    *reach = (lower_reach){0};
    GANTRY_TRY(number_functions(module, arena, reach));
    for (uint32_t i = 0; i < reach->function_count; i++) GANTRY_TRY(read_function(reach, arena, &reach->nodes[i]));
    read_variables(module, reach);
    /* On SPIR, scratch comes through a kernel's parameters or not at all. */
    for (uint32_t i = 0; target == &lower_spir && i <= reach->function_count; i++)
        reach->nodes[i].vertex.marks &= LOWER_REACHES_PLACEHOLDER;
    for (uint32_t i = 0; i <= reach->function_count; i++) gantry_vertex_spread(&reach->nodes[i].vertex);
    return GANTRY_OK;
}
