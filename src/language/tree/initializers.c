/* Initializers, whose designators and missing braces are resolved into one aggregate for each level of the type. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"

/* One list in braces. Whether a value is for a whole struct or its first member shows only once it has been read. */
typedef struct braces {
    gantry_parser *parser;
    gantry_expression *pending;
} braces;

static gantry_expression *parse_part(braces *list, gantry_c_type type, gantry_expression *old);

static bool is_aggregate(gantry_c_type type) {
    return gantry_type_has(type, GANTRY_SHAPE_ARRAY) || gantry_type_has(type, GANTRY_SHAPE_RECORD);
}

static bool is_at_designator(const gantry_parser *parser) {
    return gantry_parser_code(parser) == '.' || gantry_parser_code(parser) == '[';
}

static gantry_expression *start_aggregate(gantry_parser *parser, gantry_c_type type, gantry_expression *old) {
    if (old && old->kind == GANTRY_EXPRESSION_AGGREGATE) return old;
    return gantry_make_node(parser, GANTRY_EXPRESSION_AGGREGATE, parser->place.at, gantry_type_unqualified(type), NULL,
                            0);
}

static uint64_t count_parts(const gantry_bare_type *type) {
    if (type->shape != GANTRY_SHAPE_ARRAY) return type->member_count;
    return type->is_complete ? type->count : UINT64_MAX;
}

/* Where the value of one part goes. A union has one place, for whichever member was set last. */
static gantry_expression **find_place(gantry_parser *parser, gantry_expression *whole, uint64_t index) {
    if (gantry_type_is_record(whole->type, GANTRY_RECORD_UNION)) {
        const gantry_member *member = &whole->type.bare->members[index];
        if (whole->member != member && whole->count) whole->operands[0] = NULL;
        whole->member = member;
        index = 0;
    }
    if (index >= whole->capacity) {
        uint64_t capacity =
            gantry_min(gantry_max(2 * (uint64_t)whole->capacity, index + 1), count_parts(whole->type.bare));
        gantry_parser_spend(parser, capacity / 2, 0);
        gantry_expression **grown = gantry_parser_allocate(parser, capacity, sizeof(gantry_expression *));
        for (uint32_t i = 0; i < whole->count; i++) grown[i] = whole->operands[i];
        whole->operands = grown;
        whole->capacity = (uint32_t)capacity;
    }
    whole->count = (uint32_t)gantry_max(whole->count, index + 1);
    return &whole->operands[index];
}

static gantry_c_type type_of_part(gantry_parser *parser, const gantry_bare_type *type, uint64_t index) {
    if (type->shape == GANTRY_SHAPE_ARRAY) return type->target;
    gantry_parser_require_complete(parser, parser->place.at, type->members[index].type);
    return type->members[index].type;
}

static void adopt(gantry_expression *whole, const gantry_expression *part) {
    whole->effects |= part->effects;
    whole->depth = (uint32_t)gantry_max(whole->depth, part->depth + 1);
}

/* Gives the first part from `index` that takes a value in its turn, or the count of parts. */
static uint64_t next_part(const gantry_expression *whole, uint64_t index) {
    const gantry_bare_type *type = whole->type.bare;
    if (gantry_type_is_record(whole->type, GANTRY_RECORD_UNION) && whole->member && index) return type->member_count;
    while (index < type->member_count && type->members[index].is_bit_field && !type->members[index].name) index++;
    return index;
}

static void parse_into(braces *list, gantry_expression *whole, uint64_t index) {
    gantry_expression **place = find_place(list->parser, whole, index);
    *place = parse_part(list, type_of_part(list->parser, whole->type.bare, index), *place);
    adopt(whole, *place);
}

/* Goes on with the parts from `index` of an aggregate that has no braces of its own. */
static void parse_rest(braces *list, gantry_expression *whole, uint64_t index) {
    gantry_parser *parser = list->parser;
    for (; (index = next_part(whole, index)) < count_parts(whole->type.bare); index++) {
        const gantry_token *comma = gantry_parser_accept(parser, ',');
        if (!comma) return;
        if (gantry_parser_code(parser) == '}' || is_at_designator(parser)) {
            parser->place.at = comma;
            return;
        }
        parse_into(list, whole, index);
    }
}

static uint64_t parse_index(gantry_parser *parser, const gantry_token *at, gantry_c_type array) {
    uint64_t index = gantry_parse_constant(parser, "a designator")->bits;
    if (index >= gantry_min(count_parts(array.bare), INT64_MAX))
        gantry_parser_fail(parser, at, "this is outside '%s'", GANTRY_SPELL(array));
    return index;
}

