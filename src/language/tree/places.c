/* Objects, their parts and addresses, and storing to them. */
#include "language/tree/nodes.h"

static bool is_vendors(const gantry_expression *value) {
    return gantry_type_has(value->type, GANTRY_SHAPE_VENDORS);
}

static bool is_place(const gantry_expression *place) {
    int kind = gantry_expression_root(place)->kind;
    return kind == GANTRY_EXPRESSION_NAME || kind == GANTRY_EXPRESSION_DEREFERENCE || kind == GANTRY_EXPRESSION_INDEX ||
           is_vendors(place);
}

gantry_expression *gantry_make_object(gantry_parser *parser, gantry_expression *value) {
    if (!parser->place.function && !parser->place.is_unevaluated)
        return gantry_make_name(parser, value->at, gantry_parser_define_anonymous(parser, value, 0));
    if (gantry_type_has(value->type, GANTRY_SHAPE_ARRAY)) {
        gantry_c_type wrapper = gantry_make_record_type(parser, value->at, GANTRY_RECORD_STRUCT, &value->type, 1);
        return gantry_make_member(parser, value->at,
                                  gantry_make_object(parser, GANTRY_NODE(parser, AGGREGATE, value->at, wrapper, value)),
                                  wrapper.bare->members);
    }
    gantry_prologue prologue = {0};
    gantry_expression *address =
        gantry_make_address(parser, value->at, gantry_make_temporary(parser, &prologue, value));
    return gantry_make_dereference(parser, value->at, gantry_prologue_finish(parser, &prologue, address));
}

/* Gives a part of a value that is in no object, such as a compound literal's, one to be in. */
static gantry_expression *settle(gantry_parser *parser, gantry_expression *part) {
    if (is_place(part)) return part;
    if (gantry_expression_root(part) == part) return gantry_make_object(parser, part);
    gantry_expression *whole = settle(parser, part->operands[0]);
    return part->kind == GANTRY_EXPRESSION_MEMBER ? gantry_make_member(parser, part->at, whole, part->member)
                                                  : gantry_make_index(parser, part->at, whole, part->operands[1]);
}

static gantry_expression *require_place(gantry_parser *parser, const gantry_token *at, gantry_expression *place) {
    if (!is_place(place) && gantry_expression_root(place)->kind != GANTRY_EXPRESSION_AGGREGATE)
        gantry_parser_fail(parser, at, "'%s' needs a variable, or something else that has an address", at->word->text);
    return settle(parser, place);
}

static gantry_expression *point_to(gantry_parser *parser, const gantry_token *at, gantry_expression *place,
                                   gantry_c_type target) {
    gantry_symbol *variable = gantry_expression_variable(place), *base;
    uint64_t offset;
    if (variable && !parser->place.is_unevaluated) variable->is_addressed = true;
    gantry_expression *address = GANTRY_NODE(parser, ADDRESS, at, gantry_make_pointer_type(parser, target), place);
    if (place->kind == GANTRY_EXPRESSION_NAME) address->effects = 0;
    return gantry_constant_address(address, &base, &offset) && !base
               ? gantry_make_integer(parser, at, address->type, offset)
               : address;
}

gantry_expression *gantry_make_address(gantry_parser *parser, const gantry_token *at, gantry_expression *place) {
    if (gantry_type_has(place->type, GANTRY_SHAPE_FUNCTION)) return gantry_make_value(parser, place);
    if (place->type.bare == GANTRY_BASIC(parser, VENDORS).bare)
        return GANTRY_NODE(parser, ADDRESS, at, place->type, place);
    if (place->kind == GANTRY_EXPRESSION_MEMBER && place->member->is_bit_field)
        gantry_parser_fail(parser, at, "a bit-field has no address");
    place = require_place(parser, at, place);
    return point_to(parser, at, place, place->type);
}

gantry_expression *gantry_make_decayed(gantry_parser *parser, gantry_expression *array) {
    array = settle(parser, array);
    return point_to(parser, array->at, array, gantry_type_within(array->type, array->type.bare->target));
}

