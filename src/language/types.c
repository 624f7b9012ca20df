#include "language/types.h"

#include "base/numbers.h"

enum { POINTER_BYTES = 8 };

#define SIZED(shape_name, bytes)                                                           \
    {                                                                                      \
        .shape = GANTRY_SHAPE_##shape_name, .layout = {.size = bytes, .alignment = bytes } \
    }
#define SIZELESS(shape_name, why)                                        \
    {                                                                    \
        .shape = GANTRY_SHAPE_##shape_name, .layout = {.obstacle = why } \
    }
static const gantry_bare_type basic_types[] = {
    SIZELESS(UNKNOWN, "an unknown type"),
    SIZELESS(VOID, "void"),
    SIZELESS(ITEM, "an item, which only the first parameter can be"),
    SIZELESS(GROUP_ITEM, "an item, which only the first parameter can be"),
    SIZED(BOOL, 1),
    SIZED(SIGNED, 1),
    SIZED(SIGNED, 2),
    SIZED(SIGNED, 4),
    SIZED(SIGNED, 8),
    SIZED(UNSIGNED, 1),
    SIZED(UNSIGNED, 2),
    SIZED(UNSIGNED, 4),
    SIZED(UNSIGNED, 8),
    SIZED(FLOAT, 4),
    SIZED(FLOAT, 8),
};
#undef SIZED
#undef SIZELESS

gantry_c_type gantry_type_basic(gantry_shape shape, uint64_t size) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(basic_types); i++)
        if (basic_types[i].shape == shape && (basic_types[i].layout.obstacle || basic_types[i].layout.size == size))
            return (gantry_c_type){.bare = &basic_types[i]};
    return (gantry_c_type){.bare = &basic_types[0]};
}

static gantry_c_type create_type(gantry_reader *reader, gantry_bare_type bare) {
    gantry_bare_type *kept = gantry_reader_allocate(reader, 1, sizeof *kept);
    if (!kept) return gantry_type_basic(GANTRY_SHAPE_UNKNOWN, 0);
    *kept = bare;
    return (gantry_c_type){.bare = kept};
}

gantry_c_type gantry_type_opaque(gantry_reader *reader, const char *obstacle, const gantry_token *culprit) {
    return create_type(reader, (gantry_bare_type){.layout = {.obstacle = obstacle, .culprit = culprit}});
}

gantry_c_type gantry_type_pointer(gantry_reader *reader, gantry_c_type target) {
    gantry_layout layout = {.size = POINTER_BYTES, .alignment = POINTER_BYTES};
    return create_type(reader, (gantry_bare_type){.shape = GANTRY_SHAPE_POINTER, .layout = layout, .target = target});
}

gantry_c_type gantry_type_function(gantry_reader *reader, gantry_c_type result) {
    gantry_layout layout = {.obstacle = "a function"};
    return create_type(reader, (gantry_bare_type){.shape = GANTRY_SHAPE_FUNCTION, .layout = layout, .target = result});
}

gantry_c_type gantry_type_array(gantry_reader *reader, gantry_c_type element, uint64_t count) {
    gantry_bare_type bare = {.shape = GANTRY_SHAPE_ARRAY, .layout = gantry_type_layout(element), .target = element};
    bare.element = gantry_type_element(element);
    bare.layout.size = gantry_saturating_multiply(bare.layout.size, count);
    bare.layout.has_array_or_union = true;
    if (count == 0) gantry_layout_obstruct(&bare.layout, "an array whose length is not a positive constant", NULL);
    gantry_c_type array = create_type(reader, bare);
    array.is_const = element.is_const;
    array.is_local = element.is_local;
    return array;
}

gantry_c_type gantry_type_decay(gantry_reader *reader, gantry_c_type type) {
    if (type.bare->shape == GANTRY_SHAPE_FUNCTION) return gantry_type_pointer(reader, type);
    if (type.bare->shape != GANTRY_SHAPE_ARRAY) return type;
    gantry_c_type element = type.bare->target;
    element.is_const = type.is_const;
    element.is_local = type.is_local;
    return gantry_type_pointer(reader, element);
}

gantry_layout gantry_type_layout(gantry_c_type type) {
    gantry_layout layout = type.bare->layout;
    if (type.alignment) layout.alignment = type.alignment;
    if (layout.size > UINT32_MAX) gantry_layout_obstruct(&layout, "4 GiB or more", NULL);
    return layout;
}

gantry_type gantry_type_public(gantry_c_type type) {
    switch (type.bare->shape) {
    case GANTRY_SHAPE_SIGNED: return GANTRY_TYPE_SIGNED;
    case GANTRY_SHAPE_BOOL:
    case GANTRY_SHAPE_UNSIGNED: return GANTRY_TYPE_UNSIGNED;
    case GANTRY_SHAPE_FLOAT: return GANTRY_TYPE_FLOAT;
    case GANTRY_SHAPE_POINTER: return GANTRY_TYPE_POINTER;
    case GANTRY_SHAPE_RECORD: return GANTRY_TYPE_STRUCT;
    default: return GANTRY_TYPE_UNKNOWN;
    }
}

void gantry_layout_obstruct(gantry_layout *layout, const char *obstacle, const gantry_token *culprit) {
    if (!layout->obstacle) *layout = (gantry_layout){.obstacle = obstacle, .culprit = culprit};
}

uint64_t gantry_layout_add_member(gantry_layout *record, bool is_union, gantry_layout member,
                                  const gantry_attributes *attributes) {
    if (member.obstacle) gantry_layout_obstruct(record, member.obstacle, member.culprit);
    if (attributes->unreadable) gantry_layout_obstruct(record, GANTRY_UNREADABLE_ATTRIBUTE, attributes->unreadable);
    if (record->obstacle) return 0;
    uint64_t alignment = gantry_max(attributes->is_packed ? 1 : member.alignment, attributes->alignment);
    uint64_t offset = is_union ? 0 : gantry_round_up(record->size, alignment);
    record->size = gantry_max(record->size, gantry_saturating_add(offset, member.size));
    record->alignment = gantry_max(record->alignment, alignment);
    record->has_array_or_union |= is_union || member.has_array_or_union;
    return offset;
}

void gantry_layout_finish(gantry_layout *record, const gantry_attributes *attributes) {
    if (attributes->unreadable) gantry_layout_obstruct(record, GANTRY_UNREADABLE_ATTRIBUTE, attributes->unreadable);
    if (record->size == 0) gantry_layout_obstruct(record, "an empty struct, whose size differs among devices", NULL);
    if (record->obstacle) return;
    record->alignment = gantry_max(record->alignment, attributes->alignment);
    record->size = gantry_round_up(record->size, record->alignment);
}
