/* Turning strided loops inside out.
 *
 *     for (i = first; i < n; i += stride) body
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
 * An item that is done goes on counting, so that holds only while no counter can overflow. Once the offset nears that,
 * each item in turn runs the rest of the loop alone. */
#include <inttypes.h>

#include "flow/graph.h"

#define FORMAT(...) gantry_flow_format(flow, __VA_ARGS__)

typedef struct strided {
    gantry_flow *flow;
    gantry_flow_loop range;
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
    if (!head->next[1] || head->count < 2 || !gantry_flow_is_within(self->range, head->next[0]) ||
        gantry_flow_is_within(self->range, head->next[1]))
        return false;
    const gantry_flow_statement *test = head->statements[head->count - 2];
    if ((test->step.operation != GANTRY_FLOW_LESS && test->step.operation != GANTRY_FLOW_LESS_OR_EQUAL) ||
        head->statements[head->count - 1]->uses[0].variable != test->step.target ||
        !follow_counter(self, head, head->count - 2))
        return false;
    for (uint32_t i = 0; i + 2 < head->count; i++) {
        const gantry_flow_variable *sum = &flow->variables[head->statements[i]->step.target];
        if (sum->stamp == flow->stamp && sum->type.bits > flow->variables[self->counter].type.bits &&
            !head->statements[i]->step.is_copy)
            return false;
    }
    const gantry_flow_variable *bound = &flow->variables[test->uses[1].variable];
    return flow->variables[test->uses[0].variable].stamp == flow->stamp &&
           (!bound->varies || bound->written_stamp == flow->stamp);
}

/* There is one way in, from where the counter is first set, and one way out. Only the latch sets the counter again. */
static bool has_plain_shape(strided *self) {
    const gantry_flow *flow = self->flow;
    gantry_flow_loop range = self->range;
    uint32_t ways_in = 0, settings = 0;
    for (uint32_t at = 0; at < flow->block_count; at++) {
        gantry_flow_block *block = flow->blocks[at];
        bool is_inside = gantry_flow_is_within(range, block);
        for (int way = 0; way < (block->next[1] ? 2 : 1); way++) {
            if (is_inside && block != range.head &&
                (!gantry_flow_is_within(range, block->next[way]) ||
                 (block->next[way] == range.head && block != range.latch)))
                return false;
            if (!is_inside && gantry_flow_is_within(range, block->next[way])) ways_in++, self->before = block;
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
        for (uint32_t i = 0; i < (*block)->count && !gantry_flow_is_within(self->range, *block); i++) {
            const gantry_flow_statement *statement = (*block)->statements[i];
            for (uint32_t j = 0; j < statement->use_count; j++)
                if (statement->uses[j].variable == self->counter) statement->uses[j].variable = first;
        }
    }
}

/* The items that are taking the loop: `count` of them from `first`. Once that is one, each starts from the offset
 * `base`. */
typedef struct takers {
    uint32_t first, count, base;
} takers;

static uint32_t add_count(gantry_flow *flow, gantry_flow_block *block, gantry_flow_operation operation,
                          const char *text) {
    uint32_t count = gantry_flow_add_variable(flow, (gantry_flow_type){"uint64_t", .bits = 64});
    append_step(flow, block, count, text)->step.operation = operation;
    return count;
}

static void end_with_branch(gantry_flow *flow, gantry_flow_block *block, uint32_t condition, gantry_flow_block *yes,
                            gantry_flow_block *no) {
    append_step(flow, block, GANTRY_FLOW_NONE, FORMAT("$%u;", condition))->ends_block = true;
    block->next[0] = yes;
    block->next[1] = no;
}

static void test_taking(const strided *self, gantry_flow_block *test, takers now) {
    gantry_flow *flow = self->flow;
    uint32_t row =
        add_count(flow, test, GANTRY_FLOW_CHEAP,
                  FORMAT("(uint64_t)(($%d; * gantry_height + $%d;) * gantry_width)", GANTRY_FLOW_Z, GANTRY_FLOW_Y));
    uint32_t place = add_count(flow, test, GANTRY_FLOW_LINEAR,
                               FORMAT("(uint64_t)$%d; + $%u; - $%u*-1;", GANTRY_FLOW_X, row, now.first));
    end_with_branch(flow, test, add_count(flow, test, GANTRY_FLOW_LESS, FORMAT("$%u; < $%u;", place, now.count)),
                    self->range.head, self->range.latch);
}

/* A step at most doubles the offset, and adds it to values that are at most `bound`. */
static void watch_overflow(const strided *self, takers now, uint32_t offset, uint32_t bound) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *latch = self->range.latch;
    gantry_flow_type type = flow->variables[offset].type;
    uint64_t most = UINT64_MAX >> (64 - type.bits + (type.is_signed || flow->variables[bound].type.is_signed));
    uint32_t used = add_count(flow, latch, GANTRY_FLOW_CHEAP, FORMAT("$%u; > 0 ? (uint64_t)$%u; : 0", bound, bound));
    uint32_t room = add_count(flow, latch, GANTRY_FLOW_CHEAP,
                              FORMAT("$%u; < %" PRIu64 "u ? %" PRIu64 "u - $%u; : 0", used, most, most, used));
    append_step(flow, latch, now.base, FORMAT("$%u; == 1 ? $%u; : $%u;", now.count, now.base, offset))->step.operation =
        GANTRY_FLOW_CHEAP;
    append_step(flow, latch, now.count, FORMAT("(uint64_t)$%u; > $%u; / 2 ? 1 : $%u;", offset, room, now.count))
        ->step.operation = GANTRY_FLOW_CHEAP;
}