gantry_expression *gantry_make_dereference(gantry_parser *parser, const gantry_token *at, gantry_expression *pointer) {
    if (gantry_type_has(pointer->type, GANTRY_SHAPE_ARRAY))
        return gantry_make_index(parser, at, pointer, gantry_make_integer(parser, at, GANTRY_BASIC(parser, INT), 0));
    pointer = gantry_make_value(parser, pointer);
    if (!is_vendors(pointer) && (!gantry_type_has(pointer->type, GANTRY_SHAPE_POINTER) ||
                                 gantry_type_points_to(pointer->type, GANTRY_SHAPE_VOID)))
        gantry_parser_fail(parser, at, "'%s' needs a pointer to something, and this is '%s'", at->word->text,
                           GANTRY_SPELL(pointer->type));
    gantry_expression *object =
        GANTRY_NODE(parser, DEREFERENCE, at,
                    is_vendors(pointer) ? GANTRY_BASIC(parser, VENDORS) : pointer->type.bare->target, pointer);
    object->effects |= GANTRY_READS_MEMORY;
    return object;
}

gantry_expression *gantry_make_index(gantry_parser *parser, const gantry_token *at, gantry_expression *base,
                                     gantry_expression *index) {
    if (gantry_type_is_integer(base->type) && !gantry_type_is_integer(index->type))
        return gantry_make_index(parser, at, index, base);
    index = gantry_make_promoted(parser, index);
    if (!gantry_type_is_integer(index->type) && !is_vendors(index))
        gantry_parser_fail(parser, index->at, "an index needs an integer, and this is '%s'", GANTRY_SPELL(index->type));
    bool is_array = gantry_type_has(base->type, GANTRY_SHAPE_ARRAY);
    if (!is_array) base = gantry_make_value(parser, base);
    gantry_c_type type = GANTRY_BASIC(parser, VENDORS);
    if (!is_vendors(base)) {
        if (!is_array && !gantry_type_has(base->type, GANTRY_SHAPE_POINTER))
            gantry_parser_fail(parser, at, "only an array or a pointer takes an index, and this is '%s'",
                               GANTRY_SPELL(base->type));
        type = is_array ? gantry_type_within(base->type, base->type.bare->target) : base->type.bare->target;
        gantry_parser_require_complete(parser, at, type);
    }
    gantry_prologue prologue = {0};
    if (gantry_effects_conflict(base->effects, index->effects) && !is_vendors(base) && !is_vendors(index) &&
        (!is_array || base->kind != GANTRY_EXPRESSION_NAME)) {
        /* A sequence is no place, but what it points to is. */
        base = is_array ? gantry_make_decayed(parser, base) : base;
        gantry_expression *pointer = gantry_keep_value(parser, &prologue, base);
        return gantry_make_dereference(
            parser, at, gantry_prologue_finish(parser, &prologue, gantry_make_binary(parser, at, '+', pointer, index)));
    }
    gantry_expression *element = GANTRY_NODE(parser, INDEX, at, type, base, index);
    if (!is_array) element->effects |= GANTRY_READS_MEMORY;
    return element;
}

gantry_expression *gantry_make_member(gantry_parser *parser, const gantry_token *at, gantry_expression *record,
                                      const gantry_member *member) {
    gantry_expression *part = GANTRY_NODE(parser, MEMBER, at, gantry_type_within(record->type, member->type), record);
    part->member = member;
    return part;
}

gantry_expression *gantry_make_named_member(gantry_parser *parser, gantry_expression *record,
                                            const gantry_token *name) {
    if (is_vendors(record)) {
        gantry_member *member = gantry_parser_allocate(parser, 1, sizeof *member);
        *member = (gantry_member){.name = name, .type = GANTRY_BASIC(parser, VENDORS)};
        name->word->is_vendors = true;
        return gantry_make_member(parser, name, record, member);
    }
    if (gantry_type_has(record->type, GANTRY_SHAPE_POINTER))
        gantry_parser_fail(parser, name - 1, "this is a pointer; write '->'");
    gantry_parser_require_complete(parser, name, record->type);
    const gantry_member *member = gantry_type_has(record->type, GANTRY_SHAPE_RECORD)
                                      ? gantry_parser_find_member(parser, record->type.bare, name->word)
                                      : NULL;
    if (!member)
        gantry_parser_fail(parser, name, "'%s' has no member '%s'%s", GANTRY_SPELL(record->type), name->word->text,
                           gantry_type_is_record(record->type, GANTRY_RECORD_ITEM)
                               ? "; a kernel that needs its group takes a gantry_group_item"
                               : "");
    gantry_expression *part = gantry_make_member(parser, name, record, member);
    return member->name ? part : gantry_make_named_member(parser, part, name);
}

