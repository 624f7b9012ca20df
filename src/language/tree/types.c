#include "language/tree/types.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/numbers.h"

gantry_c_type gantry_type_element(gantry_c_type type) {
    while (gantry_type_has(type, GANTRY_SHAPE_ARRAY)) type = gantry_type_within(type, type.bare->target);
    return type;
}

static bool parameters_match(gantry_reader *reader, const gantry_bare_type *a, const gantry_bare_type *b,
                             bool minds_spaces) {
    if (a->member_count != b->member_count || a->is_variadic != b->is_variadic) return false;
    for (uint32_t i = 0; i < a->member_count; i++)
        if (!gantry_types_match(reader, a->members[i].type, b->members[i].type, minds_spaces)) return false;
    return true;
}

bool gantry_types_match(gantry_reader *reader, gantry_c_type a, gantry_c_type b, bool minds_spaces) {
    const gantry_bare_type *x = a.bare, *y = b.bare;
    if (x == y || x->shape == GANTRY_SHAPE_VENDORS || y->shape == GANTRY_SHAPE_VENDORS) return true;
    /* Typedefs can make a type of any number of parts. The next step that is spent meets the limit. */
    if (x->shape != y->shape || ++reader->steps > GANTRY_MAX_STEPS) return false;
    switch (x->shape) {
    case GANTRY_SHAPE_POINTER:
        if (x->target.qualifiers != y->target.qualifiers || (minds_spaces && x->target.space != y->target.space))
            return false;
        break;
    case GANTRY_SHAPE_ARRAY:
        if (x->is_complete && y->is_complete && x->count != y->count) return false;
        break;
    case GANTRY_SHAPE_FUNCTION:
        if (!parameters_match(reader, x, y, minds_spaces)) return false;
        break;
    default: return false;
    }
    return gantry_types_match(reader, x->target, y->target, minds_spaces);
}

static void obstruct(gantry_bare_type *record, const char *obstacle, const gantry_token *culprit) {
    if (record->obstacle) return;
    record->obstacle = obstacle;
    record->culprit = culprit;
}

static void inherit(gantry_bare_type *record, const gantry_member *member) {
    const gantry_bare_type *part = member->type.bare;
    record->depth = (uint16_t)gantry_max(record->depth, part->depth + 1U);
    record->has_vendor_part |= part->has_vendor_part;
    record->has_array_or_union |= part->has_array_or_union;
    record->has_bit_field |= part->has_bit_field || member->is_bit_field;
    record->has_pointer |= part->has_pointer;
    record->has_const_member |= part->has_const_member || member->type.qualifiers & GANTRY_CONST;
    if (member->is_bit_field) obstruct(record, "a bit-field", member->name);
    if (!part->is_complete || (part->shape == GANTRY_SHAPE_ARRAY && !part->count))
        obstruct(record, "a flexible array", member->name);
    if (part->obstacle) obstruct(record, part->obstacle, part->culprit);
}

/* As the System V ABI has it. `end` counts bits. */
static uint64_t place(gantry_bare_type *record, gantry_member *member, uint64_t end) {
    bool is_packed = record->is_packed || member->is_packed;
    uint64_t natural = gantry_max(gantry_type_alignment(member->type), 1), unit = 8 * natural;
    uint64_t alignment = gantry_max(is_packed ? 1 : natural, member->alignment);
    if (record->packing) alignment = gantry_min(alignment, record->packing);
    if (!member->is_bit_field || member->name) record->alignment = gantry_max(record->alignment, alignment);

    if (!member->is_bit_field || member->alignment) end = gantry_round_up(end, 8 * alignment);
    if (member->is_bit_field &&
        (member->width == 0 || (!is_packed && !record->packing && end % unit + member->width > unit)))
        end = gantry_round_up(end, unit);
    member->offset = end / 8;
    member->first_bit = end % 8;
    uint64_t bits = member->is_bit_field ? member->width : gantry_saturating_multiply(member->type.bare->size, 8);
    return gantry_saturating_add(end, bits);
}

void gantry_type_complete_record(gantry_bare_type *record) {
    bool is_union = record->record == GANTRY_RECORD_UNION;
    uint64_t end = 0;
    record->alignment = gantry_max(record->asked_alignment, 1);
    for (uint32_t index = 0; index < record->member_count; index++) {
        gantry_member *member = &record->members[index];
        inherit(record, member);
        end = gantry_max(end, place(record, member, is_union ? 0 : end));
    }
    if (record->packing) obstruct(record, "a struct under #pragma pack; use __attribute__((packed))", NULL);
    if (record->member_count == 0) obstruct(record, "an empty struct", NULL);
    record->size = gantry_round_up(record->member_count ? gantry_divide_up(end, 8) : 1, record->alignment);
    record->has_array_or_union |= is_union;
    record->is_complete = true;
}

const char *gantry_output_name(const gantry_token *name, uint32_t number, char text[static GANTRY_OUTPUT_NAME_BYTES]) {
    int length = 0;
    while (name && length < GANTRY_OUTPUT_NAME_BYTES - 16 && gantry_is_plain_character(name->word->text[length]))
        length++;
    snprintf(text, GANTRY_OUTPUT_NAME_BYTES, "%.*s_g%" PRIu32, length, name ? name->word->text : "", number);
    return text;
}

static void add(char *text, const char *more) {
    size_t length = strlen(text);
    snprintf(text + length, GANTRY_SPELLING_BYTES - length, "%s", more);
}

const char *gantry_type_spell(gantry_c_type type, char text[static GANTRY_SPELLING_BYTES]) {
    const gantry_bare_type *bare = type.bare;
    *text = '\0';
    if (bare->shape == GANTRY_SHAPE_POINTER) {
        gantry_space space = bare->target.space;
        const char *target = bare->depth < 8 ? GANTRY_SPELL(bare->target) : "...";
        bool is_nested = gantry_type_has(bare->target, GANTRY_SHAPE_POINTER);
        add(text, is_nested ? target : "");
        add(text, space == GANTRY_SPACE_GLOBAL ? "GANTRY_GLOBAL " : space == GANTRY_SPACE_LOCAL ? "GANTRY_LOCAL " : "");
        add(text, bare->target.qualifiers & GANTRY_CONST ? "const " : "");
        add(text, is_nested ? "" : target);
        add(text, is_nested ? "*" : " *");
    } else if (bare->shape == GANTRY_SHAPE_ARRAY) {
        gantry_type_spell(gantry_type_element(type), text);
        for (; bare->shape == GANTRY_SHAPE_ARRAY; bare = bare->target.bare) {
            char length[24];
            snprintf(length, sizeof length, bare->is_complete ? "[%" PRIu64 "]" : "[]", bare->count);
            add(text, length);
        }
    } else if (bare->shape == GANTRY_SHAPE_FUNCTION) {
        add(text, "function");
    } else {
        if (bare->shape == GANTRY_SHAPE_RECORD && bare->record <= GANTRY_RECORD_UNION)
            add(text, bare->record == GANTRY_RECORD_UNION ? "union " : "struct ");
        add(text, bare->name ? bare->name : "{...}");
    }
    return text;
}
