/* Where each variable's value may still be used, and what follows from that. */
#include <string.h>

#include "flow/graph.h"

enum { MAX_LIVES = 1 << 21 };

void gantry_flow_step_back(const gantry_flow_statement *statement, gantry_flow_set live) {
    gantry_flow_put(live, statement->step.target, false);
    for (uint32_t i = 0; i < statement->use_count; i++) gantry_flow_put(live, statement->uses[i].variable, true);
}

void gantry_flow_find_live_before(const gantry_flow *flow, const gantry_flow_block *block, uint32_t index,
                                  gantry_flow_set live) {
    for (size_t word = 0; word < gantry_flow_words(flow->variable_count); word++)
        live[word] =
            (block->next[0] ? block->next[0]->live[word] : 0) | (block->next[1] ? block->next[1]->live[word] : 0);
    for (uint32_t i = block->count; i-- > index;) gantry_flow_step_back(block->statements[i], live);
}

static void find_definitions(gantry_flow *flow) {
    uint32_t stamp = ++flow->stamp;
    for (uint32_t i = 0; i < flow->variable_count; i++) flow->variables[i].definition = NULL;
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        for (uint32_t i = 0; i < (*block)->count; i++) {
            const gantry_flow_statement *statement = (*block)->statements[i];
            gantry_flow_variable *target = &flow->variables[statement->step.target];
            bool is_first = target->stamp != stamp && statement->step.target &&
                            !gantry_flow_has(flow->blocks[0]->live, statement->step.target);
            target->definition = is_first && !target->type.is_addressed && !target->type.is_large ? statement : NULL;
            target->stamp = stamp;
        }
    }
}

void gantry_flow_find_liveness(gantry_flow *flow) {
    size_t bytes = gantry_flow_words(flow->variable_count) * sizeof(uint64_t);
    gantry_flow_set live = gantry_flow_allocate(flow, bytes, 1);
    for (uint32_t i = 0; i < flow->block_count; i++) flow->blocks[i]->live = gantry_flow_allocate(flow, bytes, 1);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = flow->block_count; i-- > 0;) {
            gantry_flow_find_live_before(flow, flow->blocks[i], 0, live);
            changed |= memcmp(live, flow->blocks[i]->live, bytes) != 0;
            memcpy(flow->blocks[i]->live, live, bytes);
        }
    }
    find_definitions(flow);
}

/* ---- Lives ------------------------------------------------------------------------------------------------------- */
/* A value that a statement gives a variable, or that it has at a block's start, is a life. Those that one use may see
 * are joined, and each set that is left gets a variable. */

typedef struct life {
    uint32_t joined, variable, renamed;
} life;

typedef struct lives {
    gantry_flow *flow;
    life *all;
    uint32_t count;
    uint32_t *current; /* for each variable */
} lives;

static uint32_t add_life(lives *self, uint32_t variable) {
    if (self->count == MAX_LIVES) gantry_flow_decline(self->flow, GANTRY_FLOW_TOO_LARGE);
    life added = {self->count, variable, 0};
    GANTRY_FLOW_APPEND(self->flow, self->all, self->count, added);
    return added.joined;
}

static life *find_whole(const lives *self, uint32_t index) {
    while (self->all[index].joined != index)
        index = self->all[index].joined = self->all[self->all[index].joined].joined;
    return &self->all[index];
}

/* The first variable from `from` that is live at a block's start, or the count of all. */
static uint32_t next_live(const gantry_flow *flow, const gantry_flow_block *block, uint32_t from) {
    while (from < flow->variable_count && !gantry_flow_has(block->live, from))
        from = block->live[from / 64] >> from % 64 ? from + 1 : (from | 63) + 1;
    return from;
}
#define EACH_LIVE(variable, flow, block)                                                     \
    for (uint32_t variable = next_live(flow, block, 0); (variable) < (flow)->variable_count; \
         (variable) = next_live(flow, block, (variable) + 1))

/* Leaves a life in place of each variable that the block's statements name. `entries` is its first life. */
static void follow_lives(lives *self, const gantry_flow_block *block) {
    uint32_t entering = block->entries;
    EACH_LIVE(variable, self->flow, block) self->current[variable] = entering++;
    for (uint32_t i = 0; i < block->count; i++) {
        gantry_flow_statement *statement = block->statements[i];
        for (uint32_t j = 0; j < statement->use_count; j++)
            statement->uses[j].variable = self->current[statement->uses[j].variable];
        uint32_t target = statement->step.target;
        statement->step.target = self->current[target] = add_life(self, target);
    }
    for (int way = 0; way < 2 && block->next[way]; way++) {
        entering = block->next[way]->entries;
        EACH_LIVE(variable, self->flow, block->next[way])
        find_whole(self, entering++)->joined = find_whole(self, self->current[variable])->joined;
    }
}

