#include "language/splitting/describer.h"

/* A short loop is unrolled, so that its indices are constants, and its sums stay in registers. */
enum { MAX_TRIPS = 32, MAX_UNROLLED_WEIGHT = 600, MAX_TOTAL_UNROLLED_WEIGHT = 6000 };

/* A label or a case, and its block. */
typedef struct gantry_target {
    struct gantry_target *next;
    const gantry_statement *statement;
    gantry_flow_block *block;
} target;

static gantry_flow_block *find_target(gantry_describer *self, const gantry_statement *statement) {
    target *found = self->activation->targets;
    while (found && found->statement != statement) found = found->next;
    if (found) return found->block;
    found = gantry_flow_allocate(self->flow, 1, sizeof *found);
    *found = (target){self->activation->targets, statement, gantry_flow_make_block(self->flow)};
    return (self->activation->targets = found)->block;
}

/* ---- Choices ----------------------------------------------------------------------------------------------------- */

static void describe_if(gantry_describer *self, const gantry_statement *branch) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *end = gantry_flow_make_block(flow);
    for (; branch && branch->kind == GANTRY_STATEMENT_IF; branch = branch->otherwise) {
        gantry_flow_block *yes = gantry_flow_make_block(flow),
                          *no = branch->otherwise ? gantry_flow_make_block(flow) : end;
        gantry_describe_branch(self, branch->expression, yes, no);
        gantry_flow_begin(flow, yes);
        gantry_describe_statements(self, branch->body);
        gantry_flow_jump(flow, end);
        if (branch->otherwise) gantry_flow_begin(flow, no);
    }
    gantry_describe_statements(self, branch);
    gantry_flow_begin(flow, end);
}

/* Adds a test for each case among the statements, and notes the default. */
static void add_tests(gantry_describer *self, gantry_term *value, const gantry_statement *statement,
                      gantry_flow_block **otherwise) {
    for (; statement; statement = statement->next) {
        for (const gantry_statement *part = statement; part && part->kind != GANTRY_STATEMENT_SWITCH;
             part = part->otherwise)
            add_tests(self, value, part->body, otherwise);
        if (statement->kind != GANTRY_STATEMENT_CASE) continue;
        if (!statement->expression) {
            *otherwise = find_target(self, statement);
            continue;
        }
        gantry_flow_block *next = gantry_flow_make_block(self->flow);
        gantry_term *matches =
            gantry_term_apply(self, GANTRY_WORD_EQUAL, value, gantry_describe_value(self, statement->expression));
        gantry_flow_branch(self->flow, gantry_term_number(matches), find_target(self, statement), next);
        gantry_flow_begin(self->flow, next);
    }
}

static void describe_switch(gantry_describer *self, const gantry_statement *choice) {
    gantry_activation *activation = self->activation;
    gantry_flow_block *outer = activation->after_break, *end = gantry_flow_make_block(self->flow), *otherwise = end;
    uint32_t value = gantry_describer_add_variable(self, choice->expression->type);
    gantry_term_store(self, value, gantry_describe_value(self, choice->expression));
    add_tests(self, gantry_term_variable(self, choice->expression->type, value), choice->body, &otherwise);
    gantry_flow_jump(self->flow, otherwise);
    activation->after_break = end;
    gantry_describe_statements(self, choice->body);
    activation->after_break = outer;
    gantry_flow_begin(self->flow, end);
}

/* ---- Loops ------------------------------------------------------------------------------------------------------- */

static void describe_loop_body(gantry_describer *self, const gantry_statement *loop, gantry_flow_block *end) {
    gantry_activation *activation = self->activation, outer = *activation;
    activation->after_break = end;
    activation->after_continue = gantry_flow_make_block(self->flow);
    gantry_describe_statements(self, loop->body);
    gantry_flow_begin(self->flow, activation->after_continue);
    activation->after_break = outer.after_break;
    activation->after_continue = outer.after_continue;
}

