/* Types that are made from others. */
#include "base/numbers.h"
#include "language/tree/parser.h"

enum { POINTER_BYTES = 8 };
#define MAX_TYPE_BYTES (UINT64_C(1) << 48)

static void require_modest(gantry_parser *parser, const gantry_bare_type *bare) {
    if (bare->depth > GANTRY_MAX_NESTING)
        gantry_parser_fail(parser, parser->place.at, "this type is nested deeper than the limit of %d levels",
                           GANTRY_MAX_NESTING);
    if (bare->size > MAX_TYPE_BYTES)
        gantry_parser_fail(parser, parser->place.at - 1, "this type is larger than the limit of 256 TiB");
}

gantry_c_type gantry_make_type(gantry_parser *parser, gantry_bare_type bare) {
    bare.basic = GANTRY_BASIC_COUNT;
    if (bare.target.bare) bare.depth = (uint16_t)gantry_max(bare.depth, bare.target.bare->depth + 1U);
    require_modest(parser, &bare);
    gantry_parser_spend(parser, 4, 0);
    gantry_bare_type *kept = gantry_parser_allocate(parser, 1, sizeof *kept);
    *kept = bare;
    return (gantry_c_type){.bare = kept};
}

gantry_c_type gantry_make_pointer_type(gantry_parser *parser, gantry_c_type target) {
    for (gantry_bare_type *known = target.bare->pointers; known; known = known->next_pointer)
        if (known->target.qualifiers == target.qualifiers && known->target.space == target.space &&
            known->target.alignment == target.alignment)
            return (gantry_c_type){.bare = known};
    gantry_c_type pointer = gantry_make_type(parser, (gantry_bare_type){.shape = GANTRY_SHAPE_POINTER,
                                                                        .size = POINTER_BYTES,
                                                                        .alignment = POINTER_BYTES,
                                                                        .is_complete = true,
                                                                        .has_pointer = true,
                                                                        .target = target,
                                                                        .next_pointer = target.bare->pointers});
    target.bare->pointers = pointer.bare;
    return pointer;
}

gantry_c_type gantry_make_array_type(gantry_parser *parser, const gantry_token *at, gantry_c_type element,
                                     uint64_t count) {
    gantry_parser_require_complete(parser, at, element);
    const gantry_bare_type *part = element.bare;
    if (element.alignment && part->size % element.alignment)
        gantry_parser_fail(parser, at, "an array's elements can't be aligned to more than their size");
    bool is_complete = count != GANTRY_NO_LENGTH;
    gantry_c_type array = gantry_make_type(
        parser, (gantry_bare_type){.shape = GANTRY_SHAPE_ARRAY,
                                   .size = is_complete ? gantry_saturating_multiply(part->size, count) : 0,
                                   .alignment = gantry_type_alignment(element),
                                   .is_complete = is_complete,
                                   .has_vendor_part = part->has_vendor_part,
                                   .has_array_or_union = true,
                                   .has_const_member = part->has_const_member,
                                   .has_pointer = part->has_pointer,
                                   .has_bit_field = part->has_bit_field,
                                   .target = {.bare = element.bare, .alignment = element.alignment},
                                   .count = is_complete ? count : 0,
                                   .obstacle = part->obstacle,
                                   .culprit = part->culprit});
    array.qualifiers = element.qualifiers;
    array.space = element.space;
    return array;
}

void gantry_parser_finish_record(gantry_parser *parser, const gantry_token *at, gantry_bare_type *record) {
    gantry_type_complete_record(record);
    require_modest(parser, record);
    gantry_parser_add(parser, &parser->place.file,
                      (gantry_statement){.kind = GANTRY_STATEMENT_RECORD, .at = at, .record = record});
}

gantry_c_type gantry_make_record_type(gantry_parser *parser, const gantry_token *at, gantry_record_kind kind,
                                      const gantry_c_type *members, uint32_t count) {
    gantry_c_type type = gantry_make_type(
        parser, (gantry_bare_type){.shape = GANTRY_SHAPE_RECORD, .record = kind, .member_count = count});
    type.bare->members = gantry_parser_allocate(parser, count, sizeof *type.bare->members);
    gantry_token *name = gantry_parser_allocate(parser, 1, sizeof *name);
    *name = (gantry_token){.word = parser->reader->empty_word};
    for (uint32_t i = 0; i < count; i++)
        type.bare->members[i] = (gantry_member){
            .name = name, .type = gantry_type_unqualified(members[i]), .number = ++parser->symbol_count};
    gantry_parser_finish_record(parser, at, type.bare);
    return type;
}

void gantry_parser_require_complete(gantry_parser *parser, const gantry_token *at, gantry_c_type type) {
    if (!type.bare->is_complete)
        gantry_parser_fail(parser, at, "this needs a type with a size, and '%s' has none here", GANTRY_SPELL(type));
}
