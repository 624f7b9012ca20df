/* An item's place, and the functions that take it. Each collective is one of those in dialects/cpu/collectives.h; a
 * kernel that calls one which isn't known here runs as fibers. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/dialects/cpu/abi.h"
#include "language/splitting/describer.h"

/* ---- Places ------------------------------------------------------------------------------------------------------ */

static gantry_term *uniform(gantry_describer *self, gantry_basic basic, const char *text) {
    gantry_c_type type = gantry_describer_basic(self, basic);
    uint32_t variable = gantry_describer_add_variable(self, type);
    gantry_flow_add(self->flow, (gantry_flow_step){variable, text, .operation = GANTRY_FLOW_LINEAR});
    return gantry_term_variable(self, type, variable);
}

static gantry_term *number(gantry_describer *self, uint64_t value) {
    return gantry_term_constant(self, gantry_describer_basic(self, GANTRY_BASIC_UINT), value);
}

static gantry_term *side(gantry_describer *self, uint32_t dimension) {
    static const char *const names[] = {"(uint32_t)gantry_width", "(uint32_t)gantry_height", "(uint32_t)gantry_depth"};
    uint32_t required = self->kernel->required_group_size[dimension];
    return required ? number(self, required) : uniform(self, GANTRY_BASIC_UINT, names[dimension]);
}

static gantry_term *place(gantry_describer *self, uint32_t dimension, gantry_basic basic) {
    gantry_c_type type = gantry_describer_basic(self, GANTRY_BASIC_LONG);
    bool is_flat = self->kernel->required_group_size[dimension] == 1;
    return gantry_term_convert(
        self, is_flat ? number(self, 0) : gantry_term_variable(self, type, GANTRY_FLOW_X + dimension), basic);
}

static gantry_term *rank(gantry_describer *self) {
    gantry_term *rank = place(self, 2, GANTRY_BASIC_UINT);
    for (uint32_t d = 2; d-- > 0;)
        rank = gantry_term_apply(self, '+', gantry_term_apply(self, '*', rank, side(self, d)),
                                 place(self, d, GANTRY_BASIC_UINT));
    return rank;
}

static gantry_term *lane(gantry_describer *self) {
    return gantry_term_apply(self, '%', rank(self), number(self, self->sub_group_size));
}

static gantry_term *describe_field(gantry_describer *self, uint32_t field, uint32_t d) {
    static const char *const wide[] = {"grid->offset", "grid->size", "id", "grid->group_count"};
    if (field >= GANTRY_COUNT_OF(wide))
        return field == GANTRY_COUNT_OF(wide) ? place(self, d, GANTRY_BASIC_UINT) : side(self, d);
    gantry_term *own = uniform(self, GANTRY_BASIC_ULONG,
                               gantry_flow_format(self->flow, "gantry_group->%s[%" PRIu32 "]", wide[field], d));
    if (field) return own;
    gantry_term *before = gantry_term_apply(self, '*', describe_field(self, 2, d),
                                            gantry_term_convert(self, side(self, d), GANTRY_BASIC_ULONG));
    return gantry_term_apply(self, '+', gantry_term_apply(self, '+', own, before), place(self, d, GANTRY_BASIC_ULONG));
}

/* In a range kernel, the group's id is that of its first item. */
static gantry_term *describe_range_field(gantry_describer *self, uint32_t field, uint32_t d) {
    if (field) return describe_field(self, field, d);
    return d == 2 ? describe_field(self, 2, d)
                  : gantry_term_apply(
                        self, '+', describe_field(self, 2, d),
                        gantry_term_convert(self,
                                            gantry_term_variable(self, gantry_describer_basic(self, GANTRY_BASIC_LONG),
                                                                 GANTRY_FLOW_X + d),
                                            GANTRY_BASIC_ULONG));
}

gantry_term *gantry_describe_item(gantry_describer *self, gantry_c_type type) {
    enum { FIELDS = 6, RANGE_FIELDS = 2 };
    bool is_range = self->kernel->kind == GANTRY_KERNEL_RANGE;
    gantry_term *fields[FIELDS], *values[3];
    gantry_expression model = {.kind = GANTRY_EXPRESSION_AGGREGATE, .at = self->function->name};
    for (uint32_t field = 0; field < (is_range ? RANGE_FIELDS : FIELDS); field++) {
        for (uint32_t d = 0; d < 3; d++) values[d] = (is_range ? describe_range_field : describe_field)(self, field, d);
        model.type = type.bare->members[field].type;
        fields[field] = gantry_term_copy(self, &model, values, 3);
    }
    model.type = gantry_type_unqualified(type);
    return gantry_term_copy(self, &model, fields, is_range ? RANGE_FIELDS : FIELDS);
}

