/* Choosing, for a loop with no wait in it, whether it goes round the loop over items or inside that. The innermost of
 * the two should be the one that moves along memory. */
#include <stdlib.h>

#include "flow/graph.h"

enum { MAX_NEIGHBOURLY_SLOPE = 4 };

/* The blocks from `head` to `latch`, which alone jumps back to it. */
typedef struct loop {
    gantry_flow_block *head, *latch;
} loop;

static bool find_loop(const gantry_flow *flow, gantry_flow_block *latch, loop *found) {
    *found = (loop){latch->next[0], latch};
    if (!found->head || found->head->index > latch->index) return false;
    for (uint32_t i = found->head->index; i <= latch->index; i++)
        if (flow->blocks[i]->wait) return false;
    return true;
}

static bool is_within(loop range, const gantry_flow_block *block) {
    return block && block->index >= range.head->index && block->index <= range.latch->index;
}

/* ---- Uniform loops ----------------------------------------------------------------------------------------------- */

/* Whether neighbouring items are far apart in memory, or each has an array of its own. */
static bool scatters(const gantry_flow *flow, const gantry_flow_statement *statement) {
    const gantry_flow_variable *target = &flow->variables[statement->step.target];
    if (statement->step.operation == GANTRY_FLOW_INDEX || statement->step.operation == GANTRY_FLOW_NEAR_INDEX)
        return target->varies && (!target->is_affine || llabs(target->slope) > MAX_NEIGHBOURLY_SLOPE);
    for (uint32_t i = 0; i < statement->use_count; i++) {
        const gantry_flow_variable *used = &flow->variables[statement->uses[i].variable];
        if (used->varies &&
            (used->type.is_large || used->type.is_addressed || (used->type.is_pointer && !gantry_flow_is_steady(used))))
            return true;
    }
    return statement->step.effects & GANTRY_FLOW_ACTS;
}

bool gantry_flow_keep_loops_inside(gantry_flow *flow) {
    bool changed = false;
    loop range;
    for (uint32_t at = 0; at < flow->block_count; at++) {
        if (flow->blocks[at]->diverges || !find_loop(flow, flow->blocks[at], &range)) continue;
        bool stays = false;
        for (uint32_t i = range.head->index; i <= at; i++)
            for (uint32_t j = 0; j < flow->blocks[i]->count; j++)
                stays |= scatters(flow, flow->blocks[i]->statements[j]);
        for (uint32_t i = range.head->index; stays && i <= at; i++) {
            gantry_flow_block *block = flow->blocks[i];
            block->stays_inside |=
                block->next[1] && (!is_within(range, block->next[0]) || !is_within(range, block->next[1]));
        }
        changed |= stays;
    }
    return changed;
}

/* ---- Strided loops ----------------------------------------------------------------------------------------------- */
/*     for (i = first; i < n; i += stride) body
 *
 * where `first` steps by one from item to item and `stride` is uniform, becomes
 *
 *     offset = 0;
 *     do {
 *         any = 0, i = first + offset;
 *         if (first < n && i < n) any = 1, body;
 *         offset += stride;
 *     } while (any);
 *
 * An item that is done goes on counting, so a counter of 32 bits is also tested for overflow. The two then differ only
 * if the first one's counter overflows and it goes on, or if it counts down and `n` is nearly the greatest value. */

typedef struct strided {
    gantry_flow *flow;
    loop range;
    uint32_t counter;
    gantry_flow_statement *start;
    gantry_flow_block *before;
} strided;

static bool is_sum(const gantry_flow_statement *statement) {
    return statement->step.operation == GANTRY_FLOW_LINEAR || statement->step.operation == GANTRY_FLOW_WIDEN;
}

/* Goes through a block of cheap statements, and stamps each variable that is the counter plus something uniform. Each
 * of the others is uniform too, or would be outside the loop; `written_stamp` marks those. */
static bool follow_counter(const strided *self, const gantry_flow_block *block, uint32_t count) {
    gantry_flow *flow = self->flow;
    flow->variables[self->counter].stamp = ++flow->stamp;
    for (uint32_t i = 0; i < count; i++) {
        const gantry_flow_statement *statement = block->statements[i];
        gantry_flow_variable *target = &flow->variables[statement->step.target];
        uint32_t counters = 0;
        for (uint32_t j = 0; j < statement->use_count; j++) {
            const gantry_flow_variable *used = &flow->variables[statement->uses[j].variable];
            if (used->stamp == flow->stamp)
                counters += statement->uses[j].factor == 1 && is_sum(statement) ? 1 : 2;
            else if (used->varies && used->written_stamp != flow->stamp)
                return false;
        }
        bool is_counter = statement->step.target == self->counter;
        if (statement->step.operation == GANTRY_FLOW_OPAQUE || counters > 1 ||
            (is_counter ? !counters || i + 1 < count : !target->definition) ||
            (counters && target->type.bits < flow->variables[self->counter].type.bits))
            return false;
        *(counters ? &target->stamp : &target->written_stamp) = flow->stamp;
    }
    return true;
}

