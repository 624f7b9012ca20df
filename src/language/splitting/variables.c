/* An item's own variables, and other objects.
 *
 * A small array or struct is taken apart into one of the flow's variables for each number or pointer, so that some of
 * those may be uniform, and all can be vectorised. If that turns out not to do, the description starts again. */
#include <inttypes.h>

#include "language/splitting/describer.h"

enum { MAX_PIECES = 64 };

typedef struct piece {
    uint64_t offset;
    uint32_t variable;
} piece;

typedef struct gantry_binding {
    gantry_term *constant; /* that it is for now, or NULL */
    uint32_t whole;        /* unless it is in pieces */
    uint32_t count;
    piece pieces[];
} binding;

static bool is_aggregate(gantry_c_type type) {
    return type.bare->shape >= GANTRY_SHAPE_ARRAY;
}

static uint64_t count_pieces(gantry_c_type type) {
    const gantry_bare_type *bare = type.bare;
    if (type.qualifiers & GANTRY_VOLATILE || bare->has_bit_field || !bare->size ||
        bare->size > MAX_PIECES * sizeof(uint64_t) || gantry_type_is_record(type, GANTRY_RECORD_UNION))
        return MAX_PIECES + 1;
    if (bare->shape == GANTRY_SHAPE_ARRAY) return bare->count * count_pieces(bare->target);
    uint64_t count = bare->shape == GANTRY_SHAPE_RECORD ? 0 : 1;
    for (uint32_t i = 0; i < bare->member_count && count <= MAX_PIECES; i++)
        count += count_pieces(bare->members[i].type);
    return count;
}

static binding *find_binding(gantry_describer *self, gantry_symbol *variable) {
    if (variable->description == self->writer->description) return variable->binding;
    uint64_t count = variable->keeping == GANTRY_KEPT_IN_PIECES ? count_pieces(variable->type) : MAX_PIECES + 1;
    variable->description = self->writer->description;
    variable->binding =
        gantry_flow_allocate(self->flow, 1, sizeof(binding) + (count <= MAX_PIECES ? count : 0) * sizeof(piece));
    if (count <= MAX_PIECES) return variable->binding;
    gantry_flow_type type = gantry_describe_type(self, variable->type);
    type.is_addressed = variable->keeping == GANTRY_KEPT_IN_MEMORY || variable->type.qualifiers & GANTRY_VOLATILE;
    type.alignment = type.is_addressed ? (uint32_t)gantry_variable_alignment(variable) : 0;
    if (variable->type.qualifiers & GANTRY_VOLATILE)
        type.name = gantry_flow_format(self->flow, "volatile %s", type.name);
    variable->binding->whole = gantry_flow_add_variable(self->flow, type);
    return variable->binding;
}

static void require_keeping(gantry_describer *self, gantry_symbol *variable, gantry_keeping keeping) {
    if (variable->keeping >= keeping) return;
    variable->keeping = keeping;
    self->must_restart = true;
}

void gantry_describer_pin(gantry_describer *self, gantry_symbol *variable, gantry_term *constant) {
    find_binding(self, variable)->constant = constant;
}

/* ---- Pieces ------------------------------------------------------------------------------------------------------ */

/* A part of a variable that is in pieces. */
typedef struct part {
    binding *of;
    gantry_c_type type;
    uint64_t offset;
} part;

static uint32_t count_within(gantry_c_type type) {
    return gantry_type_has(type, GANTRY_SHAPE_ARRAY) ? (uint32_t)type.bare->count : type.bare->member_count;
}

static part part_within(part whole, uint32_t index) {
    const gantry_bare_type *bare = whole.type.bare;
    if (bare->shape == GANTRY_SHAPE_ARRAY)
        return (part){whole.of, bare->target, whole.offset + index * bare->target.bare->size};
    return (part){whole.of, bare->members[index].type, whole.offset + bare->members[index].offset};
}

static uint32_t find_piece(gantry_describer *self, part scalar) {
    piece *found = scalar.of->pieces;
    while (found < scalar.of->pieces + scalar.of->count && found->offset != scalar.offset) found++;
    if (found == scalar.of->pieces + scalar.of->count)
        scalar.of->pieces[scalar.of->count++] =
            (piece){scalar.offset, gantry_describer_add_variable(self, scalar.type)};
    return found->variable;
}

static gantry_term *read_part(gantry_describer *self, part whole) {
    if (!is_aggregate(whole.type)) return gantry_term_variable(self, whole.type, find_piece(self, whole));
    gantry_term *values[MAX_PIECES];
    for (uint32_t i = 0; i < count_within(whole.type); i++) values[i] = read_part(self, part_within(whole, i));
    gantry_expression model = {
        .kind = GANTRY_EXPRESSION_AGGREGATE, .type = gantry_type_unqualified(whole.type), .at = self->function->name};
    return gantry_term_copy(self, &model, values, count_within(whole.type));
}