/* Gives NULL for a function that waits. */
static gantry_term *describe_query(gantry_describer *self, const gantry_expression *call) {
    const char *stem = call->function->row->stem;
    uint32_t lanes = self->sub_group_size;
    uint64_t local_bytes = gantry_round_up(self->kernel->local_variable_bytes, GANTRY_CPU_SCRATCH_ALIGNMENT);
    if (strcmp(stem, "sub_group_size") == 0) return number(self, lanes);
    if (strcmp(stem, "sub_group_lane") == 0) return lane(self);
    if (strcmp(stem, "sub_group_id") == 0) return gantry_term_apply(self, '/', rank(self), number(self, lanes));
    if (strcmp(stem, "sub_group_count") == 0)
        return uniform(self, GANTRY_BASIC_UINT, "(uint32_t)((gantry_items - 1) / gantry_lanes + 1)");
    if (strcmp(stem, "scratch_size") == 0)
        return uniform(self, GANTRY_BASIC_ULONG,
                       gantry_flow_format(self->flow, "gantry_group->grid->scratch_bytes - %" PRIu64 "u", local_bytes));
    if (strcmp(stem, "scratch") != 0) return NULL;
    uint32_t scratch = gantry_describer_add_variable(self, call->type);
    gantry_flow_add(
        self->flow,
        (gantry_flow_step){scratch,
                           gantry_flow_format(self->flow, "(char *)gantry_group->scratch + %" PRIu64, local_bytes),
                           .operation = GANTRY_FLOW_CHEAP});
    return gantry_term_variable(self, call->type, scratch);
}

/* ---- Collectives ------------------------------------------------------------------------------------------------- */

typedef struct collective {
    gantry_describer *self;
    gantry_flow_scope scope;
    const gantry_expression *call;
} collective;

static uint32_t bring(gantry_describer *self, const gantry_term *value) {
    uint32_t variable = gantry_describer_add_variable(self, value->type);
    gantry_term_store(self, variable, value);
    return variable;
}

/* `method` is such as "reduce_add". */
static gantry_term *meet(const collective *own, const char *method, const gantry_term *value,
                         const gantry_term *source) {
    gantry_describer *self = own->self;
    const char *suffix = value->type.bare->suffix,
               *reduces = strncmp(method, "reduce_", strlen("reduce_")) == 0 ? method + strlen("reduce_") : NULL;
    gantry_flow_wait wait = {.scope = own->scope,
                             .function = gantry_flow_format(self->flow, "gantry_all_%s_%s", method, suffix),
                             .combine =
                                 reduces ? gantry_flow_format(self->flow, "gantry_cpu_%s_%s", reduces, suffix) : NULL,
                             .value = bring(self, value),
                             .lane = source ? bring(self, source) : GANTRY_FLOW_NONE,
                             .result = gantry_describer_add_variable(self, value->type)};
    gantry_flow_add_wait(self->flow, wait);
    return gantry_term_variable(self, value->type, wait.result);
}

static gantry_term *format_term(gantry_describer *self, gantry_basic basic, const char *format,
                                const gantry_term *first, const gantry_term *second) {
    const char *texts[] = {gantry_term_text(self, first), second ? gantry_term_text(self, second) : ""};
    return gantry_term_spelled(self, gantry_describer_basic(self, basic),
                               gantry_flow_format(self->flow, format, texts[0], texts[1]));
}

/* One past the last lane stands for any that doesn't exist. */
static gantry_term *describe_shuffle(const collective *own, const char *way, gantry_term *value, gantry_term *by) {
    gantry_describer *self = own->self;
    if (strcmp(way, "_xor") == 0) return meet(own, "shuffle", value, gantry_term_apply(self, '^', lane(self), by));
    if (!*way) return meet(own, "shuffle", value, by);
    by = gantry_term_settle(
        self, format_term(self, GANTRY_BASIC_UINT, "gantry_min_u32(%s, (uint32_t)gantry_lanes)%s", by, NULL));
    return meet(own, "shuffle", value, gantry_term_apply(self, strcmp(way, "_up") == 0 ? '-' : '+', lane(self), by));
}

static gantry_term *describe_vote(const collective *own, const char *kind, const gantry_term *vote) {
    gantry_describer *self = own->self;
    if (strcmp(kind, "ballot") == 0)
        return meet(own, "reduce_add", format_term(self, GANTRY_BASIC_ULONG, "((uint64_t)%s << %s)", vote, lane(self)),
                    NULL);
    gantry_term *result = meet(own, strcmp(kind, "any") == 0 ? "reduce_max" : "reduce_min",
                               format_term(self, GANTRY_BASIC_UINT, "((uint32_t)%s%s)", vote, NULL), NULL);
    return format_term(self, GANTRY_BASIC_BOOL, "(%s != 0%s)", result, NULL);
}