/* The head is some cheap statements, a comparison and a branch. */
static bool has_plain_test(const strided *self) {
    const gantry_flow_block *head = self->range.head;
    const gantry_flow *flow = self->flow;
    if (!head->next[1] || head->count < 2 || !is_within(self->range, head->next[0]) ||
        is_within(self->range, head->next[1]))
        return false;
    const gantry_flow_statement *test = head->statements[head->count - 2];
    if ((test->step.operation != GANTRY_FLOW_LESS && test->step.operation != GANTRY_FLOW_LESS_OR_EQUAL) ||
        head->statements[head->count - 1]->uses[0].variable != test->step.target ||
        !follow_counter(self, head, head->count - 2))
        return false;
    const gantry_flow_variable *bound = &flow->variables[test->uses[1].variable];
    return flow->variables[test->uses[0].variable].stamp == flow->stamp &&
           (!bound->varies || bound->written_stamp == flow->stamp);
}

/* There is one way in, from where the counter is first set, and one way out. Only the latch sets the counter again. */
static bool has_plain_shape(strided *self) {
    const gantry_flow *flow = self->flow;
    loop range = self->range;
    uint32_t ways_in = 0, settings = 0;
    for (uint32_t at = 0; at < flow->block_count; at++) {
        gantry_flow_block *block = flow->blocks[at];
        bool is_inside = is_within(range, block);
        for (int way = 0; way < (block->next[1] ? 2 : 1); way++) {
            if (is_inside && block != range.head &&
                (!is_within(range, block->next[way]) || (block->next[way] == range.head && block != range.latch)))
                return false;
            if (!is_inside && is_within(range, block->next[way])) ways_in++, self->before = block;
        }
        for (uint32_t i = 0; i < block->count; i++) {
            if (block->statements[i]->step.target != self->counter) continue;
            settings++;
            if (!is_inside) self->start = block->statements[i];
        }
    }
    if (ways_in != 1 || settings != 2 || !self->start || self->before->diverges || self->before->next[1] ||
        self->before->wait || self->before->next[0] != range.head)
        return false;
    for (uint32_t i = 0; i < range.head->count; i++)
        if (gantry_flow_has(range.head->next[1]->live, range.head->statements[i]->step.target)) return false;
    return !gantry_flow_has(range.head->next[1]->live, self->counter) &&
           !gantry_flow_has(flow->blocks[0]->live, self->counter);
}

static bool is_strided(strided *self) {
    const gantry_flow_block *latch = self->range.latch;
    int64_t slope;
    if (!latch->diverges || latch->next[1] || !latch->count || latch == self->range.head) return false;
    self->counter = latch->statements[latch->count - 1]->step.target;
    return self->flow->variables[self->counter].type.bits && follow_counter(self, latch, latch->count) &&
           has_plain_test(self) && has_plain_shape(self) && gantry_flow_find_slope(self->flow, self->start, &slope) &&
           slope == 1;
}

/* A block's array has the room that appending left it, whatever has been dropped since. */
static gantry_flow_statement *append(gantry_flow *flow, gantry_flow_block *block, gantry_flow_statement *statement) {
    return GANTRY_FLOW_APPEND(flow, block->statements, block->count, statement);
}

static gantry_flow_statement *append_step(gantry_flow *flow, gantry_flow_block *block, uint32_t target,
                                          const char *text) {
    return append(flow, block,
                  gantry_flow_make_statement(flow, (gantry_flow_step){target, text, .operation = GANTRY_FLOW_LINEAR}));
}

/* Appends a copy of a block's statements that reads `substitute` for the counter, and sets variables of its own. */
static void append_copy(const strided *self, gantry_flow_block *to, const gantry_flow_block *from,
                        uint32_t substitute) {
    gantry_flow *flow = self->flow;
    uint32_t *names = gantry_flow_allocate(flow, flow->variable_count, sizeof *names);
    names[self->counter] = substitute;
    for (uint32_t i = 0; i < from->count; i++) {
        gantry_flow_statement *copy = append(flow, to, gantry_flow_allocate(flow, 1, sizeof *copy));
        *copy = *from->statements[i];
        copy->uses = gantry_flow_allocate(flow, copy->use_count, sizeof *copy->uses);
        for (uint32_t j = 0; j < copy->use_count; j++) {
            copy->uses[j] = from->statements[i]->uses[j];
            if (names[copy->uses[j].variable]) copy->uses[j].variable = names[copy->uses[j].variable];
        }
        uint32_t target = copy->step.target;
        if (target && !names[target]) names[target] = gantry_flow_add_variable(flow, flow->variables[target].type);
        copy->step.target = names[target];
    }
}

/* What reads the counter outside the loop does so before it. */
static void rename_first_value(const strided *self, uint32_t first) {
    const gantry_flow *flow = self->flow;
    self->start->step.target = first;
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++) {
        for (uint32_t i = 0; i < (*block)->count && !is_within(self->range, *block); i++) {
            const gantry_flow_statement *statement = (*block)->statements[i];
            for (uint32_t j = 0; j < statement->use_count; j++)
                if (statement->uses[j].variable == self->counter) statement->uses[j].variable = first;
        }
    }
}

