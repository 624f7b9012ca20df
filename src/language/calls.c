#include "language/calls.h"

#include "base/numbers.h"
#include "language/functions.h"
#include "model/facts.h"

/* The edge leads to the caller. */
typedef struct mention {
    gantry_edge edge;
    const gantry_token *at;
    uint32_t count;
} mention;

gantry_node *gantry_calls_node(gantry_calls *calls, gantry_word *name) {
    if (name->node) return name->node;
    name->node = gantry_reader_allocate(calls->reader, 1, sizeof *name->node);
    if (!name->node) return NULL;
    *name->node = (gantry_node){.name = name, .next = calls->nodes};
    calls->nodes = name->node;
    return name->node;
}

void gantry_calls_add(gantry_calls *calls, gantry_node *caller, const gantry_token *callee) {
    gantry_node *node = gantry_calls_node(calls, callee->word);
    if (!node) return;
    if (node->vertex.edges && node->vertex.edges->to == &caller->vertex) {
        ((mention *)node->vertex.edges)->count++;
        return;
    }
    mention *added = gantry_reader_allocate(calls->reader, 1, sizeof *added);
    if (!added) return;
    *added = (mention){{&caller->vertex, node->vertex.edges}, callee, 1};
    caller->unsummed_callees++;
    node->vertex.edges = &added->edge;
}

/* What a call to a function of the program's own brings, before that function's calls are followed. Calls aren't
 * counted, so one store may be several. A function that has no body here may be one that a compiler builds in. */
static uint32_t uses_of_call(const gantry_node *node) {
    const gantry_symbol *symbol = node->name->symbol;
    bool is_external = !node->definition && symbol && symbol->type.bare->shape == GANTRY_SHAPE_FUNCTION;
    return node->uses | (node->stores || is_external ? GANTRY_USES_SEVERAL_STORES : 0);
}

/* A compiler that inlines a function gives each call variables of its own. Recursion has no sum, and is left out. */
static void sum_private_bytes(gantry_calls *calls) {
    gantry_node *ready = NULL;
    for (gantry_node *node = calls->nodes; node; node = node->next) {
        if (node->unsummed_callees) continue;
        node->next_pending = ready;
        ready = node;
    }
    while (ready) {
        const gantry_node *node = ready;
        ready = node->next_pending;
        for (const gantry_edge *call = node->vertex.edges; call; call = call->next) {
            gantry_node *caller = (gantry_node *)call->to;
            uint64_t bytes = gantry_saturating_multiply(node->private_bytes, ((const mention *)call)->count);
            caller->private_bytes = gantry_saturating_add(caller->private_bytes, bytes);
            if (--caller->unsummed_callees) continue;
            caller->next_pending = ready;
            ready = caller;
        }
    }
}

void gantry_calls_solve(gantry_calls *calls) {
    sum_private_bytes(calls);
    for (gantry_node *node = calls->nodes; node; node = node->next) {
        const gantry_function_row *intrinsic =
            node->definition ? NULL : gantry_functions_find(node->name->text, node->name->length);
        node->vertex.marks = intrinsic ? intrinsic->uses : uses_of_call(node);
        if (!intrinsic || intrinsic->uses == GANTRY_USES_ATOMICS) continue;
        for (const gantry_edge *call = node->vertex.edges; call; call = call->next)
            if (!call->to->cause) call->to->cause = ((const mention *)call)->at;
    }
    for (gantry_node *node = calls->nodes; node; node = node->next) gantry_vertex_spread(&node->vertex);
    for (gantry_node *node = calls->nodes; node; node = node->next) {
        node->group_call = node->vertex.cause;
        for (const gantry_edge *call = node->vertex.edges; call; call = call->next)
            ((gantry_node *)call->to)->uses |= node->vertex.marks;
    }
}