gantry_expression *gantry_make_steady(gantry_parser *parser, gantry_expression *record) {
    if (!(record->type.qualifiers & GANTRY_VOLATILE) || !is_place(record)) return record;
    gantry_c_type plain = record->type;
    plain.qualifiers &= (uint8_t)~GANTRY_VOLATILE;
    gantry_expression *address = gantry_make_address(parser, record->at, record);
    return gantry_make_dereference(
        parser, record->at, gantry_make_cast(parser, record->at, address, gantry_make_pointer_type(parser, plain)));
}

/* ---- Storing ----------------------------------------------------------------------------------------------------- */

static gantry_expression *require_writable(gantry_parser *parser, const gantry_token *at, gantry_expression *place) {
    place = require_place(parser, at, place);
    if (gantry_type_has(place->type, GANTRY_SHAPE_ARRAY) || gantry_type_has(place->type, GANTRY_SHAPE_FUNCTION))
        gantry_parser_fail(parser, at, "'%s' can't change a whole '%s'", at->word->text, GANTRY_SPELL(place->type));
    if (place->type.qualifiers & GANTRY_CONST || place->type.bare->has_const_member)
        gantry_parser_fail(parser, at, "'%s' can't change what is const", at->word->text);
    gantry_parser_require_complete(parser, at, place->type);
    return place;
}

static gantry_expression *store(gantry_parser *parser, const gantry_token *at, gantry_expression *place,
                                gantry_expression *value) {
    gantry_symbol *variable = gantry_expression_variable(place);
    bool is_own = variable && variable->kind == GANTRY_SYMBOL_PRIVATE;
    if (gantry_type_has(place->type, GANTRY_SHAPE_RECORD)) place = gantry_make_steady(parser, place);
    gantry_expression *assignment =
        GANTRY_NODE(parser, ASSIGNMENT, at, gantry_type_unqualified(place->type), place, value);
    assignment->effects |= (uint8_t)((variable ? GANTRY_WRITES_VARIABLE : 0) |
                                     (is_own && !variable->is_addressed ? 0 : GANTRY_WRITES_MEMORY));
    if (parser->place.is_unevaluated) return assignment;
    if (variable) variable->is_assigned = true;
    if (!is_own && parser->place.function) parser->place.function->body->writes_memory = true;
    return assignment;
}

/* The value comes first, and then the place. */
static gantry_expression *order_value(gantry_parser *parser, gantry_prologue *prologue, const gantry_expression *place,
                                      gantry_expression *value) {
    return gantry_effects_conflict(place->effects, value->effects) && !is_vendors(value) && !is_vendors(place)
               ? gantry_keep_value(parser, prologue, value)
               : value;
}

gantry_expression *gantry_make_assignment(gantry_parser *parser, const gantry_token *at, gantry_expression *place,
                                          gantry_expression *value) {
    gantry_prologue prologue = {0};
    place = require_writable(parser, at, place);
    value = gantry_make_converted(parser, value, place->type, "the assignment");
    if (place->kind != GANTRY_EXPRESSION_NAME || value->effects & GANTRY_WRITES_VARIABLE)
        value = order_value(parser, &prologue, place, value);
    gantry_expression *assignment = store(parser, at, place, value);
    return gantry_prologue_finish(parser, &prologue,
                                  prologue.count ? gantry_make_value(parser, assignment) : assignment);
}

static gantry_expression *update(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *place,
                                 gantry_expression *old, gantry_expression *value) {
    return store(
        parser, at, place,
        gantry_make_converted(parser, gantry_make_binary(parser, at, code, old, value), place->type, "the assignment"));
}

gantry_expression *gantry_make_update(gantry_parser *parser, const gantry_token *at, int code, gantry_expression *place,
                                      gantry_expression *value, bool gives_old_value) {
    gantry_prologue prologue = {0};
    place = require_writable(parser, at, place);
    value = order_value(parser, &prologue, place, gantry_make_value(parser, value));
    place = gantry_keep_place(parser, &prologue, place);
    gantry_expression *plain = update(parser, at, code, place, place, value);
    if (!gives_old_value)
        return gantry_prologue_finish(parser, &prologue, prologue.count ? gantry_make_value(parser, plain) : plain);

    gantry_prologue alone = {0};
    for (uint32_t i = 0; i < prologue.count; i++) gantry_prologue_add(parser, &alone, prologue.steps[i]);
    gantry_expression *old = gantry_make_temporary(parser, &prologue, gantry_make_value(parser, place));
    gantry_prologue_add(parser, &prologue, update(parser, at, code, place, old, value));
    gantry_expression *whole = gantry_prologue_finish(parser, &prologue, old);
    whole->effect = gantry_prologue_finish(parser, &alone, plain);
    return whole;
}