static void describe_loop(gantry_describer *self, const gantry_statement *loop) {
    gantry_flow *flow = self->flow;
    gantry_flow_block *head = gantry_flow_make_block(flow), *body = gantry_flow_make_block(flow),
                      *end = gantry_flow_make_block(flow);
    self->repeats++;
    gantry_flow_begin(flow, head);
    if (loop->kind == GANTRY_STATEMENT_LOOP && loop->expression)
        gantry_describe_branch(self, loop->expression, body, end);
    gantry_flow_begin(flow, body);
    describe_loop_body(self, loop, end);
    if (loop->step) gantry_describe_effect(self, loop->step);
    if (loop->kind == GANTRY_STATEMENT_DO) gantry_describe_branch(self, loop->expression, head, end);
    gantry_flow_jump(flow, head);
    gantry_flow_begin(flow, end);
    self->repeats--;
}

/* for (counter = first; ...; ..., update, ...) */
typedef struct counted {
    const gantry_statement *loop;
    gantry_symbol *counter;
    const gantry_expression *first, *update;
    gantry_expression *const *steps;
    uint32_t step_count;
} counted;

static gantry_symbol *find_assigned(const gantry_expression *expression) {
    return expression->kind == GANTRY_EXPRESSION_ASSIGNMENT && expression->operands[0]->kind == GANTRY_EXPRESSION_NAME
               ? expression->operands[0]->symbol
               : NULL;
}

/* `start` begins a block, which may be all of a for statement. */
static bool find_counted(const gantry_statement *start, counted *found) {
    if (!start || !start->next) return false;
    const gantry_statement *loop = start->next->is_pragma ? start->next->next : start->next;
    if (!loop || loop->kind != GANTRY_STATEMENT_LOOP || loop->next || !loop->expression || !loop->step) return false;
    bool has_several = loop->step->kind == GANTRY_EXPRESSION_SEQUENCE;
    *found = (counted){loop, .steps = has_several ? loop->step->operands : &loop->step,
                       .step_count = has_several ? loop->step->count : 1};
    if (start->kind == GANTRY_STATEMENT_DECLARATION) {
        found->counter = start->symbol;
        found->first = start->symbol->value;
    } else if (start->kind == GANTRY_STATEMENT_EXPRESSION && (found->counter = find_assigned(start->expression))) {
        found->first = start->expression->operands[1];
    }
    const gantry_symbol *counter = found->counter;
    for (uint32_t i = 0; found->first && i < found->step_count; i++)
        if (find_assigned(gantry_discard(found->steps[i])) == counter) found->update = gantry_discard(found->steps[i]);
    return found->update && counter->kind == GANTRY_SYMBOL_PRIVATE && !counter->is_addressed &&
           !counter->type.qualifiers && gantry_type_is_integer(counter->type) &&
           !((found->first->effects | loop->expression->effects | found->update->operands[1]->effects) &
             ~GANTRY_READS_VARIABLE);
}

/* Lists the values that the loop gives its counter. False if they aren't few, and constant. */
static bool count_trips(gantry_describer *self, const counted *own, gantry_term **values, uint32_t *trips) {
    values[0] = gantry_describe_value(self, own->first);
    for (*trips = 0; values[*trips]->kind == GANTRY_EXPRESSION_CONSTANT; ++*trips) {
        gantry_describer_pin(self, own->counter, values[*trips]);
        const gantry_term *goes_on = gantry_describe_value(self, own->loop->expression);
        if (goes_on->kind != GANTRY_EXPRESSION_CONSTANT || !goes_on->bits)
            return goes_on->kind == GANTRY_EXPRESSION_CONSTANT;
        if (*trips == MAX_TRIPS) return false;
        values[*trips + 1] = gantry_describe_value(self, own->update->operands[1]);
    }
    return false;
}

static uint64_t weigh_trip(const counted *own) {
    uint64_t weight = gantry_weigh(own->loop->body, own->counter);
    for (uint32_t i = 0; i < own->step_count; i++) {
        gantry_statement step = {.kind = GANTRY_STATEMENT_EXPRESSION, .expression = gantry_discard(own->steps[i])};
        if (step.expression != own->update) weight += gantry_weigh(&step, own->counter);
    }
    return weight;
}