static void turn(const strided *self) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *head = self->range.head, *latch = self->range.latch, *exit = head->next[1], step = *latch;
    gantry_flow_type type = flow->variables[self->counter].type;
    uint32_t first = gantry_flow_add_variable(flow, type), offset = gantry_flow_add_variable(flow, type),
             any = gantry_flow_add_variable(flow, type);
    flow->variables[any].is_flag = true;
    rename_first_value(self, first);
    takers now = {.base = gantry_flow_add_variable(flow, type)};
    now.first = add_count(flow, self->before, GANTRY_FLOW_LINEAR, "0");
    now.count =
        add_count(flow, self->before, GANTRY_FLOW_LINEAR, "(uint64_t)(gantry_width * gantry_height * gantry_depth)");
    append_step(flow, self->before, offset, "0");
    append_step(flow, self->before, now.base, "0");

    gantry_flow_block *top = gantry_flow_insert_block(flow, head->index),
                      *test = gantry_flow_insert_block(flow, head->index),
                      *taken = gantry_flow_insert_block(flow, head->index + 1),
                      *next = gantry_flow_insert_block(flow, latch->index + 1);
    append_step(flow, top, any, "0");
    append_step(flow, top, self->counter, FORMAT("(%s)((uint64_t)$%u; + (uint64_t)$%u;)", type.name, first, offset));
    append_copy(self, top, head, first);
    test_taking(self, test, now);
    append_step(flow, taken, any, "1");
    latch->statements = NULL;
    latch->count = 0;
    append_copy(self, latch, &step, offset);
    watch_overflow(self, now, offset, top->statements[top->count - 2]->uses[1].variable);
    end_with_branch(flow, latch, any, top, next);
    append_step(flow, next, now.first, FORMAT("$%u; + $%u;", now.first, now.count));
    append_step(flow, next, offset, FORMAT("$%u;", now.base));
    end_with_branch(flow, next,
                    add_count(flow, next, GANTRY_FLOW_CHEAP,
                              FORMAT("$%u; < (uint64_t)(gantry_width * gantry_height * gantry_depth)", now.first)),
                    top, exit);

    self->before->next[0] = top;
    top->next[0] = test;
    taken->next[0] = head->next[0];
    head->next[0] = taken;
    top->next[1] = head->next[1] = latch;
}

/* A while loop has its step at the end of its body, from where this moves it to an empty latch. */
static bool move_step(gantry_flow *flow, gantry_flow_loop range) {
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
        if (!gantry_flow_find_loop(flow, flow->blocks[i], &candidate.range)) continue;
        has_moved |= move_step(flow, candidate.range);
        if (is_strided(&candidate)) GANTRY_FLOW_APPEND(flow, found, count, candidate);
    }
    for (uint32_t i = 0; i < count; i++) turn(&found[i]);
    return count || has_moved;
}