/* The value in pieces, each of which has been settled, since one may be read from another that is about to be set. */
static gantry_term *take_apart(gantry_describer *self, gantry_c_type type, const gantry_term *value) {
    if (!is_aggregate(type)) return value ? gantry_term_settle(self, value) : gantry_term_constant(self, type, 0);
    bool is_listed = !value || value->kind == GANTRY_EXPRESSION_AGGREGATE;
    bool is_object = value && value->kind >= GANTRY_EXPRESSION_NAME && value->kind <= GANTRY_EXPRESSION_DEREFERENCE;
    gantry_term *values[MAX_PIECES], *whole = is_listed   ? NULL
                                              : is_object ? (gantry_term *)value
                                                          : gantry_term_settle(self, value);
    for (uint32_t i = 0; i < count_within(type); i++) {
        gantry_expression model = {.kind = GANTRY_EXPRESSION_INDEX,
                                   .type = part_within((part){.type = type}, i).type,
                                   .at = self->function->name};
        if (gantry_type_has(type, GANTRY_SHAPE_RECORD))
            model.kind = GANTRY_EXPRESSION_MEMBER, model.member = &type.bare->members[i];
        gantry_term *operands[] = {whole,
                                   gantry_term_constant(self, gantry_describer_basic(self, GANTRY_BASIC_INT), i)};
        values[i] = take_apart(self, model.type,
                               whole ? gantry_term_copy(self, &model, operands, model.member ? 1 : 2)
                               : value && i < value->count ? value->operands[i]
                                                           : NULL);
    }
    return gantry_term_copy(self, &(gantry_expression){.kind = GANTRY_EXPRESSION_AGGREGATE, .type = type}, values,
                            count_within(type));
}

/* With no value, it is left with one that nothing depends on. */
static void write_pieces(gantry_describer *self, part whole, const gantry_term *pieces) {
    if (is_aggregate(whole.type)) {
        for (uint32_t i = 0; i < count_within(whole.type); i++)
            write_pieces(self, part_within(whole, i), pieces ? pieces->operands[i] : NULL);
    } else if (pieces) {
        gantry_term_store(self, find_piece(self, whole), pieces);
    } else {
        gantry_flow_add(self->flow, (gantry_flow_step){.target = find_piece(self, whole)});
    }
}

static void write_part(gantry_describer *self, part whole, const gantry_term *value) {
    write_pieces(self, whole, value && is_aggregate(whole.type) ? take_apart(self, whole.type, value) : value);
}

/* ---- Objects ----------------------------------------------------------------------------------------------------- */

static gantry_symbol *find_private(const gantry_expression *object) {
    gantry_symbol *variable = gantry_expression_variable(object);
    return variable && variable->kind <= GANTRY_SYMBOL_TEMPORARY ? variable : NULL;
}

/* For an object within a variable that is in pieces. An index that isn't constant is taken for 0, to be done again. */
static part locate(gantry_describer *self, const gantry_expression *object) {
    if (object->kind == GANTRY_EXPRESSION_NAME) return (part){find_binding(self, object->symbol), object->type, 0};
    part whole = locate(self, object->operands[0]);
    if (object->kind == GANTRY_EXPRESSION_MEMBER)
        return (part){whole.of, object->type, whole.offset + object->member->offset};
    const gantry_term *index = gantry_describe_value(self, object->operands[1]);
    if (index->kind == GANTRY_EXPRESSION_CONSTANT && index->bits < whole.type.bare->count)
        return part_within(whole, (uint32_t)index->bits);
    require_keeping(self, find_private(object), GANTRY_KEPT_WHOLE);
    return part_within(whole, 0);
}

/* Its effects are only those of finding it. */
static gantry_term *find_object(gantry_describer *self, const gantry_expression *object, gantry_purpose purpose) {
    gantry_term *operands[2] = {NULL};
    const gantry_expression *base = object->count ? object->operands[0] : NULL;
    switch (object->kind) {
    case GANTRY_EXPRESSION_NAME:
        if (!find_private(object)) return gantry_term_copy(self, object, NULL, 0);
        return gantry_term_spelled(self, object->type,
                                   gantry_flow_format(self->flow, "$%" PRIu32 "%s;",
                                                      find_binding(self, object->symbol)->whole,
                                                      purpose == GANTRY_FOR_STORING ? "=" : ""));
    case GANTRY_EXPRESSION_MEMBER:
    case GANTRY_EXPRESSION_INDEX:
    case GANTRY_EXPRESSION_DEREFERENCE:
        operands[0] = gantry_type_has(base->type, GANTRY_SHAPE_POINTER)
                          ? gantry_term_isolate(self, gantry_describe_value(self, base))
                          : find_object(self, base, purpose);
        if (object->count > 1)
            operands[1] = gantry_term_index(self, gantry_describe_value(self, object->operands[1]), object->type.space);
        return gantry_term_copy(self, object, operands, object->count);
    default: return gantry_describe_value(self, object);
    }
}