/* Leaves the designator unread if it names a member of an anonymous one. Sets `last` only for a range. */
static uint64_t parse_designator(gantry_parser *parser, gantry_c_type type, uint64_t *last) {
    const gantry_token *at = parser->place.at++;
    if (gantry_token_code(at) != (gantry_type_has(type, GANTRY_SHAPE_ARRAY) ? '[' : '.') || !is_aggregate(type))
        gantry_parser_fail(parser, at, "this names no part of '%s'", GANTRY_SPELL(type));
    if (gantry_token_code(at) == '[') {
        uint64_t index = parse_index(parser, at, type);
        if (gantry_parser_accept(parser, GANTRY_WORD_ELLIPSIS) && (*last = parse_index(parser, at, type)) < index)
            gantry_parser_fail(parser, at, "this range is empty");
        gantry_parser_expect(parser, ']');
        return index;
    }
    const gantry_token *name = gantry_parser_expect_name(parser);
    const gantry_member *member = gantry_parser_find_member(parser, type.bare, name->word);
    if (!member) gantry_parser_fail(parser, name, "'%s' has no member '%s'", GANTRY_SPELL(type), name->word->text);
    if (!member->name) parser->place.at = at;
    return (uint64_t)(member - type.bare->members);
}

static void parse_range(braces *list, gantry_expression *whole, uint64_t first, uint64_t last) {
    gantry_parser *parser = list->parser;
    const gantry_token *at = parser->place.at;
    gantry_expression *value = NULL;
    if (gantry_parser_accept(parser, '=')) value = parse_part(list, whole->type.bare->target, NULL);
    if (!value || !gantry_is_constant(value))
        gantry_parser_fail(parser, at, "a range of elements takes one constant number; set others in a loop");
    adopt(whole, value);
    for (uint64_t index = last + 1; index-- > first;) *find_place(parser, whole, index) = value;
    gantry_parser_spend(parser, (last - first) / 2, 0);
}

/* Gives the index of the last part that the first designator names. */
static uint64_t parse_designated(braces *list, gantry_expression *whole) {
    gantry_parser *parser = list->parser;
    uint64_t last = 0, index = parse_designator(parser, whole->type, &last);
    if (last > index) {
        parse_range(list, whole, index, last);
        return last;
    }
    if (!is_at_designator(parser)) {
        gantry_parser_expect(parser, '=');
        parse_into(list, whole, index);
        return index;
    }
    gantry_expression **place = find_place(parser, whole, index);
    gantry_expression *part = *place = start_aggregate(parser, type_of_part(parser, whole->type.bare, index), *place);
    gantry_parser_enter(parser);
    parse_rest(list, part, parse_designated(list, part) + 1);
    gantry_parser_leave(parser);
    adopt(whole, part);
    return index;
}

static bool is_string_for(gantry_c_type type, const gantry_token *at) {
    if (!gantry_type_has(type, GANTRY_SHAPE_ARRAY) || !gantry_type_is_integer(type.bare->target) ||
        at->kind != GANTRY_TOKEN_STRING)
        return false;
    while (at->kind == GANTRY_TOKEN_STRING) at++;
    return gantry_token_code(at) != '[';
}

static gantry_expression *parse_string_for(gantry_parser *parser, gantry_c_type type) {
    gantry_expression *string = gantry_parse_string(parser);
    gantry_c_type element = type.bare->target;
    if (string->type.bare->target.bare->size != element.bare->size ||
        (type.bare->is_complete && string->count - 1 > type.bare->count))
        gantry_parser_fail(parser, string->at, "this string doesn't fit '%s'", GANTRY_SPELL(type));
    string->count = (uint32_t)gantry_min(string->count, count_parts(type.bare));
    string->type = gantry_type_unqualified(type);
    for (uint32_t i = 0; i < string->count; i++)
        string->operands[i] = gantry_fold_conversion(parser, string->operands[i], element);
    return string;
}

static gantry_expression *parse_braces(gantry_parser *parser, gantry_c_type type) {
    if (gantry_type_has(type, GANTRY_SHAPE_VENDORS))
        return gantry_parse_vendor_text(parser, gantry_token_skip(parser->place.at));
    braces list = {parser, NULL};
    gantry_expression *whole = NULL;
    gantry_parser_expect(parser, '{');
    if (is_aggregate(type) && !is_string_for(type, parser->place.at)) {
        whole = start_aggregate(parser, type, NULL);
        for (uint64_t index = 0; gantry_parser_code(parser) != '}'; index++) {
            if (is_at_designator(parser))
                index = parse_designated(&list, whole);
            else if ((index = next_part(whole, index)) < count_parts(type.bare))
                parse_into(&list, whole, index);
            else
                gantry_parser_fail(parser, parser->place.at, "there are too many values for '%s'", GANTRY_SPELL(type));
            if (!gantry_parser_accept(parser, ',')) break;
        }
    } else if (gantry_parser_code(parser) == '}') {
        whole = gantry_make_cast(parser, parser->place.at,
                                 gantry_make_integer(parser, parser->place.at, GANTRY_BASIC(parser, INT), 0), type);
    } else {
        whole = parse_part(&list, type, NULL);
        gantry_parser_accept(parser, ',');
    }
    gantry_parser_expect(parser, '}');
    return whole;
}

