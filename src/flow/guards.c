/* Branches that send all the items of a run the same way, where the other way does nothing. Such a run is skipped. */
#include "flow/writer.h"

static bool is_idle(const gantry_flow *flow, const gantry_flow_block *block) {
    for (uint32_t i = 0; i < block->count; i++)
        if (!block->statements[i]->ends_block && gantry_flow_runs(flow, block->statements[i])) return false;
    return true;
}

/* Whether an item goes from here to the region's exit with no branch, or to its end where the region has none. */
static bool leads_out(const gantry_flow *flow, const gantry_flow_region *region, const gantry_flow_block *block,
                      bool idly) {
    for (uint32_t steps = 0; block != region->exit; block = block->next[0])
        if (!block || block->next[1] || steps++ > region->count || (idly && !is_idle(flow, block))) return false;
    return true;
}

static bool picks_one(const gantry_flow *flow, gantry_flow_guard guard) {
    const gantry_flow_statement *test = flow->variables[guard.condition].definition;
    return test && test->step.operation == (guard.value ? GANTRY_FLOW_EQUAL : GANTRY_FLOW_UNEQUAL) &&
           (flow->variables[test->uses[0].variable].slope || flow->variables[test->uses[1].variable].slope);
}

gantry_flow_guards gantry_flow_find_guards(gantry_flow *flow, const gantry_flow_region *region) {
    gantry_flow_guards found = {0};
    const gantry_flow_block *block = region->opener;
    while (!region->waits && block != region->exit && block->next[1] && found.count <= region->count &&
           (!found.count || is_idle(flow, block))) {
        gantry_flow_guard guard = {block->statements[block->count - 1]->uses[0].variable,
                                   leads_out(flow, region, block->next[1], true)};
        if (!gantry_flow_is_steady(&flow->variables[guard.condition]) ||
            (!guard.value && !leads_out(flow, region, block->next[0], true)))
            break;
        GANTRY_FLOW_APPEND(flow, found.all, found.count, guard);
        found.pick_one |= picks_one(flow, guard);
        block = block->next[!guard.value];
    }
    if (found.count && leads_out(flow, region, block, false)) found.body = block;
    return found;
}

void gantry_flow_write_guards(const gantry_flow_writer *writer, const gantry_flow_guards *guards) {
    for (uint32_t i = 0; i < guards->count; i++) {
        const gantry_flow_guard *guard = &guards->all[i];
        gantry_flow_write_first_value(writer, guard->condition);
        GANTRY_FLOW_WRITE(writer, guard->value ? "if (!" : "if (");
        gantry_flow_write_variable(writer, guard->condition, true);
        GANTRY_FLOW_WRITE(writer, ") continue;\n");
    }
}