/* Whether it is part of an array that is a value, which a compiler may have to put in memory. */
static bool is_indexed(const gantry_expression *object) {
    while (object->kind == GANTRY_EXPRESSION_MEMBER) object = object->operands[0];
    return object->kind == GANTRY_EXPRESSION_INDEX;
}

static uint8_t find_effects(const gantry_expression *object, uint8_t access) {
    const gantry_expression *root = gantry_expression_root(object);
    const gantry_symbol *variable = gantry_expression_variable(object);
    if (object->type.qualifiers & GANTRY_VOLATILE) return GANTRY_FLOW_ACTS;
    if (variable && variable->kind <= GANTRY_SYMBOL_TEMPORARY)
        return variable->keeping == GANTRY_KEPT_IN_MEMORY ? access : 0;
    return variable || root->kind == GANTRY_EXPRESSION_INDEX || root->kind == GANTRY_EXPRESSION_DEREFERENCE ? access
           : is_indexed(object) ? GANTRY_FLOW_OWNS_MEMORY
                                : 0;
}

gantry_term *gantry_describe_object(gantry_describer *self, const gantry_expression *object, gantry_purpose purpose) {
    gantry_symbol *variable = find_private(object);
    const binding *bound = variable ? find_binding(self, variable) : NULL;
    if (variable && purpose == GANTRY_FOR_ADDRESS) require_keeping(self, variable, GANTRY_KEPT_IN_MEMORY);
    if (bound && bound->constant) return bound->constant;
    if (bound && !bound->whole) return read_part(self, locate(self, object));
    gantry_term *term = find_object(self, object, purpose);
    if (purpose != GANTRY_FOR_ADDRESS)
        term->effects |= find_effects(object, purpose == GANTRY_FOR_VALUE ? GANTRY_FLOW_LOADS : GANTRY_FLOW_STORES);
    if (purpose == GANTRY_FOR_STORING && term->effects & GANTRY_FLOW_STORES && object->kind == GANTRY_EXPRESSION_MEMBER)
        term->effects |= GANTRY_FLOW_LEAVES_GAPS;
    return term;
}

void gantry_describe_store(gantry_describer *self, const gantry_expression *object, gantry_term *value) {
    gantry_symbol *variable = find_private(object);
    const binding *bound = variable ? find_binding(self, variable) : NULL;
    if (bound && !bound->whole) {
        write_part(self, locate(self, object), value);
        return;
    }
    gantry_term *operands[] = {gantry_describe_object(self, object, GANTRY_FOR_STORING), value};
    gantry_expression model = {.kind = GANTRY_EXPRESSION_ASSIGNMENT, .type = value->type, .at = object->at};
    if (object->kind == GANTRY_EXPRESSION_NAME && bound && !operands[0]->effects)
        gantry_term_store(self, bound->whole, value);
    else
        gantry_term_store(self, GANTRY_FLOW_NONE, gantry_term_copy(self, &model, operands, 2));
}

void gantry_describe_declaration(gantry_describer *self, gantry_symbol *variable, const gantry_term *value) {
    binding *bound = find_binding(self, variable);
    bool is_steady = !variable->is_assigned && !variable->is_addressed && !variable->is_bypassed && !bound->whole;
    bound->constant =
        is_steady && value && value->kind == GANTRY_EXPRESSION_CONSTANT ? gantry_term_copy(self, value, NULL, 0) : NULL;
    if (!bound->whole) {
        if (!bound->constant) write_part(self, (part){bound, variable->type, 0}, value);
        return;
    }
    gantry_expression name = {
        .kind = GANTRY_EXPRESSION_NAME, .type = variable->type, .at = variable->name, .symbol = variable};
    if (value && !gantry_type_has(variable->type, GANTRY_SHAPE_ARRAY)) {
        gantry_describe_store(self, &name, (gantry_term *)value);
        return;
    }
    gantry_flow_add(self->flow, (gantry_flow_step){.target = bound->whole});
    if (!value) return;
    const char *text = gantry_flow_format(self->flow, "__builtin_memcpy((void *)$%" PRIu32 "=;, %s, %" PRIu64 ")",
                                          bound->whole, gantry_term_text(self, value), variable->type.bare->size);
    gantry_flow_add(self->flow, (gantry_flow_step){
                                    .text = text, .effects = value->effects | find_effects(&name, GANTRY_FLOW_STORES)});
}