/* The variable itself is for what follows the loop. */
static void set_counter(gantry_describer *self, const counted *own, gantry_term *value) {
    gantry_describe_store(self, own->update->operands[0], value);
    gantry_describer_pin(self, own->counter, value);
}

static bool unroll(gantry_describer *self, const gantry_statement *start) {
    counted own;
    if (!find_counted(start, &own)) return false;
    gantry_term *values[MAX_TRIPS + 1];
    uint32_t trips;
    uint64_t weight = count_trips(self, &own, values, &trips) ? (trips + !trips) * weigh_trip(&own) : GANTRY_UNCOPYABLE;
    gantry_describer_pin(self, own.counter, NULL);
    if (weight > MAX_UNROLLED_WEIGHT || self->unrolled_weight + weight > MAX_TOTAL_UNROLLED_WEIGHT) return false;
    self->unrolled_weight += (uint32_t)weight;
    gantry_flow_block *end = gantry_flow_make_block(self->flow);
    set_counter(self, &own, values[0]);
    for (uint32_t trip = 0; trip < trips; trip++) {
        describe_loop_body(self, own.loop, end);
        for (uint32_t i = 0; i < own.step_count; i++) {
            if (gantry_discard(own.steps[i]) == own.update)
                set_counter(self, &own, values[trip + 1]);
            else
                gantry_describe_effect(self, own.steps[i]);
        }
    }
    gantry_describer_pin(self, own.counter, NULL);
    gantry_flow_begin(self->flow, end);
    return true;
}

/* ---- Any statement ----------------------------------------------------------------------------------------------- */

static void describe_return(gantry_describer *self, const gantry_statement *statement) {
    const gantry_activation *activation = self->activation;
    if (activation->result)
        gantry_describe_declaration(self, activation->result, gantry_describe_value(self, statement->expression));
    else if (statement->expression)
        gantry_describe_effect(self, statement->expression);
    if (activation->end)
        gantry_flow_jump(self->flow, activation->end);
    else
        gantry_flow_return(self->flow);
}

static void describe_statement(gantry_describer *self, const gantry_statement *statement) {
    gantry_symbol *symbol = statement->symbol;
    switch (statement->kind) {
    case GANTRY_STATEMENT_BLOCK:
        if (!unroll(self, statement->body)) gantry_describe_statements(self, statement->body);
        break;
    case GANTRY_STATEMENT_DECLARATION:
        if (symbol->kind != GANTRY_SYMBOL_PRIVATE) break;
        gantry_describer_pin(self, symbol, NULL);
        gantry_describe_declaration(self, symbol, symbol->value ? gantry_describe_value(self, symbol->value) : NULL);
        break;
    case GANTRY_STATEMENT_IF: describe_if(self, statement); break;
    case GANTRY_STATEMENT_LOOP:
    case GANTRY_STATEMENT_DO: describe_loop(self, statement); break;
    case GANTRY_STATEMENT_SWITCH: describe_switch(self, statement); break;
    case GANTRY_STATEMENT_LABEL:
        self->repeats++; /* for good, as any later statement may jump back here */
        /* fall through */
    case GANTRY_STATEMENT_CASE: gantry_flow_begin(self->flow, find_target(self, statement)); break;
    case GANTRY_STATEMENT_GOTO: gantry_flow_jump(self->flow, find_target(self, symbol->definition)); break;
    case GANTRY_STATEMENT_BREAK: gantry_flow_jump(self->flow, self->activation->after_break); break;
    case GANTRY_STATEMENT_CONTINUE: gantry_flow_jump(self->flow, self->activation->after_continue); break;
    case GANTRY_STATEMENT_RETURN: describe_return(self, statement); break;
    default:
        if (!statement->is_pragma) gantry_describe_effect(self, statement->expression);
        break;
    }
}

void gantry_describe_statements(gantry_describer *self, const gantry_statement *statement) {
    gantry_describer_enter(self);
    for (; statement; statement = statement->next) describe_statement(self, statement);
    self->depth--;
}