/* A variable's first set keeps it, as do all of one that pointers may reach. */
static void rename_life(lives *self, uint32_t *named) {
    life *whole = find_whole(self, *named);
    gantry_flow *flow = self->flow;
    if (!whole->renamed) {
        gantry_flow_variable original = flow->variables[whole->variable];
        bool is_kept =
            whole->variable < GANTRY_FLOW_FIRST_OWN || original.type.is_addressed || original.stamp != flow->stamp;
        flow->variables[whole->variable].stamp = flow->stamp;
        whole->renamed = is_kept ? whole->variable : gantry_flow_add_variable(flow, original.type);
    }
    *named = whole->renamed;
}

static void separate_lives(gantry_flow *flow) {
    lives self = {.flow = flow, .current = gantry_flow_allocate(flow, flow->variable_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < flow->block_count; i++) {
        flow->blocks[i]->entries = self.count;
        EACH_LIVE(variable, flow, flow->blocks[i]) add_life(&self, variable);
    }
    for (uint32_t i = 0; i < flow->block_count; i++) follow_lives(&self, flow->blocks[i]);
    flow->stamp++;
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        for (uint32_t i = 0; i < (*block)->count; i++) {
            gantry_flow_statement *statement = (*block)->statements[i];
            for (uint32_t j = 0; j < statement->use_count; j++) rename_life(&self, &statement->uses[j].variable);
            rename_life(&self, &statement->step.target);
        }
    }
}

/* ---- What is never used ------------------------------------------------------------------------------------------ */

static void drop_unreached_blocks(gantry_flow *flow) {
    gantry_flow_block **pending = gantry_flow_allocate(flow, flow->block_count, sizeof(gantry_flow_block *));
    uint32_t count = 0, kept = 0, stamp = ++flow->stamp;
    for ((pending[count++] = flow->blocks[0])->stamp = stamp; count;) {
        const gantry_flow_block *block = pending[--count];
        for (int way = 0; way < 2 && block->next[way]; way++)
            if (block->next[way]->stamp != stamp) (pending[count++] = block->next[way])->stamp = stamp;
    }
    gantry_flow_block **all = flow->blocks;
    count = flow->block_count;
    flow->blocks = NULL;
    for (uint32_t i = 0; i < count; i++) {
        all[i]->index = kept;
        if (all[i]->stamp == stamp) GANTRY_FLOW_APPEND(flow, flow->blocks, kept, all[i]);
    }
    flow->block_count = kept;
}

static bool is_needed(const gantry_flow *flow, const gantry_flow_statement *statement) {
    const gantry_flow_variable *target = &flow->variables[statement->step.target];
    return !statement->step.target || statement->ends_block ||
           statement->step.effects & (GANTRY_FLOW_STORES | GANTRY_FLOW_ACTS) || target->stamp == flow->stamp ||
           target->type.is_addressed;
}

static void drop_unused_statements(gantry_flow *flow) {
    flow->stamp++;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = flow->block_count; at-- > 0;) {
            for (uint32_t i = flow->blocks[at]->count; i-- > 0;) {
                const gantry_flow_statement *statement = flow->blocks[at]->statements[i];
                for (uint32_t j = 0; j < statement->use_count && is_needed(flow, statement); j++) {
                    changed |= flow->variables[statement->uses[j].variable].stamp != flow->stamp;
                    flow->variables[statement->uses[j].variable].stamp = flow->stamp;
                }
            }
        }
    }
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < (*block)->count; i++)
            if (is_needed(flow, (*block)->statements[i])) (*block)->statements[kept++] = (*block)->statements[i];
        (*block)->count = kept;
    }
}

void gantry_flow_tidy(gantry_flow *flow) {
    drop_unreached_blocks(flow);
    drop_unused_statements(flow);
    gantry_flow_find_liveness(flow);
    separate_lives(flow);
    drop_unused_statements(flow);
}

/* ---- What collectives are brought -------------------------------------------------------------------------------- */

/* The earliest variable that will have an array anyway, and that this one is a copy of at the block's end. */
static uint32_t find_original(gantry_flow *flow, const gantry_flow_block *block, uint32_t number) {
    flow->stamp++;
    for (uint32_t i = block->count - 1; i-- > 0;) {
        const gantry_flow_statement *statement = block->statements[i];
        flow->variables[statement->step.target].stamp = flow->stamp;
        if (statement->step.target != number) continue;
        if (!statement->step.text || strcmp(statement->step.text, "$") != 0) break;
        const gantry_flow_variable *source = &flow->variables[statement->uses[0].variable];
        if (!source->varies || source->is_recomputed || source->type.is_addressed || source->stamp == flow->stamp ||
            strcmp(source->type.name, flow->variables[number].type.name) != 0)
            break;
        number = statement->uses[0].variable;
    }
    return number;
}

bool gantry_flow_skip_copies(gantry_flow *flow) {
    bool changed = false;
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        const gantry_flow_statement *wait =
            (*block)->wait && !(*block)->diverges ? (*block)->statements[(*block)->count - 1] : NULL;
        for (uint32_t i = 0; wait && i < wait->use_count; i++) {
            uint32_t original = find_original(flow, *block, wait->uses[i].variable);
            changed |= original != wait->uses[i].variable;
            flow->variables[wait->uses[i].variable = original].is_brought = true;
        }
    }
    if (changed) drop_unused_statements(flow);
    return changed;
}