/* It is a reduction of each element in turn. An array that is named outright needs no address. */
static void describe_each(const collective *own) {
    gantry_describer *self = own->self;
    gantry_flow *flow = self->flow;
    gantry_expression *values = own->call->operands[1];
    while (values->kind == GANTRY_EXPRESSION_CONVERSION &&
           gantry_type_has(values->operands[0]->type, GANTRY_SHAPE_POINTER) &&
           values->operands[0]->type.bare->target.bare == values->type.bare->target.bare)
        values = values->operands[0];
    gantry_c_type type = values->type.bare->target;
    gantry_expression *count = own->call->operands[2], *operands[2],
                      element = {.kind = GANTRY_EXPRESSION_INDEX,
                                 .count = 2,
                                 .type = type,
                                 .at = values->at,
                                 .operands = operands};
    if (values->kind == GANTRY_EXPRESSION_ADDRESS && values->operands[0]->kind == GANTRY_EXPRESSION_NAME &&
        gantry_type_has(values->operands[0]->type, GANTRY_SHAPE_ARRAY) && count->kind == GANTRY_EXPRESSION_CONSTANT &&
        count->bits <= gantry_min(values->operands[0]->type.bare->count, 8)) {
        operands[0] = values->operands[0];
        for (uint64_t i = 0; i < count->bits; i++) {
            operands[1] = number(self, i);
            gantry_describe_store(self, &element, meet(own, "reduce_add", gantry_describe_value(self, &element), NULL));
        }
        return;
    }
    gantry_term *pointer = gantry_term_settle(self, gantry_describe_value(self, values)),
                *total = gantry_term_settle(self, gantry_describe_value(self, count));
    gantry_term *index = gantry_term_variable(self, count->type, bring(self, number(self, 0)));
    gantry_flow_block *head = gantry_flow_make_block(flow), *body = gantry_flow_make_block(flow),
                      *end = gantry_flow_make_block(flow);
    gantry_flow_begin(flow, head);
    gantry_flow_branch(flow, gantry_term_number(gantry_term_apply(self, '<', index, total)), body, end);
    gantry_flow_begin(flow, body);
    gantry_term *place = gantry_term_copy(self, &element, (gantry_term *[]){pointer, index}, 2);
    place->effects = GANTRY_FLOW_LOADS;
    const char *sum = gantry_term_text(self, meet(own, "reduce_add", place, NULL));
    gantry_flow_add(flow,
                    (gantry_flow_step){.text = gantry_flow_format(flow, "%s = %s", gantry_term_text(self, place), sum),
                                       .effects = GANTRY_FLOW_STORES});
    gantry_term_store(self, gantry_term_number(index), gantry_term_apply(self, '+', index, number(self, 1)));
    gantry_flow_jump(flow, head);
    gantry_flow_begin(flow, end);
}

static gantry_term *describe_argument(const collective *own, uint32_t index) {
    return gantry_term_settle(own->self, gantry_describe_value(own->self, own->call->operands[index]));
}

static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

gantry_term *gantry_describe_collective(gantry_describer *self, const gantry_expression *call) {
    static const char *const scopes[] = {
        [GANTRY_FLOW_SUB_GROUP] = "sub_group_", [GANTRY_FLOW_GROUP] = "group_", [GANTRY_FLOW_GRID] = "grid_"};
    gantry_describe_effect(self, call->operands[0]);
    gantry_term *answer = describe_query(self, call);
    if (answer) return answer;
    collective own = {self, GANTRY_FLOW_SUB_GROUP, call};
    const char *kind;
    while (!(kind = after(call->function->row->stem, scopes[own.scope])) && own.scope < GANTRY_FLOW_GRID) own.scope++;
    if (!kind) kind = "";
    if (strcmp(kind, "barrier") == 0) gantry_flow_add_wait(self->flow, (gantry_flow_wait){.scope = own.scope});
    if (strcmp(kind, "reduce_add_each") == 0) describe_each(&own);
    if (strcmp(kind, "barrier") == 0 || strcmp(kind, "reduce_add_each") == 0)
        return gantry_term_spelled(self, call->type, "(void)0");

    if (after(kind, "reduce_") || after(kind, "scan_") || after(kind, "exclusive_scan_"))
        return meet(&own, kind, describe_argument(&own, 1), NULL);
    if (strcmp(kind, "any") == 0 || strcmp(kind, "all") == 0 || strcmp(kind, "ballot") == 0)
        return describe_vote(&own, kind, describe_argument(&own, 1));
    const char *way = strcmp(kind, "broadcast") == 0 ? "" : after(kind, "shuffle");
    if (!way) gantry_flow_decline(self->flow, "it calls a collective that has no form for whole groups");
    gantry_term *value = describe_argument(&own, 1);
    return describe_shuffle(&own, way, value, describe_argument(&own, 2));
}
