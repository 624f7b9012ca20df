#include "language/fields.h"

enum { MAX_FIELDS = 256, MAX_DEPTH = 16 };

/* Its names are the reader's. */
typedef struct field_list {
    gantry_field_facts fields[MAX_FIELDS];
    uint32_t count;
} field_list;

/* False past a limit. A struct with a layout is under 4 GiB. */
static bool add_members(field_list *list, const gantry_bare_type *record, uint64_t start, int depth) {
    if (depth > MAX_DEPTH) return false;
    for (const gantry_member *member = record->members; member < record->members + record->member_count; member++) {
        gantry_c_type element = gantry_type_element(member->type);
        uint64_t offset = start + member->offset, size = element.bare->layout.size;
        uint64_t count = size ? member->type.bare->layout.size / size : 0;
        if (count == 0) return false; /* its type has been defined anew, which is for the compiler to refuse */
        if (element.bare->member_count) {
            for (uint64_t i = 0; i < count; i++)
                if (!add_members(list, element.bare, offset + i * size, depth + 1)) return false;
            continue;
        }
        if (list->count == MAX_FIELDS) return false;
        bool is_union = element.bare->shape == GANTRY_SHAPE_RECORD;
        list->fields[list->count++] = (gantry_field_facts){
            depth == 0 && member->name ? member->name->word->text : "", (uint32_t)offset, (uint32_t)size,
            (uint32_t)count, is_union ? GANTRY_TYPE_UNKNOWN : gantry_type_public(element)};
    }
    return true;
}

bool gantry_fields_describe(gantry_reader *reader, const gantry_token *at, gantry_c_type type, gantry_arena *arena,
                            gantry_parameter_facts *parameter) {
    if (!type.bare->member_count || gantry_type_layout(type).obstacle) return true;
    field_list list;
    list.count = 0;
    bool listed = add_members(&list, type.bare, 0, 0);
    if (!gantry_reader_spend(reader, at, list.count, list.count * sizeof *list.fields)) return false;
    if (!listed) return true;

    gantry_field_facts *kept = gantry_arena_allocate(arena, list.count, sizeof *kept);
    for (uint32_t i = 0; kept && i < list.count; i++) {
        size_t length = strlen(list.fields[i].name);
        if (!gantry_reader_spend(reader, at, 0, length)) return false;
        kept[i] = list.fields[i];
        if (!(kept[i].name = gantry_arena_copy(arena, kept[i].name, length))) kept = NULL;
    }
    if (!kept) gantry_reader_record_memory(reader);
    parameter->fields = kept;
    parameter->field_count = list.count;
    return kept != NULL;
}