/* Gives a block to go just before the head, which goes on to it unless `first` and the offset overflow. `distance` is
 * the offset in 64 bits. */
static gantry_flow_block *add_overflow_test(const strided *self, uint32_t first, uint32_t distance) {
    gantry_flow *flow = self->flow;
    gantry_flow_type wide = flow->variables[distance].type;
    gantry_flow_block *test = gantry_flow_insert_block(flow, self->range.head->index);
    uint32_t own = gantry_flow_add_variable(flow, wide), most = gantry_flow_add_variable(flow, wide),
             fits = gantry_flow_add_variable(flow, wide);
    const char *limit = flow->variables[first].type.is_signed ? "0x7fffffffL" : "0xffffffffL";
    append_step(flow, test, own, gantry_flow_format(flow, "$%u;", first))->step.operation = GANTRY_FLOW_WIDEN;
    append_step(flow, test, most, gantry_flow_format(flow, "%s - $%u*-1;", limit, distance));
    append_step(flow, test, fits, gantry_flow_format(flow, "$%u; <= $%u;", own, most))->step.operation =
        GANTRY_FLOW_LESS_OR_EQUAL;
    append_step(flow, test, GANTRY_FLOW_NONE, gantry_flow_format(flow, "$%u;", fits))->ends_block = true;
    test->next[0] = self->range.head;
    test->next[1] = self->range.latch;
    return test;
}

static void turn(const strided *self) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *head = self->range.head, *latch = self->range.latch, *exit = head->next[1], step = *latch;
    gantry_flow_type type = flow->variables[self->counter].type;
    uint32_t first = gantry_flow_add_variable(flow, type), offset = gantry_flow_add_variable(flow, type),
             any = gantry_flow_add_variable(flow, type);
    flow->variables[any].is_flag = true;
    rename_first_value(self, first);
    append_step(flow, self->before, offset, "0");
    uint32_t distance = gantry_flow_add_variable(flow, flow->variables[GANTRY_FLOW_X].type);
    append_step(flow, self->before, distance, "0");

    gantry_flow_block *top = gantry_flow_insert_block(flow, head->index),
                      *taken = gantry_flow_insert_block(flow, head->index + 1);
    append_step(flow, top, any, "0");
    append_step(flow, top, self->counter,
                gantry_flow_format(flow, "(%s)((uint64_t)$%u; + (uint64_t)$%u;)", type.name, first, offset));
    append_copy(self, top, head, first);
    append_step(flow, taken, any, "1");
    latch->statements = NULL;
    latch->count = 0;
    append_copy(self, latch, &step, offset);
    append_step(
        flow, latch, distance,
        gantry_flow_format(flow, "$%u; + (int32_t)((uint32_t)$%u; - (uint32_t)$%u;)", distance, offset, distance));
    append_step(flow, latch, GANTRY_FLOW_NONE, gantry_flow_format(flow, "$%u;", any))->ends_block = true;

    self->before->next[0] = latch->next[0] = top;
    top->next[0] = type.bits == 32 ? add_overflow_test(self, first, distance) : head;
    taken->next[0] = head->next[0];
    head->next[0] = taken;
    top->next[1] = head->next[1] = latch;
    latch->next[1] = exit;
}

/* A while loop has its step at the end of its body, from where this moves it to an empty latch. */
static bool move_step(gantry_flow *flow, loop range) {
    gantry_flow_block *latch = range.latch;
    if (!latch->diverges || latch->count || latch == range.head) return false;
    gantry_flow_block *body = flow->blocks[latch->index - 1];
    for (gantry_flow_block **block = flow->blocks; block < flow->blocks + flow->block_count; block++)
        if ((*block)->next[1] == latch || ((*block)->next[0] == latch) != (*block == body)) return false;
    uint32_t first = body->count;
    while (first && body->statements[first - 1]->step.operation != GANTRY_FLOW_OPAQUE &&
           (first == body->count || flow->variables[body->statements[first - 1]->step.target].definition))
        first--;
    for (uint32_t i = first; i < body->count; i++) append(flow, latch, body->statements[i]);
    body->count = first;
    return latch->count;
}

bool gantry_flow_turn_strided_loops(gantry_flow *flow) {
    strided *found = NULL;
    uint32_t count = 0;
    bool has_moved = false;
    for (uint32_t i = 0; i < flow->block_count; i++) {
        strided candidate = {.flow = flow};
        if (!find_loop(flow, flow->blocks[i], &candidate.range)) continue;
        has_moved |= move_step(flow, candidate.range);
        if (is_strided(&candidate)) GANTRY_FLOW_APPEND(flow, found, count, candidate);
    }
    for (uint32_t i = 0; i < count; i++) turn(&found[i]);
    return count || has_moved;
}