static gantry_expression *parse_unbraced(braces *list, gantry_c_type type, gantry_expression *old) {
    gantry_parser *parser = list->parser;
    bool is_string = parser->place.at->kind == GANTRY_TOKEN_STRING;
    if (!list->pending && is_string_for(type, parser->place.at)) return parse_string_for(parser, type);
    if (!list->pending && !(is_string && is_aggregate(type)))
        list->pending = gantry_parse_expression_or_vendors(parser, gantry_parse_assignment, ',');
    gantry_expression *value = list->pending;
    if (!is_aggregate(type) || (value && gantry_type_has(type, GANTRY_SHAPE_RECORD) &&
                                gantry_types_match(parser->reader, value->type, type, false))) {
        list->pending = NULL;
        return gantry_make_converted(parser, value, type, "a first value");
    }
    gantry_expression *whole = start_aggregate(parser, type, old);
    uint64_t first = next_part(whole, 0);
    if (first >= count_parts(type.bare))
        gantry_parser_fail(parser, parser->place.at, "'%s' takes no value", GANTRY_SPELL(type));
    parse_into(list, whole, first);
    parse_rest(list, whole, first + 1);
    return whole;
}

static gantry_expression *parse_part(braces *list, gantry_c_type type, gantry_expression *old) {
    gantry_parser *parser = list->parser;
    gantry_parser_enter(parser);
    gantry_expression *value = !list->pending && gantry_parser_code(parser) == '{' ? parse_braces(parser, type)
                                                                                   : parse_unbraced(list, type, old);
    gantry_parser_leave(parser);
    return value;
}

static gantry_expression *settle_bit_fields(gantry_parser *parser, gantry_expression *value);

/* Takes each value of a bit-field that isn't a constant out of the aggregate, and assigns it to `place` instead. */
static void take_bit_fields(gantry_parser *parser, gantry_expression *whole, gantry_expression *place,
                            gantry_prologue *later) {
    for (uint32_t i = 0; i < whole->count; i++) {
        const gantry_member *member = gantry_aggregate_member(whole, i);
        gantry_expression *part = whole->operands[i];
        if (!part || gantry_is_constant(part)) continue;
        if (member && member->is_bit_field) {
            gantry_prologue_add(parser, later,
                                GANTRY_NODE(parser, ASSIGNMENT, part->at, part->type,
                                            gantry_make_member(parser, part->at, place, member), part));
            whole->operands[i] = NULL;
        } else if (member && !member->name && part->kind == GANTRY_EXPRESSION_AGGREGATE) {
            take_bit_fields(parser, part, gantry_make_member(parser, part->at, place, member), later);
        } else {
            adopt(whole, whole->operands[i] = settle_bit_fields(parser, part));
        }
    }
}

static gantry_expression *settle_bit_fields(gantry_parser *parser, gantry_expression *value) {
    if (value->kind != GANTRY_EXPRESSION_AGGREGATE || !value->type.bare->has_bit_field) return value;
    gantry_prologue first = {0}, later = {0};
    gantry_expression *place =
        gantry_type_has(value->type, GANTRY_SHAPE_ARRAY) ? NULL : gantry_make_temporary(parser, &first, value);
    take_bit_fields(parser, value, place, &later);
    for (uint32_t i = 0; i < later.count; i++) gantry_prologue_add(parser, &first, later.steps[i]);
    return later.count ? gantry_prologue_finish(parser, &first, place) : value;
}

gantry_expression *gantry_parse_initializer(gantry_parser *parser, gantry_c_type type) {
    const gantry_token *at = parser->place.at;
    bool is_array = gantry_type_has(type, GANTRY_SHAPE_ARRAY);
    if (!is_array) gantry_parser_require_complete(parser, at, type);
    if (gantry_token_code(at) != '{' && !is_string_for(type, at)) {
        if (is_array) gantry_parser_fail_expecting(parser, "'{'");
        return gantry_make_converted(parser, gantry_parse_expression_or_vendors(parser, gantry_parse_assignment, ','),
                                     type, "a first value");
    }
    gantry_expression *value = parse_part(&(braces){parser, NULL}, type, NULL);
    if (is_array && !type.bare->is_complete)
        value->type = gantry_make_array_type(parser, at, type.bare->target, value->count);
    return settle_bit_fields(parser, value);
}
