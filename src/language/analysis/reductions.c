/* Range reductions. Each path of calls from a kernel to one has an accumulator of its own, so a function numbers those
 * that it reaches, and each call says where its callee's begin. */
#include "language/analysis/analysis.h"

static uint32_t count_reductions(const gantry_expression *call) {
    return call->kind == GANTRY_EXPRESSION_CALL ? call->symbol->body->reduction_count
                                                : gantry_expression_is_reduction(call);
}

void gantry_analysis_note_reductions(const gantry_analysis *analysis, gantry_body *body, gantry_expression *call) {
    uint32_t count = count_reductions(call);
    for (uint32_t i = 0; count && i < body->reducing_call_count; i++)
        if (body->reducing_calls[i] == call) return;
    if (!count || analysis->reader->status != GANTRY_OK) return;
    if (body->reduction_count + count > GANTRY_MAX_RANGE_REDUCTIONS) {
        gantry_reader_record(analysis->reader, call->at,
                             "a kernel can have at most %d range reductions, counting a helper's once for each call",
                             GANTRY_MAX_RANGE_REDUCTIONS);
        return;
    }
    if (!body->reductions) {
        gantry_arena *arena = &analysis->reader->arena;
        body->reductions = gantry_arena_allocate(arena, GANTRY_MAX_RANGE_REDUCTIONS, sizeof *body->reductions);
        body->reducing_calls = gantry_arena_allocate(arena, GANTRY_MAX_RANGE_REDUCTIONS, sizeof(gantry_expression *));
    }
    if (!body->reductions || !body->reducing_calls) {
        gantry_reader_record_memory(analysis->reader);
        return;
    }
    body->reducing_calls[body->reducing_call_count++] = call;
    call->first_reduction = (uint8_t)body->reduction_count;
    body->reduction_count += count;
}

void gantry_analysis_list_reductions(const gantry_analysis *analysis, gantry_body *body) {
    for (uint32_t i = 0; i < body->reducing_call_count && analysis->reader->status == GANTRY_OK; i++) {
        const gantry_expression *call = body->reducing_calls[i];
        gantry_reduction *own = body->reductions + call->first_reduction;
        if (call->kind == GANTRY_EXPRESSION_LIBRARY) {
            *own = (gantry_reduction){call, gantry_analysis_find_inputs(call->operands[1])};
            continue;
        }
        const gantry_body *callee = call->symbol->body;
        for (uint32_t j = 0; j < callee->reduction_count; j++)
            own[j] = (gantry_reduction){callee->reductions[j].call,
                                        gantry_analysis_pass_inputs(call, callee->reductions[j].inputs)};
    }
}

bool gantry_analysis_check_reductions(const gantry_analysis *analysis, const gantry_symbol *function) {
    const gantry_token *at = function->body->is_vendors ? function->name : function->body->unseen_call;
    return !at || !(function->vertex.marks & GANTRY_USES_RANGE_REDUCTION) ||
           GANTRY_REFUSE(analysis->reader, at,
                         "a range reduction can't be reached by recursion, or from code that only a device's compiler "
                         "understands");
}

bool gantry_analysis_describe_reductions(const gantry_analysis *analysis, const gantry_symbol *function,
                                         gantry_kernel_facts *kernel) {
    const gantry_body *body = function->body;
    kernel->reduction_count = body->reduction_count;
    if (!body->reduction_count) kernel->uses &= ~(uint32_t)GANTRY_USES_RANGE_REDUCTION;
    for (const gantry_reduction *each = body->reductions; each && each < body->reductions + body->reduction_count;
         each++) {
        const gantry_expression *call = each->call;
        if (kernel->kind != GANTRY_KERNEL_RANGE)
            return GANTRY_REFUSE(analysis->reader, call->at,
                                 "kernel '%s' reaches %s, which is for range kernels, but it takes a gantry_group_item",
                                 kernel->name, call->at->word->text);
        if (!gantry_type_is_real(call->operands[2]->type) || strcmp(call->function->row->stem, "reduce_add") != 0)
            continue;
        kernel->uses |= GANTRY_USES_ORDERED_SUM;
        if (each->inputs & GANTRY_UNSTEADY)
            return GANTRY_REFUSE(analysis->reader, call->at,
                                 "in kernel '%s', this sum's pointer may differ among items or calls, so its floats "
                                 "can't be added in a fixed order. Make it of the kernel's parameters, constants and "
                                 "variables that are set once, or use gantry_atomic_add",
                                 kernel->name);
    }
    return true;
}
